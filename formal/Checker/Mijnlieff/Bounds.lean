import Statement.Mijnlieff
import Checker.Best

/-! Lower bounds on what one player, the *owner* of a strategy, can secure. `owner` is true for the first player. -/

namespace Mijnlieff

variable {rules : Rules} {owner : Bool} {p : Position} {target : Int}

/-- How far ahead the owner ends with perfect play. -/
def Rules.gain (rules : Rules) (owner : Bool) (p : Position) : Int :=
  if owner then rules.value p else -rules.value p

def Position.squaresOf (p : Position) (owner : Bool) : List Square :=
  if p.firstToMove = owner then p.mover.squares else p.opponent.squares

theorem value_eq (rules : Rules) (p : Position) : rules.value p =
    let results := p.moves.map fun move => rules.value (rules.play p move)
    (if p.firstToMove then results.max? else results.min?).getD (rules.lead p) := by
  rw [Rules.value, ← List.attach_map_val (l := p.moves) (f := fun move => rules.value (rules.play p move))]

theorem gain_of_over (over : p.moves = []) :
    rules.gain owner p = rules.score (p.squaresOf owner) - rules.score (p.squaresOf !owner) := by
  rw [Rules.gain, value_eq, over]
  cases owner <;> cases h : p.firstToMove <;> simp [Rules.lead, Position.squaresOf, h] <;> omega

/-- The owner, when to move, needs only one good move. -/
theorem le_gain_of_move {move : Tile × Square} (turn : p.firstToMove = owner) (legal : move ∈ p.moves)
    (good : target ≤ rules.gain owner (rules.play p move)) : target ≤ rules.gain owner p := by
  have listed := List.mem_map_of_mem (f := fun move => rules.value (rules.play p move)) legal
  have := le_greatest listed (rules.lead p)
  have := least_le listed (rules.lead p)
  have := value_eq rules p
  grind [Rules.gain]

theorem le_gain_of_all (going : p.moves ≠ [])
    (good : ∀ move ∈ p.moves, target ≤ rules.gain owner (rules.play p move)) : target ≤ rules.gain owner p := by
  have best (results : List Int) (some : results ≠ []) :
      (if p.firstToMove then results.max? else results.min?).getD (rules.lead p) ∈ results := by
    split
    · simpa [List.max?_eq_some_max some] using List.max_mem some
    · simpa [List.min?_eq_some_min some] using List.min_mem some
  obtain ⟨move, legal, same⟩ :=
    List.mem_map.1 (best (p.moves.map fun move => rules.value (rules.play p move)) (by simpa))
  rw [Rules.gain, value_eq]
  exact same ▸ good move legal

theorem score_le {held more : List Square} (h : held ⊆ more) : rules.score held ≤ rules.score more :=
  Int.ofNat_le.2 <| List.countP_mono_left (by grind)

theorem squaresOf_play (move : Tile × Square) : (rules.play p move).squaresOf owner =
    if p.firstToMove = owner then move.2 :: p.squaresOf owner else p.squaresOf owner := by
  simp only [Rules.play]
  split <;> cases owner <;> cases h : p.firstToMove <;> simp [Position.squaresOf, Rules.place, Position.pass, h]

theorem empty_play (move : Tile × Square) : (rules.play p move).empty = p.empty.filter (· ≠ move.2) := by
  simp only [Rules.play]
  split <;> rfl

theorem mem_moves {move : Tile × Square} : move ∈ p.moves ↔ move.1 ∈ p.mover.hand ∧ move.2 ∈ p.legalSquares := by
  grind [Position.moves, List.mem_eraseDups]

/-- At worst, the owner gets no more squares, and the opponent gets all the rest. -/
theorem worst_le_gain (p : Position) {own rest : List Square} (hasOwn : own ⊆ p.squaresOf owner)
    (hasRest : p.squaresOf (!owner) ++ p.empty ⊆ rest) : rules.score own - rules.score rest ≤ rules.gain owner p := by
  by_cases over : p.moves = []
  · rw [gain_of_over over]
    exact Int.sub_le_sub (score_le hasOwn) (score_le (List.append_subset.1 hasRest).1)
  · refine le_gain_of_all over fun move legal => ?_
    have := rules.play_fills legal
    have : move.2 ∈ p.empty := (List.mem_filter.1 (mem_moves.1 legal).2).1
    apply worst_le_gain
    · grind [squaresOf_play]
    · rw [squaresOf_play, empty_play]
      grind
termination_by p.empty.length

end Mijnlieff
