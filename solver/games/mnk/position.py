"""A position of an m,n,k game."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, ClassVar, Self

from mijnlieff.core.errors import expect
from mijnlieff.core.interface import State
from mijnlieff.core.layout import squares_in
from mijnlieff.core.notation import Moves
from mijnlieff.core.players import PLAYERS, Player, sign_of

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
        self._own = self._other = 0  # the squares of the player whose turn it is, and of the opponent
        self._lead = 0

    @classmethod
    def parse(cls, text: Moves, rules: MnkRules | None = None) -> Self:
        """The position after moves such as `b2 a1`."""
        return cls(rules).after(text)

    @property
    def rules(self) -> MnkRules:
        return self._rules

    @property
    def to_move(self) -> Player | None:
        return PLAYERS[len(self._moves) % 2] if self._allowed else None

    @property
    def key(self) -> Hashable:
        return self._rules.board.canonical(self._own, self._other)

    @property
    def owners(self) -> tuple[int, int]:
        return (self._other, self._own) if len(self._moves) % 2 else (self._own, self._other)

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
        child._moves = (*self._moves, name)
        child._own, child._other = self._other, held
        if any(held & line == line for line in self._rules.masks.lines_through[square]):
            child._lead = sign_of(self.to_move)
        return child

    def effort(self) -> float:
        return 0.0 if self.is_over else seconds_to_solve(self._rules.masks, self._rules.k, self._own, self._other)

    def notes(self) -> list[str]:
        return [f"X is the first player and O the second; {self._rules.k} in a row wins."]

    def __repr__(self) -> str:
        rules = "" if self._rules == self.usual_rules else f", {self._rules!r}"
        return f"MnkPosition.parse({' '.join(self._moves)!r}{rules})"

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
