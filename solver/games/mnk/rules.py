"""The rules of an m,n,k game, and its positions. They share a module because each refers to the other."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from string import ascii_lowercase
from typing import Any, ClassVar, Self

from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.diagram import Diagram
from mijnlieff.core.game import Game
from mijnlieff.core.layout import Layout, squares_in
from mijnlieff.core.masks import Masks
from mijnlieff.core.players import PLAYERS, Player, sign_of, winner_of
from mijnlieff.core.searcher import DefenceCheck, Pace, Searcher
from mijnlieff.core.state import State
from mijnlieff.notation.positions import Moves

from .effort import seconds_to_solve
from .search import MAX_SQUARES


@dataclass(frozen=True)
class MnkRules(Game):
    """The first player to hold `k` squares in a row, column or diagonal wins. The defaults are tic-tac-toe."""

    columns: int = 3
    rows: int = 3
    k: int = 3

    makes_lines: ClassVar[bool] = True
    paces: ClassVar[tuple[Pace, ...]] = ("fast", "slow")
    margins: ClassVar[Bounds] = Bounds(-1, 1)
    effort_error: ClassVar[float] = 30

    def __post_init__(self) -> None:
        for name, size in vars(self).items():
            expect(name, size, int, "a whole number")
        if any(type(size) is not int or size < 1 for size in (self.columns, self.rows, self.k)):
            raise InputError(f"game: M, N and K are whole numbers from 1 up, unlike {self._name}")
        if (squares := self.columns * self.rows) > MAX_SQUARES:
            raise InputError(
                f"game: a {self.columns}×{self.rows} board has {squares:,} squares; the limit is {MAX_SQUARES}"
            )
        if self.columns > len(ascii_lowercase):
            raise InputError(
                f"game: {self.columns} columns are more than there are letters; swap the columns and the rows"
            )
        if self.k > max(self.columns, self.rows):
            raise InputError(f"game: {self.k} in a row doesn't fit on a {self.columns}×{self.rows} board")

    @classmethod
    def named(cls, name: str) -> MnkRules:
        """Return the rules with a name such as `mnk:4,4,3`."""
        sizes = re.fullmatch(r"mnk\s*:" + "[,x×]".join([r"\s*([0-9]{1,9})\s*"] * 3), name)
        if not sizes:
            raise InputError(f"game: write {name[:40]!r} as mnk:M,N,K, for M columns, N rows and K in a row: mnk:4,4,3")
        return cls(*map(int, sizes.groups()))

    def __reduce__(self) -> tuple[Any, ...]:
        return MnkRules, (self.columns, self.rows, self.k)  # This leaves the cached masks out of a pickle.

    @cached_property
    def board(self) -> Layout:
        return Layout.of(product(range(self.columns), range(self.rows)))

    @cached_property
    def masks(self) -> Masks:
        """The board and its winning lines as bit masks. After any move, every square is open to the opponent."""
        board = self.board
        anywhere = (board.everywhere,) * len(board)
        return Masks(board, board.lines(self.k), (anywhere,), board.everywhere, (1, 1), is_sudden_death=True)

    @property
    def board_name(self) -> str | None:
        return "tic-tac-toe" if self == _TIC_TAC_TOE else None

    @property
    def kernels(self) -> str:
        return super().kernels + "-breaker" * self._uses_breaker

    @property
    def node_rate(self) -> float:
        return 3e5 if self._uses_breaker else 4e6

    @property
    def audit_slowdown(self) -> float:
        return 5 if self._uses_breaker else 1

    def settings(self) -> dict[str, str]:
        return {"game": self._name}

    def start(self) -> MnkPosition:
        return MnkPosition(self)

    def parse(self, text: Moves) -> MnkPosition:
        return self.start().after(text)

    def in_words(self, margin: int) -> str:
        return f"the {winner_of(margin)} player wins" if margin else "a draw"

    def table_mb(self) -> int:
        squares = len(self.board)
        return 1 if squares <= 20 else 16 if squares <= 30 else 64 if squares <= 36 else 256

    def searcher(self, table_mb: float | None = None) -> Searcher:
        return self.checked_searcher(None, table_mb)

    def checked_searcher(self, check: DefenceCheck | None, table_mb: float | None = None) -> Searcher:
        from .search.searcher import MnkSearcher

        table_mb = self.table_mb() if table_mb is None else table_mb
        if check and self._uses_breaker:
            table_mb /= 2  # Writing a proof takes a second table of the same size.
        return MnkSearcher(self.masks, table_mb, with_breaker=self._uses_breaker, check=check)

    @property
    def mnk(self) -> tuple[int, int, int]:
        return self.columns, self.rows, self.k

    @property
    def _uses_breaker(self) -> bool:
        """Whether to use the Maker–Breaker search, which is tuned for five in a row and pays only on large boards."""
        return self.k == 5 and len(self.board) > 36

    @property
    def _name(self) -> str:
        return f"mnk:{self.columns!r},{self.rows!r},{self.k!r}"


_TIC_TAC_TOE = MnkRules()


class MnkPosition(State):
    """An immutable position. `MnkPosition()` is the start of tic-tac-toe; `play` returns a new one."""

    __slots__ = ("_other", "_own")
    _rules: MnkRules

    def __init__(self, rules: MnkRules = _TIC_TAC_TOE) -> None:
        expect("rules", rules, MnkRules, "MnkRules")
        super().__init__(rules)
        self._own = self._other = 0  # `_own` holds the squares of the player to move.

    @classmethod
    def parse(cls, text: Moves, rules: MnkRules = _TIC_TAC_TOE) -> Self:
        """Return the position after moves such as `b2 a1`. The text may start with a board diagram."""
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
            raise self.refusal(move, self._why_illegal(name))
        held = self._own | 1 << square
        child = type(self)(self._rules)
        child._setup = self._setup
        child._moves = (*self._moves, name)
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
            winner, loser = "OX" if ahead else "XO"
            raise InputError(f"diagram: {winner} has {self._rules.k} in a row, so {loser} can't have moved since")
        if any(position._other & line == line for line in self._rules.masks.lines):
            position._lead = 1 if ahead else -1
        return position

    def leads_within(self, plies: int) -> list[int]:
        """Return each move's result within `plies` plies: 1 if the first player wins, -1 if the second does, or 0."""
        if plies > 2:
            return super().leads_within(plies)
        side = sign_of(self.to_move)
        empty = self._allowed
        wins = sum(self._rules.masks.completions(self._own, empty))
        threats = sum(self._rules.masks.completions(self._other, empty)) if plies == 2 else 0
        return [side if wins >> each & 1 else -side * bool(threats & ~(1 << each)) for each in squares_in(empty)]

    def effort(self) -> float:
        return 0.0 if self.is_over else seconds_to_solve(self._rules.masks, self._rules.k, self._own, self._other)

    def notes(self) -> list[str]:
        return [f"X is the first player and O the second; {self._rules.k} in a row wins."]

    def __repr__(self) -> str:
        rules = "" if self._rules == _TIC_TAC_TOE else f", {self._rules!r}"
        return f"MnkPosition.parse({self.text!r}{rules})"

    @property
    def _allowed(self) -> int:
        return 0 if self._lead else self._rules.board.everywhere & ~(self._own | self._other)

    def _why_illegal(self, name: str) -> str:
        if self.is_over:
            return "the game is over"
        if name in self._rules.board.by_name:
            return f"{name} is taken"
        if "@" in name:
            return "this game has no tiles, so a move is just a square, such as a1"
        return f"this board has no square {name[:20]!r}"
