import Checker.Bits
import Checker.Mijnlieff.Bounds

/-! The rules on bitboards, with the proof that they are the stated rules.

A *labelling* says which square each bit stands for. A symmetric board has several that fit the same
tables, so whatever is proved for every labelling holds for a position's mirror images too. -/

namespace Mijnlieff
open UInt64

def Tile.all : List Tile := [.pusher, .straight, .diagonal, .puller]

@[simp] theorem Tile.mem_all (tile : Tile) : tile ∈ Tile.all := by cases tile <;> decide

def Tile.number : Tile → Fin 4
  | .pusher => 0
  | .straight => 1
  | .diagonal => 2
  | .puller => 3

structure Tables where
  reaches : Vector (Vector UInt64 64) 4
  lines : List UInt64

/-- The squares that a tile on this square allows. -/
def Tables.reach (tables : Tables) (tile : Tile) (i : Index) : UInt64 := tables.reaches[tile.number][i]

def Tables.score (tables : Tables) (held : UInt64) : Int := tables.lines.countP (·.within held)

/-- The tables are those of the rules, under this labelling. -/
abbrev Fits (rules : Rules) (tables : Tables) (label : Index → Square) : Prop :=
  (∀ i j, label i = label j → i = j) ∧
  (∀ square ∈ rules.board, ∃ i, label i = square) ∧
  (rules.lines.map fun line => ofTest (label · ∈ line)).Perm tables.lines ∧
  ∀ i j, label i ∈ rules.board → label j ∈ rules.board →
    ∀ tile ∈ Tile.all, (tables.reach tile i).has j = rules.allows tile (label i) (label j)

/-- A position on bitboards. `own` has the squares of the player to move. -/
structure Node where
  firstToMove : Bool
  own : UInt64
  other : UInt64
  empty : UInt64
  legal : UInt64
  ownHand : List Tile
  otherHand : List Tile
  deriving DecidableEq, Hashable

def Node.squaresOf (node : Node) (owner : Bool) : UInt64 := if node.firstToMove = owner then node.own else node.other

/-- The moves, in the order of the certificate's format. -/
def Node.moves (node : Node) : List (Tile × Index) :=
  let tiles := Tile.all.filter (· ∈ node.ownHand)
  (Index.all.filter node.legal.has).flatMap fun i => tiles.map fun tile => (tile, i)

@[inline] def Node.place (node : Node) (tables : Tables) (tile : Tile) (i : Index) : Node where
  firstToMove := !node.firstToMove
  own := node.other
  other := node.own ||| i.bit
  empty := node.empty &&& ~~~i.bit
  legal := node.empty &&& ~~~i.bit &&& tables.reach tile i
  ownHand := node.otherHand
  otherHand := node.ownHand.erase tile

def Node.pass (node : Node) : Node where
  firstToMove := !node.firstToMove
  own := node.other
  other := node.own
  empty := node.empty
  legal := node.empty
  ownHand := node.otherHand
  otherHand := node.ownHand

def Node.play (node : Node) (tables : Tables) (move : Tile × Index) : Node :=
  let next := node.place tables move.1 move.2
  if ¬(next.ownHand = [] ∨ next.empty = 0) ∧ next.legal = 0 then next.pass else next

/-- Under this labelling, the node is the position. -/
structure Shows (rules : Rules) (label : Index → Square) (node : Node) (p : Position) : Prop where
  firstToMove : node.firstToMove = p.firstToMove
  own : ∀ i, node.own.has i ↔ label i ∈ p.mover.squares
  other : ∀ i, node.other.has i ↔ label i ∈ p.opponent.squares
  empty : ∀ i, node.empty.has i ↔ label i ∈ p.empty
  legal : ∀ i, node.legal.has i ↔ label i ∈ p.legalSquares
  ownHand : node.ownHand = p.mover.hand
  otherHand : node.otherHand = p.opponent.hand
  onBoard : ∀ square ∈ p.empty, square ∈ rules.board

def Node.of (label : Index → Square) (p : Position) : Node where
  firstToMove := p.firstToMove
  own := ofTest (label · ∈ p.mover.squares)
  other := ofTest (label · ∈ p.opponent.squares)
  empty := ofTest (label · ∈ p.empty)
  legal := ofTest (label · ∈ p.legalSquares)
  ownHand := p.mover.hand
  otherHand := p.opponent.hand

variable {rules : Rules} {tables : Tables} {label : Index → Square} {node : Node} {p : Position}

theorem Shows.of (onBoard : ∀ square ∈ p.empty, square ∈ rules.board) : Shows rules label (.of label p) p := by
  constructor <;> first | exact onBoard | simp [Node.of]

theorem Fits.score (fits : Fits rules tables label) {set : UInt64} {held : List Square}
    (same : ∀ i, set.has i ↔ label i ∈ held) : tables.score set = rules.score held := by
  obtain ⟨_, labelled, lines, _⟩ := fits
  rw [Tables.score, Rules.score, ← lines.countP_eq, List.countP_map, Int.natCast_inj]
  refine List.countP_congr fun line isLine => ?_
  have onBoard := (List.mem_filter.1 isLine).2
  simp only [Function.comp, within_iff, has_ofTest, same, List.all_eq_true, decide_eq_true_eq] at onBoard ⊢
  exact ⟨fun h square hs => (labelled _ (onBoard _ hs)).elim fun i e => e ▸ h i (e ▸ hs), fun h i => h _⟩

