/-! The rules of Mijnlieff, and the value of a position. This file is trusted: read it. -/

namespace Mijnlieff

/-- A square is a column and a row, counted from 0. -/
abbrev Square := Int × Int

inductive Tile
  | pusher | straight | diagonal | puller
  deriving DecidableEq, Hashable

structure Rules where
  board : List Square
  firstHand : List Tile
  secondHand : List Tile
  /-- Whether a Straight or a Diagonal reaches across a gap in the board. -/
  crossesGaps : Bool
  /-- Whether the first tile may go anywhere, and not just on an outside square. -/
  opensAnywhere : Bool

/-- Whether a tile on one square lets the opponent place on another. -/
def Rules.allows (rules : Rules) (tile : Tile) (origin target : Square) : Bool :=
  let dx := target.1 - origin.1
  let dy := target.2 - origin.2
  let distance := max dx.natAbs dy.natAbs
  let path := (List.range distance).map fun (i : Nat) => (origin.1 + i * dx.sign, origin.2 + i * dy.sign)
  let isReached := rules.crossesGaps || path.all (· ∈ rules.board)
  match tile with
  | .pusher => distance > 1
  | .straight => (dx = 0 || dy = 0) && isReached
  | .diagonal => dx.natAbs = dy.natAbs && isReached
  | .puller => distance = 1

/-- An outside square lacks an orthogonal neighbour. -/
def Rules.isOutside (rules : Rules) : Square → Bool
  | (x, y) => [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].any (· ∉ rules.board)

/-- A line is three adjacent squares of the board, in a row, a column or a diagonal. -/
def Rules.lines (rules : Rules) : List (List Square) :=
  let runs := rules.board.flatMap fun (x, y) =>
    [(1, 0), (0, 1), (1, 1), (1, -1)].map fun (dx, dy) => [(x - dx, y - dy), (x, y), (x + dx, y + dy)]
  runs.filter fun run => run.all (· ∈ rules.board)

/-- Each line scores 1, so a run of n squares scores n - 2. -/
def Rules.score (rules : Rules) (held : List Square) : Int :=
  rules.lines.countP fun line => line.all (· ∈ held)

structure Player where
  squares : List Square
  hand : List Tile

structure Position where
  firstToMove : Bool
  mover : Player
  opponent : Player
  empty : List Square
  /-- The player to move may place on the empty squares that pass this test. -/
  allowed : Square → Bool

def Rules.start (rules : Rules) : Position where
  firstToMove := true
  mover := { squares := [], hand := rules.firstHand }
  opponent := { squares := [], hand := rules.secondHand }
  empty := rules.board
  allowed square := rules.opensAnywhere || rules.isOutside square

def Position.legalSquares (p : Position) : List Square :=
  p.empty.filter p.allowed

/-- A move is any tile in hand, on any legal square. -/
def Position.moves (p : Position) : List (Tile × Square) :=
  p.legalSquares.flatMap fun square => p.mover.hand.eraseDups.map fun tile => (tile, square)

def Rules.place (rules : Rules) (p : Position) (tile : Tile) (square : Square) : Position where
  firstToMove := !p.firstToMove
  mover := p.opponent
  opponent := { squares := square :: p.mover.squares, hand := p.mover.hand.erase tile }
  empty := p.empty.filter (· ≠ square)
  allowed := rules.allows tile square

/-- After a pass, the opponent may place on any empty square. -/
def Position.pass (p : Position) : Position :=
  { p with firstToMove := !p.firstToMove, mover := p.opponent, opponent := p.mover, allowed := fun _ => true }

/-- A move includes the pass that it forces. The game ends when the player to move has no tiles or
the board is full, and that is checked before the pass. -/
def Rules.play (rules : Rules) (p : Position) (move : Tile × Square) : Position :=
  let next := rules.place p move.1 move.2
  let isOver := next.mover.hand = [] ∨ next.empty = []
  if ¬isOver ∧ next.legalSquares = [] then next.pass else next

/-- The first player's score less the second's. -/
def Rules.lead (rules : Rules) (p : Position) : Int :=
  let moversLead := rules.score p.mover.squares - rules.score p.opponent.squares
  if p.firstToMove then moversLead else -moversLead

/-- A move fills a square, so the recursion in `value` ends. -/
theorem Rules.play_fills (rules : Rules) {p : Position} {move : Tile × Square} (h : move ∈ p.moves) :
    (rules.play p move).empty.length < p.empty.length := by
  have : move.2 ∈ p.empty := by grind [Position.moves, Position.legalSquares]
  simp only [play]
  split <;> simpa [place, Position.pass]

/-- The lead at the end of the game, when the first player maximises it and the second minimises it.
The game is over when there is no move. `attach` only pairs each move with the fact that it is legal. -/
def Rules.value (rules : Rules) (p : Position) : Int :=
  let results := p.moves.attach.map fun ⟨move, _⟩ => rules.value (rules.play p move)
  let best := if p.firstToMove then results.max? else results.min?
  best.getD (rules.lead p)
termination_by p.empty.length
decreasing_by exact rules.play_fills ‹_›

end Mijnlieff
