import Checker.Bits
import Checker.Mnk.MakerBreaker

/-! The checks of one position in an m,n,k certificate. Each returns the proof of what it has checked.

A position is given by its *remainders*: the empty squares of each line that the attacker can still complete. -/

namespace Mnk
open MakerBreaker UInt64

def goalOf (remainders : List UInt64) : Goal Index :=
  fun set => ∃ remainder ∈ remainders, ∀ i, remainder.has i → set i

/-- The defender can block all these remainders, with the attacker to move. -/
def Held (remainders : List UInt64) : Prop := ∀ n, Safe n (goalOf remainders)

/-- The defender has the squares that aren't `usable`, those of the `zone` are empty, and the attacker has the rest. -/
def remaindersOf (lines : List UInt64) (usable zone : UInt64) : List UInt64 :=
  lines.filterMap fun line => if line.within usable then some (line &&& zone) else none

/-- A position that has passed. -/
structure Passed (lines : List UInt64) where
  usable : UInt64
  zone : UInt64
  held : Held (remaindersOf lines usable zone)

/-- The defender plays the reply, then answers in the pairs, and elsewhere plays as in an earlier position. -/
structure Defence (lines : List UInt64) where
  reply : Index
  pairs : List (Index × Index)
  rest : Passed lines

variable {lines : List UInt64}

/-- Add the squares of the pairs to those that are used, unless one would be used twice. -/
def reserve : List (Index × Index) → UInt64 → Option UInt64
  | [], used => some used
  | (p, q) :: pairs, used =>
    if p = q || used.has p || used.has q then none else reserve pairs (used ||| p.bit ||| q.bit)

def pairSets (pairs : List (Index × Index)) : List UInt64 := pairs.map fun (p, q) => p.bit ||| q.bit

theorem goalOf_hasZone {remainders : List UInt64} {zone : Index → Prop}
    (inside : ∀ remainder ∈ remainders, ∀ i, remainder.has i → zone i) : (goalOf remainders).HasZone zone :=
  fun _ _ _ ⟨remainder, listed, _⟩ => ⟨remainder, listed, by grind⟩

theorem held_with_pairs {pairs : List (Index × Index)} {remainders : List UInt64} {zone used : UInt64}
    (reserved : reserve pairs zone = some used) (held : Held remainders)
    (inside : ∀ remainder ∈ remainders, ∀ i, remainder.has i → zone.has i) :
    Held (pairSets pairs ++ remainders) ∧ ∀ set ∈ pairSets pairs ++ remainders, ∀ i, set.has i → used.has i := by
  induction pairs generalizing remainders zone with
  | nil => simp_all [reserve, pairSets]; exact inside
  | cons pair pairs ih =>
    obtain ⟨p, q⟩ := pair
    simp only [reserve, Option.ite_none_left_eq_some, Bool.or_eq_true, decide_eq_true_eq, not_or] at reserved
    obtain ⟨⟨⟨distinct, hp⟩, hq⟩, reserved⟩ := reserved
    have withPair : Held ((p.bit ||| q.bit) :: remainders) := fun n =>
      ((held n).pair (goalOf_hasZone inside) distinct hp hq).mono (by simp +contextual [goalOf, or_imp])
    obtain ⟨all, within⟩ := ih reserved withPair (by grind)
    have same (set) : set ∈ pairSets ((p, q) :: pairs) ++ remainders →
        set ∈ pairSets pairs ++ (p.bit ||| q.bit) :: remainders := by grind [pairSets]
    exact ⟨fun n => (all n).mono fun _ ⟨set, listed, won⟩ => ⟨set, same set listed, won⟩,
      fun set listed => within set (same set listed)⟩

/-- The attacker has not won yet, and every move but the `unanswered` ones has a safe reply. -/
def AnsweredBut (remainders : List UInt64) (unanswered : UInt64) : Prop :=
  (¬goalOf remainders fun _ => False) ∧ ∀ n move, unanswered.has move = false → Answered n (goalOf remainders) move

