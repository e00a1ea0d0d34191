"""Mijnlieff's public classes, `Rules` and `Position`. They share a module because each makes the other."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

from mijnlieff.base.errors import InputError, expect, suggest
from mijnlieff.base.wording import counted
from mijnlieff.core.game import ManyPositions, PublishedSearch, Tile
from mijnlieff.core.layout import Layout
from mijnlieff.core.masks import Masks, hand_size
from mijnlieff.core.players import winner_of
from mijnlieff.core.searcher import Searcher
from mijnlieff.notation.positions import Moves

from .box import NAMED_LAYOUTS, boxed_layouts, shape_names, upright
from .masks import masks_of
from .position import BasePosition, BaseRules
from .reach import Reach, patterns_in, reach_text, tile_with
from .tiles import TILE_NUMBERS, TILES, Hands, hand_text, hand_to_fill, hands_text, kinds_in, parse_hands
from .walk.order import MorleysSearch
from .widths import MAX_SQUARES, width_for

_SPARE_SQUARES = 4  # If the hands leave this many squares empty, a larger hand is suggested.
_CHOICES = {"gaps": ("block", "cross"), "opening": ("outside", "anywhere")}


@dataclass(frozen=True, init=False)
class Rules(BaseRules):
    """The rules of a game of Mijnlieff, by default the standard one. Each setting is stored in canonical spelling."""

    layout: str = NAMED_LAYOUTS["square"]
    hand: str = "pusher=2,straight=2,diagonal=2,puller=2"
    gaps: str = "block"
    opening: str = "outside"
    reach: str = ""

    makes_lines: ClassVar[bool] = True
    is_certifiable: ClassVar[bool] = True

    def __init__(
        self,
        layout: str | Sequence[str] = layout,
        hand: Hands = hand,
        gaps: str = gaps,
        opening: str = opening,
        reach: Reach = reach,
    ) -> None:
        board = _read_board(layout)
        if len(board) > MAX_SQUARES:
            raise InputError(f"layout: it has {len(board)} squares, and the limit is {MAX_SQUARES}")
        hand = hands_text(parse_hands(hand))
        gaps = _read_choice("gaps", gaps)
        opening = _read_choice("opening", opening)
        reach = reach_text(reach)
        vars(self).update(layout=str(board), hand=hand, gaps=gaps, opening=opening, reach=reach)  # The class is frozen.

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, astuple(self)  # This leaves the cached tables out.

    @cached_property
    def board(self) -> Layout:
        return self.masks.board

    @cached_property
    def after_first_move(self) -> Rules:
        return self if self.opening == Rules.opening else replace(self, opening=Rules.opening)

    @property
    def patterns(self) -> list[str]:
        return patterns_in(self.reach)

    @cached_property
    def masks(self) -> Masks:
        return masks_of(
            Layout.parse(self.layout),
            parse_hands(self.hand),
            self.patterns,
            cross_gaps=self.gaps == "cross",
            opens_anywhere=self.opening == "anywhere",
        )

    @cached_property
    def tiles(self) -> Mapping[str, Tile]:
        first, second = self.masks.hands
        return {TILES[tile]: tile_with(TILES[tile], self.patterns[tile]) for tile in kinds_in(first | second)}

    @property
    def tile_names(self) -> Collection[str]:
        return TILE_NUMBERS

    @property
    def board_name(self) -> str | None:
        board = self.board
        size = f"{board.width}x{board.height}" if len(board) == board.width * board.height else None
        return shape_names().get(upright(board), size)

    @property
    def kernels(self) -> str:
        return f"mijnlieff-{width_for(len(self.board))}"

    @property
    def node_rate(self) -> float:
        return 8e6

    def advice(self) -> dict[str, str]:
        tiles = sum(map(hand_size, self.masks.hands))
        squares = len(self.board)
        if squares - tiles < _SPARE_SQUARES:
            return {}
        larger = hand_to_fill(squares)
        fills = f"{hand_text(larger)} fills {2 * hand_size(larger)}"
        return {"hand": f"the default hands fill only {tiles} of this board's {squares} squares; {fills}"}

    def settings(self) -> dict[str, str]:
        # Only `reach` can be empty. Leaving it out keeps the identity of every run that has the usual tiles.
        return {"game": "mijnlieff", **{name: value for name, value in asdict(self).items() if value}}

    def start(self) -> Position:
        return Position(self)

    def parse(self, text: Moves) -> Position:
        return self.start().after(text)

    def parse_many(self, texts: Sequence[str]) -> ManyPositions | None:
        from .arrays import PositionArray  # It loads numpy.

        return PositionArray(self, texts) if width_for(len(self.board)) == "narrow" else None

    def in_words(self, margin: int) -> str:
        if margin == 0:
            return "a draw"
        return f"the {winner_of(margin)} player wins by {counted(abs(margin), 'line')}"

    def table_mb(self) -> int:
        return 4 if width_for(len(self.board)) == "narrow" else 64  # A larger table saves few nodes, and is slower.

    def searcher(self, table_mb: float | None = None) -> Searcher[Any]:
        from .search.searcher import MarginSearcher

        return MarginSearcher(self.masks, self.table_mb() if table_mb is None else table_mb)

    def on_each_board(self) -> list[Rules]:
        return [replace(self, layout=str(each)) for each in boxed_layouts()]

    def published_search(self) -> PublishedSearch[Position]:
        return MorleysSearch(self.masks, is_standard=self == _STANDARD)


class Position(BasePosition):
    """An immutable position. `Position()` is the standard game's start; `play` returns a new one."""

    __slots__ = ()
    _rules: Rules

    def __init__(self, rules: Rules | None = None) -> None:
        rules = _STANDARD if rules is None else rules
        expect("rules", rules, Rules, "Rules")
        super().__init__(rules)

    @classmethod
    def parse(cls, text: Moves, rules: Rules | None = None) -> Self:
        """Return the position after moves such as `pusher@a1 puller@c3`. The text may start with a board diagram."""
        return cls(rules).after(text)

    @property
    def rules(self) -> Rules:
        return self._rules

    def __repr__(self) -> str:
        rules = "" if self._rules == _STANDARD else f", {self._rules!r}"
        return f"Position.parse({self.text!r}{rules})"


@lru_cache(maxsize=64)
def _unpickled(*fields: str) -> Rules:
    """Rebuild pickled rules through a cache, since parsing them for every task would be a third of a task's cost."""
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


_STANDARD = Rules()
