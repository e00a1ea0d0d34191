"""A set of Mijnlieff rules."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, ClassVar

from mijnlieff.base.errors import InputError, expect, suggest
from mijnlieff.base.wording import counted
from mijnlieff.core.game import Game, PublishedSearch, Tile
from mijnlieff.core.layout import Layout
from mijnlieff.core.masks import Masks, hand_size, held
from mijnlieff.core.players import winner_of
from mijnlieff.core.searcher import Searcher
from mijnlieff.notation.positions import Moves

from .box import NAMED_LAYOUTS, boxed_layouts, shape_names, upright
from .masks import masks_of
from .position import Position
from .tiles import LOOKS, TILE_NUMBERS, TILES, Hands, hand_text, hand_to_fill, hands_text, parse_hands
from .walk.order import MorleysSearch
from .widths import MAX_SQUARES, width_for

_SPARE_SQUARES = 4  # with so many that no tile is left for, it is another kind of game
_CHOICES = {"gaps": ("block", "cross"), "opening": ("outside", "anywhere")}


@dataclass(frozen=True, init=False)
class Rules(Game):
    """Mijnlieff on one board, with two hands. The defaults are the standard game; the fields hold tidied text."""

    layout: str = NAMED_LAYOUTS["square"]
    hand: str = "pusher=2,straight=2,diagonal=2,puller=2"
    gaps: str = "block"
    opening: str = "outside"

    is_certifiable: ClassVar[bool] = True

    def __init__(
        self, layout: str | Sequence[str] = layout, hand: Hands = hand, gaps: str = gaps, opening: str = opening
    ) -> None:
        board = _read_board(layout)
        if len(board) > MAX_SQUARES:
            raise InputError(f"layout: it has {len(board)} squares, and the limit is {MAX_SQUARES}")
        tidied = {"layout": str(board), "hand": hands_text(parse_hands(hand))}
        vars(self).update(tidied, gaps=_read_choice("gaps", gaps), opening=_read_choice("opening", opening))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.layout, self.hand, self.gaps, self.opening)  # without the derived tables

    @cached_property
    def board(self) -> Layout:
        return Layout.parse(self.layout)

    @cached_property
    def masks(self) -> Masks:
        return masks_of(
            self.board,
            parse_hands(self.hand),
            cross_gaps=self.gaps == "cross",
            opens_anywhere=self.opening == "anywhere",
        )

    @cached_property
    def tiles(self) -> Mapping[str, Tile]:
        first, second = self.masks.hands
        return {name: LOOKS[name] for tile, name in enumerate(TILES) if held(first | second, tile)}

    @property
    def tile_names(self) -> Collection[str]:
        return TILE_NUMBERS

    @cached_property
    def placements(self) -> dict[str, tuple[int, int]]:
        """Each move in standard notation, with its tile and square."""
        squares = range(len(self.board))
        return {self.move(name, square): (tile, square) for square in squares for tile, name in enumerate(TILES)}

    @cached_property
    def moves_with(self) -> Callable[[int], list[list[str]]]:
        """Given a hand, the moves on each square."""

        def moves(hand: int) -> list[list[str]]:
            names = [name for tile, name in enumerate(TILES) if held(hand, tile)]
            return [[self.move(name, square) for name in names] for square in range(len(self.board))]

        return cache(moves)

    @property
    def board_name(self) -> str | None:
        board = self.board
        size = f"{board.width}x{board.height}" if len(board) == board.width * board.height else None
        return shape_names().get(upright(board), size)

    @property
    def kernels(self) -> str:
        return f"mijnlieff-{width_for(len(self.board))}"

    def advice(self) -> dict[str, str]:
        tiles, squares = sum(map(hand_size, self.masks.hands)), len(self.board)
        if squares - tiles < _SPARE_SQUARES:
            return {}
        larger = hand_to_fill(squares)
        fills = f"--hand {hand_text(larger)} fills {2 * hand_size(larger)}"
        return {"hand": f"the default hands fill only {tiles} of this board's {squares} squares; {fills}"}

    def settings(self) -> dict[str, str]:
        return {"game": "mijnlieff", **asdict(self)}

    def start(self) -> Position:
        return Position(self)

    def parse(self, text: Moves) -> Position:
        return self.start().after(text)

    def in_words(self, margin: int) -> str:
        if margin == 0:
            return "a draw"
        return f"the {winner_of(margin)} player wins by {counted(abs(margin), 'line')}"

    def table_mb(self) -> int:
        return 4 if width_for(len(self.board)) == "narrow" else 64  # a larger one saves few nodes, and misses the cache

    def searcher(self, table_mb: float | None = None) -> Searcher:
        from .search.searcher import MarginSearcher

        return MarginSearcher(self.masks, self.table_mb() if table_mb is None else table_mb)

    def on_each_board(self) -> list[Rules]:
        return [replace(self, layout=str(each)) for each in boxed_layouts()]

    def published_search(self) -> PublishedSearch:
        return MorleysSearch(self.masks, is_standard=self == Rules())


@lru_cache(maxsize=64)
def _unpickled(*fields: str) -> Rules:
    """Every task carries its rules, and reading them again would be a third of what Ray's driver spends on it."""
    return Rules(*fields)


def _read_board(layout: str | Sequence[str]) -> Layout:
    if isinstance(layout, list | tuple) and all(isinstance(row, str) for row in layout):
        layout = "\n".join(layout)
    expect("layout", layout, str, "text, or a list of rows")
    return Layout.parse(str(layout), NAMED_LAYOUTS)


def _read_choice(name: str, written: str) -> str:
    expect(name, written, str, " or ".join(map(repr, _CHOICES[name])))
    choice = written.strip().lower()
    if choice not in _CHOICES[name]:
        raise InputError(f"{name}: {choice!r} is not a rule; {suggest(choice, _CHOICES[name])}")
    return choice


Position.usual_rules = Rules()
