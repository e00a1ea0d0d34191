/-! The rules of an m,n,k game, and the value of a position. This file is trusted: read it. -/

namespace Mnk

/-- A square is a column and a row, counted from 0. -/
abbrev Square := Int × Int

structure Rules where
  columns : Nat
  rows : Nat
  k : Nat

def Rules.board (rules : Rules) : List Square :=
  (List.range rules.rows).flatMap fun (y : Nat) =>
    (List.range rules.columns).map fun (x : Nat) => (x, y)

/-- A line is `k` adjacent squares of the board, in a row, a column or a diagonal. -/
def Rules.lines (rules : Rules) : List (List Square) :=
  let runs := rules.board.flatMap fun (x, y) =>
    [(1, 0), (0, 1), (1, 1), (1, -1)].map fun (dx, dy) =>
      (List.range rules.k).map fun (i : Nat) => (x + i * dx, y + i * dy)
  runs.filter fun run => run.all (· ∈ rules.board)

def Rules.hasLine (rules : Rules) (held : List Square) : Bool :=
  rules.lines.any fun line => line.all (· ∈ held)

/-- A position has the squares of the player to move, those of the opponent, and the rest. -/
structure Position where
  mover : List Square
  opponent : List Square
  empty : List Square

def Rules.start (rules : Rules) : Position :=
  { mover := [], opponent := [], empty := rules.board }

/-- The player to move takes a square, and then it is the opponent's turn. -/
def Position.play (p : Position) (square : Square) : Position :=
  { mover := p.opponent, opponent := square :: p.mover, empty := p.empty.filter (· ≠ square) }

/-- The result of perfect play, for the player to move: 1 for a win, 0 for a draw, -1 for a loss.
A player who has just made a line has won. Otherwise a full board is a draw. -/
def Rules.value (rules : Rules) (p : Position) : Int :=
  if rules.hasLine p.opponent then -1
  else
    let results := p.empty.map fun square => -rules.value (p.play square)
    results.max?.getD 0
termination_by p.empty.length
decreasing_by simpa [Position.play]

end Mnk
