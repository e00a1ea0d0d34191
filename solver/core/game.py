"""A game's rules, as splitting, tasks, results and the commands know them.

Moves are strings in the notation. Every margin is the first player's, under perfect play.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from mijnlieff.base.errors import InputError
from mijnlieff.notation.positions import Moves

from .bounds import Bounds
from .layout import Layout
from .masks import Masks
from .players import Winner
from .searcher import Pace, Searcher
from .state import State


class Tile(NamedTuple):
    """A kind of tile, as people see it."""

    label: str  # on a board drawn in text
    letter: str  # in a diagram, where upper case is the first player's
    rule: str  # where the opponent must place next
    relation: str  # of those squares to the tile, to go before its name
    icon: str  # an SVG path, 24 units square


class Game(ABC):
    """A complete set of rules. Immutable, hashable and picklable.

    The members that aren't abstract say what else it supports.
    """

    paces: ClassVar[tuple[Pace, ...]] = ()  # that a winner can choose between, if a win ends the game at once
    margins: ClassVar[Bounds] = Bounds()  # that a game can end with
    effort_error: ClassVar[float] = 5  # how many times too high or too low `State.effort` may be
    is_certifiable: ClassVar[bool] = False  # whether `proof/check.py` and the second engine know its rules

    @property
    @abstractmethod
    def board(self) -> Layout: ...

    @abstractmethod
    def settings(self) -> dict[str, str]:
        """The rules as text: the arguments from which `make_game` rebuilds them."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def in_words(self, margin: int) -> str:
        """A margin for people, such as "the second player wins by 1 line"."""

    @abstractmethod
    def searcher(self, table_mb: float | None = None) -> Searcher:
        """A new searcher, ready to run. This is what loads numba, and compiles on a cache miss."""

    def plain_searcher(self, table_mb: float | None = None) -> Searcher:
        """For an audit, in a game that the second engine doesn't know: one without its boldest shortcuts."""
        return self.searcher(table_mb)

    @property
    def tiles(self) -> Mapping[str, Tile]:
        """The kinds of tile in play, by name; none if a move is just a square."""
        return {}

    @property
    def tile_names(self) -> Collection[str]:
        """Every word that a move may use for a tile."""
        return self.tiles

    @property
    def masks(self) -> Masks:
        """The game as sets of squares, which a census and an ablation need."""
        raise InputError(f"game: {self.settings()['game']} is not a game of making lines, which this needs")

    @property
    def board_name(self) -> str | None:
        return None

    @property
    def kernels(self) -> str:
        """A name that games share if their searchers run the same compiled code."""
        return type(self).__name__

    @property
    def node_rate(self) -> float:
        """Roughly, the nodes that one core searches in a second."""
        return 8e6

    @property
    def audit_slowdown(self) -> float:
        """Roughly, how many times as long as a search its audit takes."""
        return 2

    def advice(self) -> dict[str, str]:
        """For each setting whose value suits the others badly, what to say to someone who left it at its default."""
        return {}

    def table_mb(self) -> int:
        """The size of table that suits this game."""
        return 1

    def on_each_board(self) -> Sequence[Game]:
        """These rules on each of the boards that an atlas takes by default."""
        return [self]

    def published_search(self) -> PublishedSearch:
        """The search whose games `count` walks."""
        name = self.settings()["game"]
        raise InputError(f"game: {name} has no published search to repeat; `mijnlieff census` counts all its games")

    def parse(self, text: Moves) -> State:
        """The position after these moves, which may follow a diagram."""
        return self.start().after(text)

    def move(self, tile: str | None, square: int) -> str:
        name = self.board.names[square]
        return f"{tile}@{name}" if tile else name

    def parts(self, move: str) -> tuple[str | None, int]:
        """The tile and square of a move in standard notation."""
        tile, _, name = move.rpartition("@")
        return tile or None, self.board.by_name[name]


class Walked(NamedTuple):
    winner: Winner
    nodes: int  # positions entered one by one; the last placements are scored in bulk
    games: int
    positions: int  # the position itself, and one for each placement tried below it; a pass is not a placement


class PublishedSearch(Protocol):
    """A search that tries moves in a fixed order, stops only at a win, and remembers nothing."""

    games: int | None  # the number that was published for these rules, if any

    def moves_in_order(self, position: State) -> list[str]: ...

    def walker(self) -> Callable[[State], Walked]:
        """Walks the games below a position that has a tile on the board. This is what loads numba."""
