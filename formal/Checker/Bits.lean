/-! A set of squares as a 64-bit word, with a lemma that gives the members of each operation's result. -/

abbrev Index := Fin 64

def Index.all : List Index := List.finRange 64

@[simp] theorem Index.mem_all (i : Index) : i ∈ Index.all := List.mem_finRange i

@[inline] def Index.bit (i : Index) : UInt64 := 1 <<< i.val.toUInt64

namespace UInt64

@[inline] def has (s : UInt64) (i : Index) : Bool := s &&& i.bit != 0

@[inline] def within (s t : UInt64) : Bool := s &&& ~~~t == 0

@[specialize] def ofTest (test : Index → Bool) : UInt64 :=
  Index.all.foldl (fun s i => if test i then s ||| i.bit else s) 0

/-- The squares that `f` sends into the set. -/
@[inline] def preimage (s : UInt64) (f : Index → Index) : UInt64 := ofTest fun i => s.has (f i)

private theorem toBitVec_bit (i : Index) : i.bit.toBitVec = BitVec.twoPow 64 i := by
  revert i
  decide

private theorem has_eq (s : UInt64) (i : Index) : s.has i = s.toBitVec.getLsbD i := by
  have nonzero : ∀ i : Index, BitVec.twoPow 64 i ≠ 0#64 := by decide
  rw [has, Bool.eq_iff_iff, bne_iff_ne, Ne, ← UInt64.toBitVec_inj, UInt64.toBitVec_and, toBitVec_bit, BitVec.and_twoPow]
  split <;> simp_all

theorem eq_of_has {s t : UInt64} (h : ∀ i, s.has i = t.has i) : s = t :=
  UInt64.toBitVec_inj.1 <| BitVec.eq_of_getLsbD_eq fun i hi => by simpa only [has_eq] using h ⟨i, hi⟩

variable {s t : UInt64} {i j : Index}

@[simp, grind =] theorem has_zero : (0 : UInt64).has i = false := by simp [has_eq]
@[simp, grind =] theorem has_and : (s &&& t).has i = (s.has i && t.has i) := by simp [has_eq]
@[simp, grind =] theorem has_or : (s ||| t).has i = (s.has i || t.has i) := by simp [has_eq]
@[simp, grind =] theorem has_not : (~~~s).has i = !s.has i := by simp [has_eq]

@[simp, grind =] theorem has_bit : j.bit.has i = decide (i = j) := by
  rw [has_eq, toBitVec_bit, BitVec.getLsbD_twoPow]
  grind

theorem eq_zero_iff : s = 0 ↔ ∀ i, s.has i = false :=
  ⟨by simp +contextual, fun h => eq_of_has (by simpa)⟩

theorem within_iff : s.within t ↔ ∀ i, s.has i → t.has i := by
  simp [within, eq_zero_iff]

@[simp, grind =] theorem has_ofTest {test : Index → Bool} : (ofTest test).has i = test i := by
  have (l : List Index) (s : UInt64) :
      (l.foldl (fun s i => if test i then s ||| i.bit else s) s).has i = (s.has i || i ∈ l && test i) := by
    induction l generalizing s <;> grind
  simp [ofTest, this]

@[simp, grind =] theorem has_preimage {f : Index → Index} : (s.preimage f).has i = s.has (f i) := has_ofTest

end UInt64
