"""A position of an m,n,k game."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, ClassVar, Self

from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.diagram import Diagram
from mijnlieff.core.layout import squares_in
from mijnlieff.core.players import PLAYERS, Player, sign_of
from mijnlieff.core.state import State
from mijnlieff.notation.positions import Moves

from .effort import seconds_to_solve

if TYPE_CHECKING:
    from .rules import MnkRules


class MnkPosition(State):
    """An immutable position. `MnkPosition()` is the start of tic-tac-toe; `play` returns a new one."""

    __slots__ = ("_other", "_own", "_rules")
    usual_rules: ClassVar[MnkRules]  # set where `MnkRules` is, so that the import goes one way

    def __init__(self, rules: MnkRules | None = None) -> None:
        self._rules = self.usual_rules if rules is None else rules
        expect("rules", self._rules, type(self.usual_rules), "MnkRules")
        self._moves = ()
        self._setup = None
        self._own = self._other = 0  # the squares of the player whose turn it is, and of the opponent
        self._lead = 0

    @classmethod
    def parse(cls, text: Moves, rules: MnkRules | None = None) -> Self:
        """The position after moves such as `b2 a1`, which may follow a diagram."""
        return cls(rules).after(text)

    @property
    def rules(self) -> MnkRules:
        return self._rules

    @property
    def ply(self) -> int:
        return (self._own | self._other).bit_count()

    @property
    def to_move(self) -> Player | None:
        return PLAYERS[self.ply % 2] if self._allowed else None

    @property
    def key(self) -> Hashable:
        return self._rules.board.canonical(self._own, self._other)

    @property
    def owners(self) -> tuple[int, int]:
        return (self._other, self._own) if self.ply % 2 else (self._own, self._other)

    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self._rules.board.names[square] for square in squares_in(self._allowed))

    def play(self, move: str) -> Self:
        expect("move", move, str, "one move as text")
        name = move.strip().lower()
        square = self._rules.board.by_name.get(name)
        if square is None or not self._allowed >> square & 1:
            raise self.refusal(move, self._objection(name))
        held = self._own | 1 << square
        child = type(self)(self._rules)
        child._setup, child._moves = self._setup, (*self._moves, name)
        child._own, child._other = self._other, held
        if any(held & line == line for line in self._rules.masks.lines_through[square]):
            child._lead = sign_of(self.to_move)
        return child

    def set_up(self, rows: str, last: str | None) -> Self:
        meanings = {"X": "the first player", "O": "the second"}
        diagram = Diagram.read(self._rules.board, rows.upper(), last, meanings)._replace(last=None)
        crosses, noughts = map(diagram.squares_of, meanings)
        ahead = crosses.bit_count() - noughts.bit_count()
        if ahead not in (0, 1):
            counts = f"{crosses.bit_count()} X and {noughts.bit_count()} O"
            raise InputError(f"diagram: it has {counts}; X moves first, and so has as many as O or one more")
        position = type(self)(self._rules)
        position._setup = diagram if crosses else None
        position._own, position._other = (noughts, crosses) if ahead else (crosses, noughts)
        if any(position._own & line == line for line in self._rules.masks.lines):
            raise InputError(
                f"diagram: {'XO'[ahead]} has {self._rules.k} in a row, so {'OX'[ahead]} can't have moved since"
            )
        if any(position._other & line == line for line in self._rules.masks.lines):
            position._lead = 1 if ahead else -1
        return position

    def leads_within(self, plies: int) -> list[int]:
        """Without playing the moves out, as a match asks this millions of times."""
        if plies > 2:
            return super().leads_within(plies)
        masks, side, empty = self._rules.masks, sign_of(self.to_move), self._allowed
        wins, threats = sum(masks.completions(self._own, empty)), sum(masks.completions(self._other, empty))
        threats *= plies == 2
        return [side if wins >> each & 1 else -side * bool(threats & ~(1 << each)) for each in squares_in(empty)]

    def effort(self) -> float:
        return 0.0 if self.is_over else seconds_to_solve(self._rules.masks, self._rules.k, self._own, self._other)

    def notes(self) -> list[str]:
        return [f"X is the first player and O the second; {self._rules.k} in a row wins."]

    def __repr__(self) -> str:
        rules = "" if self._rules == self.usual_rules else f", {self._rules!r}"
        return f"MnkPosition.parse({self.text!r}{rules})"

    @property
    def _allowed(self) -> int:
        return 0 if self._lead else self._rules.board.everywhere & ~(self._own | self._other)

    def _objection(self, name: str) -> str:
        if self.is_over:
            return "the game is over"
        if name in self._rules.board.by_name:
            return f"{name} is taken"
        if "@" in name:
            return "this game has no tiles, so a move is just a square, such as a1"
        return f"this board has no square {name[:20]!r}"
