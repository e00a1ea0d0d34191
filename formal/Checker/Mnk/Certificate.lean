import Checker.Mnk.Defences
import Checker.Mnk.Draw

/-! Reads the positions of an m,n,k certificate, checks each, and concludes that the game is a draw. -/

namespace Mnk
open MakerBreaker UInt64

/-- An action that reads the file, and whose state is the number of bytes read so far. -/
abbrev Reading := EStateM String Nat

section
variable {lines : List UInt64} (file : ByteArray)

@[inline] def orRefuse {α : Type} : Except String α → Reading α
  | .ok result => pure result
  | .error reason => throw reason

@[inline] def readByte : Reading UInt8 := do
  let next ← getModify (· + 1)
  if h : next < file.size then return file[next] else throw "it is cut short"

@[inline] def readSquare : Reading Index := do
  let byte ← readByte file
  if h : byte.toNat < 64 then return ⟨byte.toNat, h⟩ else throw "a defence uses a square outside the zone"

/-- Read a number of so many bytes, the lowest first. -/
def readNumber (bytes : Nat) : Reading UInt64 := do
  let mut number := 0
  for place in [:bytes] do
    number := number ||| (← readByte file).toUInt64 <<< (8 * place.toUInt64)
  return number

def readEarlier (passed : Array (Passed lines)) : Reading (Passed lines) := do
  let some earlier := passed[(← readNumber file 4).toNat]?
    | throw "it rests on a position that doesn't come before it"
  return earlier

def readDefence (passed : Array (Passed lines)) : Reading (Defence lines) := do
  let reply ← readSquare file
  let count ← readByte file
  let rest ← readEarlier file passed
  let mut pairs := []
  for _ in [:count.toNat] do
    pairs := (← readSquare file, ← readSquare file) :: pairs
  return { reply, pairs, rest }

/-- Read and check the next position. `size` is the number of squares on the board. -/
def readPosition (size : Nat) (passed : Array (Passed lines)) : Reading (Passed lines) := do
  let defences ← readByte file
  let usable ← readNumber file 8
  let zone ← readNumber file 8
  let remainders := remaindersOf lines usable zone
  if defences = 0 then
    let earlier ← readEarlier file passed
    let images ← (Array.range size).mapM fun _ => readSquare file
    let ⟨held⟩ ← orRefuse (checkMirror remainders earlier fun i => images.getD i i)
    return { usable, zone, held }
  let mut unanswered ← orRefuse (checkDefence remainders zone (← readDefence file passed))
  for _ in [1:defences.toNat] do
    let used ← orRefuse (checkDefence remainders zone (← readDefence file passed))
    unanswered := ⟨unanswered.1 &&& used.1, unanswered.2.both used.2⟩
  for _ in [:(← readByte file).toNat] do
    unanswered ← orRefuse (checkDomination remainders unanswered (← readSquare file) (← readSquare file))
  if h : unanswered.1 = 0 then return { usable, zone, held := AnsweredBut.held (h ▸ unanswered.2) }
  else throw "a move is not answered"

/-- Read and check every position from byte `start` on, and return the last. `first` is position 0. -/
def readPositions (size start : Nat) (first : Passed lines) : Except String (Passed lines) := do
  let mut passed := #[first]
  let mut next := start
  for _ in [:file.size] do
    if next = file.size then break
    match (readPosition file size passed).run next with
    | .ok position after =>
      passed := passed.push position
      next := after
    | .error reason _ => throw s!"position {passed.size}: {reason}"
  return passed.back?.getD first

end

/-- The square that a bit stands for. -/
def Rules.square (rules : Rules) (i : Index) : Square := ((i.val % rules.columns : Nat), (i.val / rules.columns : Nat))

def Rules.lineSets (rules : Rules) : List UInt64 := rules.lines.map fun line => ofTest (rules.square · ∈ line)

/-- A defence on the bits is one on the real board, if it starts with every line live. -/
theorem safe_of_passed {rules : Rules} (last : Passed rules.lineSets)
    (allLive : rules.lineSets.all (·.within last.usable)) (n : Nat) : Safe n (rules.goal [] rules.board) := by
  have distinct (i j : Index) (same : rules.square i = rules.square j) : i = j := by
    simp only [Rules.square, Prod.mk.injEq, Int.natCast_inj] at same
    rw [Fin.ext_iff, ← Nat.div_add_mod i rules.columns, same.1, same.2, Nat.div_add_mod]
  refine ((last.held n).rename distinct).mono fun set ⟨line, isLine, won⟩ => ?_
  have listed : ofTest (rules.square · ∈ line) ∈ rules.lineSets := List.mem_map_of_mem isLine
  refine ⟨ofTest (rules.square · ∈ line) &&& last.zone, ?_, by grind⟩
  exact List.mem_filterMap.2 ⟨_, listed, if_pos (List.all_eq_true.1 allLive _ listed)⟩

/-- Check the positions that start at byte `start` of the file, and return the proof that the game is a draw. -/
def checkDraw (rules : Rules) (file : ByteArray) (start : Nat) :
    Except String (PLift (rules.value rules.start = 0)) := do
  let lines := rules.lineSets
  if noLine : remaindersOf lines 0 0 = [] then
    let first : Passed lines := ⟨0, 0, fun _ => safe_of_unreachable (by simp [noLine, goalOf])⟩
    let last ← readPositions file (rules.columns * rules.rows) start first
    if allLive : lines.all (·.within last.usable) then return ⟨draw_of_safe (safe_of_passed last allLive)⟩
    else throw "its last position is not the start"
  else throw "a line has no square"

end Mnk
