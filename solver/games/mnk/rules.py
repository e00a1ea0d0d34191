"""The rules of an m,n,k game."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from string import ascii_lowercase
from typing import Any, ClassVar

from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.layout import Layout
from mijnlieff.core.masks import Masks
from mijnlieff.core.players import winner_of
from mijnlieff.core.searcher import Pace, Searcher
from mijnlieff.notation.positions import Moves

from .masks import masks_of
from .position import MnkPosition
from .search import MAX_SQUARES


@dataclass(frozen=True)
class MnkRules(Game):
    """The first to hold `k` squares in a row, column or diagonal wins. The defaults are tic-tac-toe."""

    columns: int = 3
    rows: int = 3
    k: int = 3

    paces: ClassVar[tuple[Pace, ...]] = ("fast", "slow")
    margins: ClassVar[Bounds] = Bounds(-1, 1)
    effort_error: ClassVar[float] = 30

    def __post_init__(self) -> None:
        for name, size in vars(self).items():
            expect(name, size, int, "a whole number")
        if any(type(size) is not int or size < 1 for size in (self.columns, self.rows, self.k)):
            raise InputError(f"game: M, N and K are whole numbers from 1 up, unlike {self._name}")
        if self.columns * self.rows > MAX_SQUARES:
            raise InputError(
                f"game: {self._name} has {self.columns * self.rows:,} squares, and the limit is {MAX_SQUARES}"
            )
        if self.columns > len(ascii_lowercase):
            raise InputError(f"game: {self._name} has more columns than there are letters; swap M and N")
        if self.k > max(self.columns, self.rows):
            raise InputError(f"game: {self.k} in a row doesn't fit on a {self.columns}×{self.rows} board")

    @classmethod
    def named(cls, name: str) -> MnkRules:
        sizes = re.fullmatch(r"mnk\s*:" + "[,x×]".join([r"\s*([0-9]{1,9})\s*"] * 3), name)
        if not sizes:
            raise InputError(f"game: write {name[:40]!r} as mnk:M,N,K, for M columns, N rows and K in a row: mnk:4,4,3")
        return cls(*map(int, sizes.groups()))

    def __reduce__(self) -> tuple[Any, ...]:
        return MnkRules, (self.columns, self.rows, self.k)  # without the derived tables

    @cached_property
    def board(self) -> Layout:
        return Layout.of((x, y) for x, y in product(range(self.columns), range(self.rows)))

    @cached_property
    def masks(self) -> Masks:
        return masks_of(self.board, self.k)

    @property
    def board_name(self) -> str | None:
        return "tic-tac-toe" if self == MnkRules() else None

    @property
    def kernels(self) -> str:
        return super().kernels + "-breaker" * self._needs_breaker

    @property
    def node_rate(self) -> float:
        return 3e5 if self._needs_breaker else 4e6

    @property
    def audit_slowdown(self) -> float:
        return 300 if self._needs_breaker else 1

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
        return self._searcher(table_mb, with_breaker=self._needs_breaker)

    def plain_searcher(self, table_mb: float | None = None) -> Searcher:
        return self._searcher(table_mb, with_breaker=False)

    def _searcher(self, table_mb: float | None, *, with_breaker: bool) -> Searcher:
        from .search.searcher import MnkSearcher

        return MnkSearcher(self.masks, self.table_mb() if table_mb is None else table_mb, with_breaker=with_breaker)

    @property
    def _needs_breaker(self) -> bool:
        """Its network is fitted for five in a row, and smaller boards are solved sooner than it is compiled."""
        return self.k == 5 and len(self.board) > 36

    @property
    def _name(self) -> str:
        return f"mnk:{self.columns!r},{self.rows!r},{self.k!r}"


MnkPosition.usual_rules = MnkRules()
