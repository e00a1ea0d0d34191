import Checker.Header

/-! Plays games by the trusted statements, so that the tests can compare those with the rules in Python.

Each line of standard input is a game: a certificate's `rules`, a tab, and its moves. For each position
this prints a line: the player to move, the lead, the value if few squares are left, and the legal moves. -/

def valueIfFew (empty : List (Int × Int)) (value : Unit → Int) : String :=
  if empty.length ≤ 4 then toString (value ()) else "?"

def replayMijnlieff (rules : Mijnlieff.Rules) (moves : List String) : IO Unit := do
  let name (move : Mijnlieff.Tile × Mijnlieff.Square) := s!"{move.1.name}@{squareName move.2}"
  let describe (p : Mijnlieff.Position) :=
    let player := if p.firstToMove then "first" else "second"
    let value := valueIfFew p.empty fun _ => rules.value p
    IO.println s!"{player} {rules.lead p} {value} {" ".intercalate (p.moves.map name)}"
  let mut p := rules.start
  describe p
  for text in moves do
    let some move := p.moves.find? (name · = text) | throw (.userError s!"{text} is illegal")
    p := rules.play p move
    describe p

/-- The statement has no names for the players, and its values are the mover's, so the turn is counted here. -/
def replayMnk (rules : Mnk.Rules) (moves : List String) : IO Unit := do
  let describe (p : Mnk.Position) :=
    let (player, sign) := if p.mover.length = p.opponent.length then ("first", 1) else ("second", -1)
    let (lead, legal) := if rules.hasLine p.opponent then (-sign, []) else (0, p.empty.map squareName)
    IO.println s!"{player} {lead} {valueIfFew p.empty fun _ => sign * rules.value p} {" ".intercalate legal}"
  let mut p := rules.start
  describe p
  for text in moves do
    let some square := p.empty.find? (squareName · = text) | throw (.userError s!"{text} is illegal")
    p := p.play square
    describe p

def main : IO Unit := do
  for line in ← (← IO.getStdin).lines do
    let [header, played] := line.splitOn "\t" | throw (.userError "a game is its rules, a tab, and its moves")
    let settings ← IO.ofExcept (Lean.Json.parse header)
    let moves := (played.splitOn " ").filter (· ≠ "")
    if (settings.getObjVal? "k").isOk then replayMnk (← IO.ofExcept (Mnk.readRules settings)) moves
    else replayMijnlieff (← IO.ofExcept (Mijnlieff.readRules settings)) moves