theorem Shows.squaresOf (shows : Shows rules label node p) (owner : Bool) (i : Index) :
    (node.squaresOf owner).has i ↔ label i ∈ p.squaresOf owner := by
  rw [Node.squaresOf, Position.squaresOf, shows.firstToMove]
  split
  · exact shows.own i
  · exact shows.other i

theorem Shows.mem_moves (shows : Shows rules label node p) {move : Tile × Index} :
    move ∈ node.moves ↔ (move.1, label move.2) ∈ p.moves := by
  rw [Mijnlieff.mem_moves, ← shows.legal, ← shows.ownHand]
  obtain ⟨tile, i⟩ := move
  simp [Node.moves]
  grind

/-- Every legal move has a label, so the node misses none. -/
theorem Shows.labels_move (shows : Shows rules label node p) (fits : Fits rules tables label)
    {move : Tile × Square} (legal : move ∈ p.moves) : ∃ i, (move.1, i) ∈ node.moves ∧ label i = move.2 := by
  obtain ⟨i, same⟩ := fits.2.1 _ (shows.onBoard _ (List.mem_filter.1 (Mijnlieff.mem_moves.1 legal).2).1)
  exact ⟨i, shows.mem_moves.2 (same ▸ legal), same⟩

theorem Shows.pass (shows : Shows rules label node p) : Shows rules label node.pass p.pass := by
  cases shows
  constructor <;> simp_all [Node.pass, Position.pass, Position.legalSquares]

theorem Shows.play (shows : Shows rules label node p) (fits : Fits rules tables label) {move : Tile × Index}
    (legal : move ∈ node.moves) : Shows rules label (node.play tables move) (rules.play p (move.1, label move.2)) := by
  have onBoard := shows.onBoard _ (List.mem_filter.1 (Mijnlieff.mem_moves.1 (shows.mem_moves.1 legal)).2).1
  obtain ⟨distinct, labelled, -, reach⟩ := fits
  have placed : Shows rules label (node.place tables move.1 move.2) (rules.place p move.1 (label move.2)) := by
    have reach j h := reach move.2 j onBoard h move.1 (Tile.mem_all _)
    have distinct i := distinct i move.2
    cases shows
    constructor <;> simp only [Node.place, Rules.place, Position.legalSquares] <;> grind
  have none {set : UInt64} {squares : List Square} (same : ∀ i, set.has i ↔ label i ∈ squares)
      (isOn : ∀ square ∈ squares, square ∈ rules.board) : set = 0 ↔ squares = [] := by
    rw [eq_zero_iff, List.eq_nil_iff_forall_not_mem]
    exact ⟨fun h square hs => (labelled _ (isOn _ hs)).elim (by grind), by grind⟩
  simp only [Node.play, Rules.play, placed.ownHand, none placed.empty placed.onBoard,
    none placed.legal fun _ h => placed.onBoard _ (List.mem_filter.1 h).1]
  split
  · exact placed.pass
  · exact placed

/-- A permutation of the bits that leaves the tables as they are. -/
abbrev Tables.IsSymmetry (tables : Tables) (f : Index → Index) : Prop :=
  (∀ i j, f i = f j → i = j) ∧ (∀ j, ∃ i, f i = j) ∧
  (tables.lines.map (·.preimage f)).Perm tables.lines ∧
  ∀ i j, ∀ tile ∈ Tile.all, (tables.reach tile (f i)).has (f j) = (tables.reach tile i).has j

def Node.mirror (node : Node) (f : Index → Index) : Node :=
  { node with
    own := node.own.preimage f
    other := node.other.preimage f
    empty := node.empty.preimage f
    legal := node.legal.preimage f }

theorem Shows.mirror (shows : Shows rules label node p) (f : Index → Index) :
    Shows rules (label ∘ f) (node.mirror f) p := by
  cases shows
  constructor <;> simp_all [Node.mirror]

theorem Fits.mirror {f : Index → Index} (fits : Fits rules tables label) (symmetry : tables.IsSymmetry f) :
    Fits rules tables (label ∘ f) := by
  obtain ⟨distinct, labelled, lines, reach⟩ := fits
  obtain ⟨oneToOne, onto, sameLines, sameReach⟩ := symmetry
  refine ⟨fun i j h => oneToOne i j (distinct _ _ h), fun square h => ?_, ?_, fun i j hi hj tile h => ?_⟩
  · obtain ⟨j, rfl⟩ := labelled square h
    exact (onto j).imp fun _ => congrArg label
  · refine .trans (.of_eq ?_) ((lines.map _).trans sameLines)
    rw [List.map_map]
    exact List.map_congr_left fun line _ => eq_of_has (by simp)
  · exact (sameReach i j tile h).symm.trans (reach _ _ hi hj tile h)

end Mijnlieff
