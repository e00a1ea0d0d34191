/-! The Maker–Breaker game, and the defender's four rules: mirrors, pairs, zones and domination.

A position is just a `Goal`, which says which further squares would win for the attacker. The goal
ignores the squares that are taken, so to name one of those is to pass, and no move is illegal. -/

namespace MakerBreaker

variable {α β : Type} {n : Nat}

/-- The sets of squares with which the attacker would win. -/
abbrev Goal (α : Type) := (α → Prop) → Prop

variable {goal other : Goal α}

/-- The goal once the attacker has played `move`, and the defender `reply`. -/
def Goal.after (goal : Goal α) (move reply : α) : Goal α :=
  fun set => goal fun x => x = move ∨ set x ∧ x ≠ reply

/-- The attacker is to move, and the defender can prevent a win for `n` more rounds. -/
def Safe : Nat → Goal α → Prop
  | 0, goal => ¬goal fun _ => False
  | n + 1, goal => (¬goal fun _ => False) ∧ ∀ move, ∃ reply, Safe n (goal.after move reply)

/-- The defender has a reply to this move that is safe for `n` more rounds. -/
def Answered (n : Nat) (goal : Goal α) (move : α) : Prop :=
  ∃ reply, Safe n (goal.after move reply)

/-- Only the squares of the zone matter to the goal, and an extra one never harms the attacker. -/
def Goal.HasZone (goal : Goal α) (zone : α → Prop) : Prop :=
  ∀ set set' : α → Prop, (∀ x, zone x → set x → set' x) → goal set → goal set'

theorem Goal.of_iff {set set' : α → Prop} (h : goal set) (same : ∀ x, set x ↔ set' x) : goal set' :=
  (funext fun x => propext (same x)) ▸ h

theorem Safe.not_won (safe : Safe n goal) : ¬goal fun _ => False := by
  cases n
  · exact safe
  · exact safe.1

/-- A defence also works against a goal that is harder to reach. -/
theorem Safe.mono (safe : Safe n goal) (harder : ∀ set, other set → goal set) : Safe n other := by
  induction n generalizing goal other with
  | zero => exact fun won => safe (harder _ won)
  | succ n ih =>
    refine ⟨fun won => safe.1 (harder _ won), fun move => ?_⟩
    obtain ⟨reply, next⟩ := safe.2 move
    exact ⟨reply, ih next fun _ => harder _⟩

theorem Safe.shorter (safe : Safe (n + 1) goal) : Safe n goal := by
  induction n generalizing goal with
  | zero => exact safe.1
  | succ n ih => exact ⟨safe.1, fun move => (safe.2 move).imp fun _ => ih⟩

theorem safe_of_unreachable (never : ∀ set, ¬goal set) : Safe n goal := by
  induction n generalizing goal with
  | zero => exact never _
  | succ n ih => exact ⟨never _, fun move => ⟨move, ih fun _ => never _⟩⟩

/-- **Mirrors.** A defence still works when the squares are given other names. -/
theorem Safe.rename {f : α → β} (safe : Safe n goal) (distinct : ∀ x y, f x = f y → x = y) :
    Safe n fun set => goal fun x => set (f x) := by
  induction n generalizing goal with
  | zero => exact safe
  | succ n ih =>
    refine ⟨safe.1, fun move => ?_⟩
    by_cases named : ∃ x, f x = move
    · obtain ⟨x, rfl⟩ := named
      obtain ⟨reply, next⟩ := safe.2 x
      exact ⟨f reply, (ih next).mono fun set won => Goal.of_iff (goal := goal) won (by grind)⟩
    · exact ⟨move, (ih safe.shorter).mono fun set won => Goal.of_iff (goal := goal) won (by grind)⟩

/-- **Pairs.** The defender can also keep one of two squares outside the zone, by answering each with the other. -/
theorem Safe.pair {zone : α → Prop} {p q : α} (safe : Safe n goal) (zoned : goal.HasZone zone)
    (distinct : p ≠ q) (hp : ¬zone p) (hq : ¬zone q) : Safe n fun set => goal set ∨ set p ∧ set q := by
  induction n generalizing goal with
  | zero => simpa [Safe] using safe
  | succ n ih =>
    refine ⟨by simpa using safe.1, fun move => ?_⟩
    have partner (reply) (both : move = p ∧ reply = q ∨ move = q ∧ reply = p) :
        Safe n (Goal.after (fun set => goal set ∨ set p ∧ set q) move reply) :=
      safe.shorter.mono fun set won => won.elim (zoned _ _ (by grind)) (by grind)
    by_cases isP : move = p
    · exact ⟨q, partner q (by grind)⟩
    by_cases isQ : move = q
    · exact ⟨p, partner p (by grind)⟩
    obtain ⟨reply, next⟩ := safe.2 move
    have stillZoned : (goal.after move reply).HasZone zone := fun _ _ _ => zoned _ _ (by grind)
    exact ⟨reply, (ih next stillZoned).mono fun set won => won.imp id (by grind)⟩

/-- **Zones.** A reply that leaves a safe goal answers every other move outside that goal's zone. -/
theorem answered_of_zone {zone : α → Prop} {move reply : α} (safe : Safe n other) (zoned : other.HasZone zone)
    (leaves : ∀ set, ¬set reply → goal set → other set) (outside : ¬zone move) (distinct : move ≠ reply) :
    Answered n goal move :=
  ⟨reply, safe.mono fun _ won => zoned _ _ (by grind) (leaves _ (by grind) won)⟩

/-- **Domination.** Suppose that each win without `better` needs no `move` either. Then the answer to
`better`, with those two squares swapped, answers `move`. -/
theorem Answered.dominated [DecidableEq α] {move better : α} (answered : Answered n goal better)
    (growing : goal.HasZone fun _ => True)
    (dominates : ∀ set, ¬set better → goal set → goal fun x => set x ∧ x ≠ move) : Answered n goal move := by
  obtain ⟨reply, safe⟩ := answered
  let swap x := if x = move then better else if x = better then move else x
  refine ⟨swap reply, (safe.rename (f := swap) (by grind)).mono fun set won => ?_⟩
  by_cases hasBetter : better = move ∨ set better ∧ better ≠ swap reply
  · exact growing _ _ (by grind) won
  · exact growing _ _ (by grind) (dominates _ hasBetter won)

end MakerBreaker
