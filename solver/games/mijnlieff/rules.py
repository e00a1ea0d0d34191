"""A set of Mijnlieff rules, and the masks that follow from it."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mijnlieff.core.errors import InputError, suggest
from mijnlieff.core.interface import Game, Searcher, winner_of
from mijnlieff.core.layout import DIAGONALS, ORTHOGONALS, Layout, mask_of
from mijnlieff.core.wording import counted

from .tiles import TILES, hand_text, held, parse_hand

if TYPE_CHECKING:
    from .position import Position

MAX_SQUARES = 16  # the kernels' width, from which their masks, tables and lanes are sized; see docs/method.md
LINE = 3  # a run of n scores n − 2, which is the number of lines of three in it


@dataclass(frozen=True)
class Rules(Game):
    """Mijnlieff on one board with one hand. The defaults are the standard game; the fields hold tidied text."""

    layout: str = "xxxx/xxxx/xxxx/xxxx"
    hand: str = "pusher=2,straight=2,diagonal=2,puller=2"
    gaps: str = "block"
    opening: str = "outside"

    def __post_init__(self) -> None:
        if len(self.board) > MAX_SQUARES:
            raise InputError(f"layout: it has {len(self.board)} squares, and the limit is {MAX_SQUARES}")
        object.__setattr__(self, "layout", str(self.board))
        object.__setattr__(self, "hand", hand_text(self._full_hand))
        for name, choices in (("gaps", ("block", "cross")), ("opening", ("outside", "anywhere"))):
            choice = getattr(self, name).strip().lower()
            if choice not in choices:
                raise InputError(f"{name}: {choice!r} is not a rule; {suggest(choice, choices)}")
            object.__setattr__(self, name, choice)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.layout, self.hand, self.gaps, self.opening)  # without the derived tables

    @cached_property
    def board(self) -> Layout:
        return Layout.parse(self.layout)

    @cached_property
    def tiles(self) -> tuple[str, ...]:
        return tuple(name for tile, name in enumerate(TILES) if held(self._full_hand, tile))

    def settings(self) -> dict[str, str]:
        return {"game": "mijnlieff", **asdict(self)}

    def start(self) -> Position:
        from .position import Position

        return Position(self)

    def parse(self, text: str) -> Position:
        return self.start().after(text)

    def in_words(self, margin: int) -> str:
        if margin == 0:
            return "a draw"
        return f"the {winner_of(margin)} player wins by {counted(abs(margin), 'line')}"

    def table_mb(self) -> int:
        return 4  # a larger one saves few nodes, and misses the cache

    def searcher(self, table_mb: float | None = None) -> Searcher:
        from .search.searcher import MarginSearcher

        return MarginSearcher(self, self.table_mb() if table_mb is None else table_mb)

    @cached_property
    def _full_hand(self) -> int:
        return parse_hand(self.hand)

    @cached_property
    def _lines(self) -> tuple[int, ...]:
        return self.board.lines(LINE)

    @cached_property
    def _lines_through(self) -> tuple[tuple[int, ...], ...]:
        return self.board.through_each_square(self._lines)

    @cached_property
    def _first_squares(self) -> int:
        if self.opening == "anywhere":
            return self.board.everywhere
        squares = range(len(self.board))
        return mask_of(each for each in squares if self.board.neighbours(each, ORTHOGONALS).bit_count() < 4)

    @cached_property
    def _reach(self) -> tuple[tuple[int, ...], ...]:
        """`_reach[tile][square]`: where that placement lets the opponent go, empty or not."""
        board, cross = self.board, self.gaps == "cross"
        squares = range(len(board))
        return (
            tuple(board.everywhere & ~board.neighbours(each) & ~(1 << each) for each in squares),
            tuple(board.rays(each, ORTHOGONALS, cross_gaps=cross) for each in squares),
            tuple(board.rays(each, DIAGONALS, cross_gaps=cross) for each in squares),
            tuple(board.neighbours(each) for each in squares),
        )

    @cached_property
    def _placements(self) -> dict[str, tuple[int, int]]:
        """Each move in standard notation, with its tile and square."""
        squares = range(len(self.board))
        return {self.move(name, square): (tile, square) for square in squares for tile, name in enumerate(TILES)}
