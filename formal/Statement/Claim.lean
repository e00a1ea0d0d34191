import Statement.Mijnlieff
import Statement.Mnk

/-! What a certificate can claim, what that means, and how it is printed. This file is trusted: read it. -/

inductive Claim
  /-- The margin of a position of Mijnlieff, or of the start if no position is given. -/
  | mijnlieff (rules : Mijnlieff.Rules) (position : Option Mijnlieff.Position) (margin : Int)
  /-- An m,n,k game is a draw: from the empty board, neither player can force a win. -/
  | draw (rules : Mnk.Rules)

def Claim.Holds : Claim → Prop
  | .mijnlieff rules position margin => rules.value (position.getD rules.start) = margin
  | .draw rules => rules.value rules.start = 0

def squareName (square : Int × Int) : String :=
  s!"{Char.ofNat ('a'.toNat + square.1.toNat)}{square.2 + 1}"

def Mijnlieff.Tile.name : Tile → String
  | pusher => "pusher"
  | straight => "straight"
  | diagonal => "diagonal"
  | puller => "puller"

def Mijnlieff.Player.inWords (player : Player) : String :=
  s!"has {player.squares.map squareName} and holds {player.hand.map (·.name)}"

def Mijnlieff.Position.inWords (p : Position) : String :=
  s!"The {if p.firstToMove then "first" else "second"} player is to move, and {p.mover.inWords}.\n\
    The other {p.opponent.inWords}.\n\
    Empty: {p.empty.map squareName}. Allowed next: {p.legalSquares.map squareName}."

def Claim.inWords : Claim → String
  | .mijnlieff rules position margin =>
    s!"Mijnlieff: with perfect play, the first player's score less the second's is {margin}.\n\
      Board: {rules.board.map squareName}. Gaps: {if rules.crossesGaps then "cross" else "block"}.\n\
      {(position.getD rules.start).inWords}"
  | .draw rules =>
    s!"{rules.k} in a row on {rules.columns} columns and {rules.rows} rows is a draw."
