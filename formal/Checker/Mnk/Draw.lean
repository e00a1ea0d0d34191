import Statement.Mnk
import Checker.Best
import Checker.Mnk.MakerBreaker

/-! If a defender who moves second can block every line, the real game is a draw. -/

namespace Mnk
open MakerBreaker

variable {rules : Rules} {n : Nat}

/-- The goal of an attacker who holds these squares, and can still take the empty ones. -/
def Rules.goal (rules : Rules) (held empty : List Square) : Goal Square :=
  fun set => ∃ line ∈ rules.lines, ∀ x ∈ line, x ∈ held ∨ x ∈ empty ∧ set x

theorem value_le_zero {p : Position} (h : ∀ square ∈ p.empty, 0 ≤ rules.value (p.play square)) :
    rules.value p ≤ 0 := by
  rw [Rules.value]
  split
  · decide
  · cases best : (p.empty.map fun square => -rules.value (p.play square)).max? with
    | none => simp [best]
    | some result =>
      have := List.max?_mem best
      grind

theorem zero_le_value {p : Position} (noLine : ¬rules.hasLine p.opponent)
    (h : p.empty = [] ∨ ∃ square ∈ p.empty, rules.value (p.play square) ≤ 0) : 0 ≤ rules.value p := by
  rw [Rules.value, if_neg noLine]
  obtain full | ⟨square, isEmpty, holds⟩ := h
  · simp [full]
  · exact Int.le_trans (Int.neg_nonneg_of_nonpos holds) (le_greatest (List.mem_map.2 ⟨square, isEmpty, rfl⟩) 0)

/-- With at most `n` squares left, a player to move whose lines can all be blocked can't win. -/
def BlockedCannotWin (rules : Rules) (n : Nat) : Prop :=
  ∀ p : Position, p.empty.length ≤ n → Safe n (rules.goal p.mover p.empty) → rules.value p ≤ 0

/-- A defender to move with a safe reply doesn't lose. If the reply is a pass, any move does as well. -/
theorem defender_holds (later : BlockedCannotWin rules n) {p : Position} {reply : Square}
    (few : p.empty.length ≤ n)
    (safe : Safe n fun set => rules.goal p.opponent p.empty fun x => set x ∧ x ≠ reply) : 0 ≤ rules.value p := by
  apply zero_le_value
  · simpa [Rules.goal, Rules.hasLine] using safe.not_won
  by_cases full : p.empty = []
  · exact .inl full
  obtain ⟨square, isEmpty, isReply⟩ : ∃ square ∈ p.empty, reply ∈ p.empty → square = reply := by
    have := List.exists_mem_of_ne_nil _ full
    grind
  refine .inr ⟨square, isEmpty, later _ (Nat.le_trans (List.length_filter_le ..) few) (safe.mono ?_)⟩
  exact fun set ⟨line, isLine, won⟩ => ⟨line, isLine, by grind [Position.play]⟩

theorem blocked_cannot_win (rules : Rules) (n : Nat) : BlockedCannotWin rules n := by
  induction n with
  | zero => exact fun p few _ => value_le_zero (by simp_all)
  | succ n later =>
    refine fun p few safe => value_le_zero fun square isEmpty => ?_
    obtain ⟨reply, next⟩ := safe.2 square
    have : (p.play square).empty.length < p.empty.length := by simpa [Position.play]
    refine defender_holds later (reply := reply) (by omega) (next.mono ?_)
    exact fun set ⟨line, isLine, won⟩ => ⟨line, isLine, by grind [Position.play]⟩

/-- The first player can't win, since the second blocks. Nor can the second: the first makes any move, and blocks. -/
theorem draw_of_safe (safe : ∀ n, Safe n (rules.goal [] rules.board)) : rules.value rules.start = 0 := by
  have blocked := blocked_cannot_win rules rules.board.length
  apply Int.le_antisymm (blocked rules.start (Nat.le_refl _) (safe _))
  refine defender_holds blocked (reply := (0, 0)) (Nat.le_refl _) ((safe _).mono ?_)
  exact fun set ⟨line, isLine, won⟩ => ⟨line, isLine, by grind [Rules.start]⟩

end Mnk