/-- Check that a defence blocks every remainder. Return the squares that it uses: it answers all other moves. -/
def checkDefence (remainders : List UInt64) (zone : UInt64) (defence : Defence lines) :
    Except String { used // AnsweredBut remainders used } :=
  let ⟨reply, pairs, rest⟩ := defence
  match reserved : reserve pairs rest.zone with
  | none => throw "a defence uses a square twice"
  | some used =>
    let blocked := pairSets pairs ++ remaindersOf lines rest.usable rest.zone
    if used.has reply then throw "a defence uses a square twice"
    else if !(used ||| reply.bit).within zone then throw "a defence uses a square outside the zone"
    else if covered : remainders.all fun remainder => remainder.has reply || blocked.any (·.within remainder) then
      return ⟨used ||| reply.bit, by
        obtain ⟨held, inside⟩ := held_with_pairs reserved rest.held (by grind [remaindersOf])
        have leaves (set : Index → Prop) (noReply : ¬set reply) : goalOf remainders set → goalOf blocked set := by
          intro ⟨remainder, listed, won⟩
          obtain hasReply | hasBlocked := Bool.or_eq_true_iff.1 (List.all_eq_true.1 covered remainder listed)
          · exact absurd (won _ hasReply) noReply
          · obtain ⟨part, isBlocked, isPart⟩ := List.any_eq_true.1 hasBlocked
            exact ⟨part, isBlocked, fun i hi => won i (within_iff.1 isPart i hi)⟩
        refine ⟨fun won => (held 0).not_won (leaves _ id won), fun n move unused => ?_⟩
        exact answered_of_zone (held n) (goalOf_hasZone inside) leaves (by grind) (by grind)⟩
    else throw "a defence leaves a line open"

theorem AnsweredBut.both {remainders : List UInt64} {s t : UInt64}
    (hs : AnsweredBut remainders s) (ht : AnsweredBut remainders t) : AnsweredBut remainders (s &&& t) := by
  grind [AnsweredBut]

/-- Check that an answered move is at least as good for the attacker as another, which is then answered too. -/
def checkDomination (remainders : List UInt64) (unanswered : { s // AnsweredBut remainders s })
    (move better : Index) : Except String { s // AnsweredBut remainders s } :=
  let isSpared (remainder : UInt64) := !remainder.has move || remainder.has better
  if isOpen : unanswered.1.has better then throw "a dominating move is not answered"
  else if covered : remainders.all fun remainder =>
      isSpared remainder || remainders.any fun part => part.within remainder && isSpared part then
    return ⟨unanswered.1 &&& ~~~move.bit, unanswered.2.1, fun n other settled => by
      by_cases isMove : other ≠ move
      · exact unanswered.2.2 n other (by grind)
      obtain rfl : other = move := by grind
      refine (unanswered.2.2 n better (by grind)).dominated (goalOf_hasZone (by simp)) ?_
      intro set noBetter ⟨remainder, listed, won⟩
      obtain spared | hasSpared := Bool.or_eq_true_iff.1 (List.all_eq_true.1 covered remainder listed)
      · exact ⟨remainder, listed, by grind⟩
      · obtain ⟨part, isListed, isPart⟩ := List.any_eq_true.1 hasSpared
        have := within_iff.1 (Bool.and_eq_true_iff.1 isPart).1
        exact ⟨part, isListed, by grind⟩⟩
  else throw "a move is not dominated"

theorem AnsweredBut.held {remainders : List UInt64} (h : AnsweredBut remainders 0) : Held remainders
  | 0 => h.1
  | n + 1 => ⟨h.1, fun move => h.2 n move has_zero⟩

/-- Check that an earlier position, with each square renamed as its `image`, is at least as hard to hold. -/
def checkMirror (remainders : List UInt64) (earlier : Passed lines) (image : Index → Index) :
    Except String (PLift (Held remainders)) :=
  let blocked := remaindersOf lines earlier.usable earlier.zone
  if distinct : ∀ i j, image i = image j → i = j then
    if covered : (remainders.map (·.preimage image)).all fun source => blocked.any (·.within source) then
      return ⟨fun n => ((earlier.held n).rename distinct).mono fun set ⟨remainder, listed, won⟩ => by
        obtain ⟨part, isBlocked, isPart⟩ :=
          List.any_eq_true.1 (List.all_eq_true.1 covered _ (List.mem_map_of_mem listed))
        exact ⟨part, isBlocked, fun i hi => won _ (by simpa using within_iff.1 isPart i hi)⟩⟩
    else throw "its mirror leaves a line open"
  else throw "its mirror is not a permutation of the squares"

end Mnk
