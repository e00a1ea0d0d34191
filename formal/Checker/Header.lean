import Lean.Data.Json.Parser
import Statement.Claim

/-! Reads the rules and the position from a certificate's first line. No proof rests on this:
whatever it reads is what the checker goes on to prove and to print. -/

open Lean (Json)

def require (condition : Bool) (complaint : String) : Except String Unit :=
  if condition then return else throw complaint

/-- A rule that the statement doesn't have would be ignored, and so the claim would be about another game. -/
def requireKeys (rules : Json) (known : List String) : Except String Unit := do
  for key in (← rules.getObj?).keys do
    require (key ∈ known) s!"the rule {key.quote} is unknown"

def textAt (json : Json) (key : String) : Except String String := json.getObjVal? key >>= (·.getStr?)

def Mnk.readRules (json : Json) : Except String Mnk.Rules := do
  requireKeys json ["columns", "rows", "k"]
  let size (key : String) := json.getObjVal? key >>= (·.getNat?)
  let rules : Mnk.Rules := { columns := ← size "columns", rows := ← size "rows", k := ← size "k" }
  require (0 < rules.columns * rules.rows && rules.columns * rules.rows ≤ 64) "the board must have 1 to 64 squares"
  require (0 < rules.k && rules.k ≤ max rules.columns rules.rows) "the board has no line"
  return rules

namespace Mijnlieff

def readTile : Char → Except String Tile
  | 'P' => return .pusher
  | 'S' => return .straight
  | 'D' => return .diagonal
  | 'L' => return .puller
  | letter => throw s!"{letter.quote} is no tile"

/-- The mark at each column and row, from `a1` along the rows. The text has them from the top, between slashes. -/
def readRows (text : String) : List (Square × Char) :=
  (text.splitOn "/").reverse.zipIdx.flatMap fun (row, y) => row.toList.zipIdx.map fun (mark, x) => ((x, y), mark)

def readHand (json : Json) : Except String (List Tile) := do
  let letters := (← json.getStr?).toList
  let inOrder := "PSDL".toList.flatMap fun letter => (letters.filter (· = letter)).take 3
  require (letters ≠ [] && letters = inOrder) "a bad hand: it must have a tile, and up to 3 each of P, S, D, L"
  letters.mapM readTile

def readRules (json : Json) : Except String Rules := do
  requireKeys json ["layout", "hands", "gaps", "opening"]
  let grid := readRows (← textAt json "layout")
  let board := (grid.filter (·.2 = 'x')).map (·.1)
  require (grid.all fun ((x, y), mark) => x < 26 && y < 26 && mark ∈ ['x', '.'])
    "a bad layout: it must be rows of x and ."
  require (board.length ≤ 25) "a bad layout: it has more than 25 squares"
  require (board.any (·.1 = 0) && board.any (·.2 = 0)) "a bad layout: it has an empty edge"
  let [first, second] := (← (← json.getObjVal? "hands").getArr?).toList | throw "a bad hand: there must be two"
  let gaps ← textAt json "gaps"
  let opening ← textAt json "opening"
  require (gaps ∈ ["block", "cross"]) "the rule for gaps is unknown"
  require (opening ∈ ["outside", "anywhere"]) "the rule for the opening is unknown"
  return { board, firstHand := ← readHand first, secondHand := ← readHand second,
           crossesGaps := gaps = "cross", opensAnywhere := opening = "anywhere" }

/-- Read a diagram by playing each of its tiles for its owner, the last one last. Return `none` for the start. -/
def readDiagram (rules : Rules) (layout diagram : String) : Except String (Option Position) := do
  let rows :: last := diagram.splitOn " last=" | throw "the position is not a diagram"
  let drawn := readRows (rows.dropSuffix "/").toString
  let grid := (readRows layout).map (·.1)
  require (drawn.all (·.1 ∈ grid) && rules.board.all (· ∈ drawn.map (·.1))) "the diagram is not the shape of the layout"
  let tiles := drawn.filter (·.2 ∉ ['.', '_'])
  if tiles.isEmpty && last.isEmpty then return none
  let (final, earlier) := tiles.partition fun (square, _) => [squareName square] = last
  require (!final.isEmpty) "the diagram's last= must name one of its tiles"
  let mut p := rules.start
  for (square, letter) in earlier ++ final do
    let tile ← readTile letter.toUpper
    if p.firstToMove != letter.isUpper then p := p.pass
    require (square ∈ rules.board) "the diagram has a tile on a gap"
    require (tile ∈ p.mover.hand) s!"a {tile.name} is placed that its player doesn't hold"
    p := rules.play p (tile, square)
  return p

/-- Read a line of moves such as `Pa1 Lc3`, with each square as its number on the board. -/
def readStrategy (rules : Rules) (line : String) : Except String (List (Tile × Fin 64)) := do
  let names := rules.board.map squareName
  ((line.trimAscii.toString.splitOn " ").filter (· ≠ "")).mapM fun move => do
    let some number := names.idxOf? (move.drop 1).toString | throw s!"{(move.take 9).toString.quote} is no move"
    return (← readTile move.front, Fin.ofNat 64 number)

end Mijnlieff
