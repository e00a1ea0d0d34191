import Std.Data.HashSet
import Checker.Mijnlieff.Bitboards

/-! Plays a strategy against every legal move, by the five steps of the certificate's format.
Each visit returns the proof that the strategy's owner reaches the target from there. -/

namespace Mijnlieff
open UInt64

/-- What a strategy sets out to prove, and the tables with which it is checked. -/
structure Aim where
  rules : Rules
  tables : Tables
  symmetries : List { f // tables.IsSymmetry f }
  owner : Bool
  target : Int

/-- The owner reaches the target from every position that the node can stand for. -/
def Aim.IsMet (aim : Aim) (node : Node) : Prop :=
  ∀ label p, Fits aim.rules aim.tables label → Shows aim.rules label node p → aim.target ≤ aim.rules.gain aim.owner p

variable {aim : Aim} {node : Node}

/-- Whether the owner's lead reaches the target, if the opponent gets these `extra` squares too. -/
def Aim.isAhead (aim : Aim) (node : Node) (extra : UInt64) : Bool :=
  aim.target ≤ aim.tables.score (node.squaresOf aim.owner) - aim.tables.score (node.squaresOf (!aim.owner) ||| extra)

theorem Aim.met_of_safe_lead (ahead : aim.isAhead node node.empty) : aim.IsMet node := fun _ p fits shows => by
  rw [isAhead, fits.score (shows.squaresOf _),
    fits.score (held := p.squaresOf (!aim.owner) ++ p.empty) (by simp [shows.squaresOf, shows.empty])] at ahead
  exact Int.le_trans (of_decide_eq_true ahead) (worst_le_gain p (List.Subset.refl _) (List.Subset.refl _))

theorem Aim.met_of_over (over : node.moves = []) (ahead : aim.isAhead node 0) : aim.IsMet node := by
  intro _ p fits shows
  have : p.moves = [] := List.eq_nil_iff_forall_not_mem.2 fun _ legal => by
    simpa [over] using shows.labels_move fits legal
  rw [isAhead, UInt64.or_zero, fits.score (shows.squaresOf _), fits.score (shows.squaresOf _)] at ahead
  exact gain_of_over this ▸ of_decide_eq_true ahead

theorem Aim.met_of_mirror {f : Index → Index} (symmetry : aim.tables.IsSymmetry f) (met : aim.IsMet (node.mirror f)) :
    aim.IsMet node := fun _ p fits shows => met _ p (fits.mirror symmetry) (shows.mirror f)

theorem Aim.met_of_move {move : Tile × Index} (turn : node.firstToMove = aim.owner) (legal : move ∈ node.moves)
    (met : aim.IsMet (node.play aim.tables move)) : aim.IsMet node := fun _ _ fits shows =>
  le_gain_of_move (shows.firstToMove ▸ turn) (shows.mem_moves.1 legal) (met _ _ fits (shows.play fits legal))

theorem Aim.met_of_all (going : node.moves ≠ []) (met : ∀ move ∈ node.moves, aim.IsMet (node.play aim.tables move)) :
    aim.IsMet node := fun _ p fits shows => by
  obtain ⟨_, legal⟩ := List.exists_mem_of_ne_nil _ going
  refine le_gain_of_all (List.ne_nil_of_mem (shows.mem_moves.1 legal)) fun move legal => ?_
  obtain ⟨i, listed, same⟩ := shows.labels_move fits legal
  simpa [same] using met _ listed _ _ fits (shows.play fits listed)

/-- The strategy's moves that are still to be read, and the positions that have passed. -/
structure Progress (aim : Aim) where
  moves : List (Tile × Index)
  seen : Std.HashSet Node
  met : ∀ node ∈ seen, aim.IsMet node

/-- A step of the walk, which proves a fact unless it refuses the strategy. -/
abbrev Proving (aim : Aim) (fact : Prop) := Progress aim → Except String { _progress : Progress aim // fact }

/-- The symmetries under which the format merges this position with others: none after four tiles. -/
def Aim.symmetriesAt (aim : Aim) (node : Node) : List { f // aim.tables.IsSymmetry f } :=
  let withoutLowest (set : UInt64) := set &&& (set - 1)
  if (node.own ||| node.other |> withoutLowest |> withoutLowest |> withoutLowest |> withoutLowest) = 0
  then aim.symmetries else []

@[specialize] def visitEach {α : Type} {fact : α → Prop} (visit : ∀ x, Proving aim (fact x)) :
    (list : List α) → Proving aim (∀ x ∈ list, fact x)
  | [], progress => return ⟨progress, by simp⟩
  | x :: rest, progress => do
    let ⟨progress, head⟩ ← visit x progress
    let ⟨progress, tail⟩ ← visitEach visit rest progress
    return ⟨progress, List.forall_mem_cons.2 ⟨head, tail⟩⟩

def Progress.record (progress : Progress aim) (node : Node) (met : aim.IsMet node) :
    { _progress : Progress aim // aim.IsMet node } :=
  ⟨{ progress with seen := progress.seen.insert node, met := by have := progress.met; grind }, met⟩

/-- Check the strategy from this node, to a depth of so many moves. A node counts as seen only once it has
passed. The format marks it sooner, which comes to the same, because no position can follow itself. -/
def visit (aim : Aim) : (depth : Nat) → (node : Node) → Proving aim (aim.IsMet node)
  | 0, _, _ => throw "a game is too long"
  | depth + 1, node, progress => do
    if ahead : aim.isAhead node node.empty then return ⟨progress, aim.met_of_safe_lead ahead⟩
    else if seen : node ∈ progress.seen then return ⟨progress, progress.met _ seen⟩
    else if over : node.moves = [] then
      if ahead : aim.isAhead node 0 then return ⟨progress, aim.met_of_over over ahead⟩
      else throw "it falls short of the claim in a game"
    else if seen : (aim.symmetriesAt node).any (node.mirror ·.1 ∈ progress.seen) then
      return ⟨progress, (List.any_eq_true.1 seen).elim fun f h => aim.met_of_mirror f.2 (progress.met _ (by grind))⟩
    else if turn : node.firstToMove = aim.owner then
      let move :: moves := progress.moves | throw "a move is missing"
      if legal : move ∈ node.moves then
        let ⟨progress, met⟩ ← visit aim depth (node.play aim.tables move) { progress with moves }
        return progress.record node (aim.met_of_move turn legal met)
      else throw "a move is illegal"
    else
      let ⟨progress, met⟩ ← visitEach (fun move => visit aim depth (node.play aim.tables move)) node.moves progress
      return progress.record node (aim.met_of_all over met)

def checkStrategy (aim : Aim) (start : Node) (moves : List (Tile × Index)) : Except String (PLift (aim.IsMet start)) :=
  Except.mapError (s!"the {if aim.owner then "first" else "second"} player's strategy: {·}") do
    let ⟨progress, met⟩ ← visit aim (aim.rules.board.length + 1) start ⟨moves, ∅, by simp⟩
    if progress.moves.isEmpty then return ⟨met⟩ else throw "it has moves left over"

/-- Bit `i` stands for the board's square number `i`. The spare bits stand for squares to the left of the board. -/
def Rules.label (rules : Rules) (i : Index) : Square := rules.board.getD i (-1, i.val)

/-- These tables are checked before they are used, as are the candidates below. -/
def Rules.tables (rules : Rules) : Tables where
  reaches := .ofFn fun tile => .ofFn fun i => ofTest fun j =>
    rules.label i ∈ rules.board && rules.label j ∈ rules.board &&
      rules.allows (Tile.all.get tile) (rules.label i) (rules.label j)
  lines := rules.lines.map fun line => ofTest (rules.label · ∈ line)

/-- Where each bit goes under the eight rotations and reflections. Those that don't fit the board are no symmetries. -/
def Rules.candidates (rules : Rules) : List (Vector Index 64) :=
  let right := (rules.board.map (·.1)).max?.getD 0
  let top := (rules.board.map (·.2)).max?.getD 0
  let flips : List (Square → Square) :=
    [id, fun (x, y) => (right - x, y), fun (x, y) => (x, top - y), fun (x, y) => (right - x, top - y)]
  (flips ++ flips.map (Prod.swap ∘ ·)).map fun turn => .ofFn fun i =>
    if i < rules.board.length then Fin.ofNat 64 (rules.board.idxOf (turn (rules.label i))) else i

/-- Check both players' strategies, and return the proof that the position has this margin. -/
def checkMargin (rules : Rules) (p : Position) (margin : Int) (first second : List (Tile × Index)) :
    Except String (PLift (rules.value p = margin)) := do
  let tables := rules.tables
  let symmetries := rules.candidates.filterMap fun images =>
    if h : tables.IsSymmetry images.get then some ⟨images.get, h⟩ else none
  if h : Fits rules tables rules.label ∧ ∀ square ∈ p.empty, square ∈ rules.board then
    let ⟨atLeast⟩ ← checkStrategy ⟨rules, tables, symmetries, true, margin⟩ (.of rules.label p) first
    let ⟨atMost⟩ ← checkStrategy ⟨rules, tables, symmetries, false, -margin⟩ (.of rules.label p) second
    return ⟨Int.le_antisymm (Int.le_of_neg_le_neg (atMost _ p h.1 (.of h.2))) (atLeast _ p h.1 (.of h.2))⟩
  else throw "the board doesn't fit in 64 bits"

end Mijnlieff
