"""The interface of a game's rules.

A move is a string in the game's notation. Every margin is the first player's, under perfect play.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from mijnlieff.base.errors import InputError
from mijnlieff.notation.positions import Moves

from .bounds import Bounds
from .layout import Layout
from .masks import Masks
from .minimax import MinimaxSearcher
from .players import Winner, winner_of
from .searcher import DefenceCheck, Pace, Searchable, Searcher


class Playable(Searchable, Protocol):
    """What a game needs of its positions. `State` provides it."""

    def after(self, text: Moves) -> Self: ...


_Position = TypeVar("_Position", bound=Playable)
_Walkable = TypeVar("_Walkable", contravariant=True)


class Tile(NamedTuple):
    """How one kind of tile is shown and described."""

    label: str  # A drawn board shows this text.
    letter: str  # A diagram shows this letter, in upper case for the first player.
    rule: str  # This completes "the opponent places ...".
    relation: str  # This says where the opponent's squares lie, and completes "... the tile on a1".
    icon: str  # This is an SVG path, 24 units square.
    picture: str  # These rows, from the top and between slashes, have `o` for the tile and `x` where it allows a reply.


class Game(ABC, Generic[_Position]):
    """A complete set of rules, which is immutable, hashable and picklable. The type parameter is its position class.

    A subclass overrides the members that aren't abstract to support more commands.
    """

    paces: ClassVar[tuple[Pace, ...]] = ()  # A winner can choose a pace only if a win ends the game at once.
    margins: ClassVar[Bounds] = Bounds()  # Every game ends with a margin within these.
    effort_error: ClassVar[float] = 5  # `State.effort` may be this many times too high or too low.
    makes_lines: ClassVar[bool] = False  # If so, it has `masks`.
    is_certifiable: ClassVar[bool] = False  # If so, the certificate checker and the second engine know these rules.

    @property
    @abstractmethod
    def board(self) -> Layout: ...

    @abstractmethod
    def start(self) -> _Position: ...

    def settings(self) -> dict[str, str]:
        """Return the rules as text: the arguments from which `make_game` rebuilds them."""
        game: Any = self
        names = [each.name for each in fields(game)] if is_dataclass(game) else []
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return {"game": class_name(type(self)) + (f"({values})" if values else "")}

    @property
    def is_own(self) -> bool:
        """Whether the user wrote this game, so that its name doesn't tell how it plays."""
        return type(self).__module__.partition(".")[0] != "mijnlieff"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and type(other) is type(self) and other.settings() == self.settings()

    def __hash__(self) -> int:
        return hash(type(self))

    @property
    def after_first_move(self) -> Game[_Position]:
        """The rules that hold from the second move on. Games that share them share the margins of later positions."""
        return self

    def in_words(self, margin: int) -> str:
        """Describe a margin, as in "the second player wins by 1 line"."""
        return f"the {winner_of(margin)} player wins by {abs(margin)}" if margin else "a draw"

    def searcher(self, table_mb: float | None = None) -> Searcher[_Position]:
        """Return a new searcher. For a compiled one, this call loads numba, and compiles it unless it is cached."""
        return MinimaxSearcher(self.table_mb() if table_mb is None else table_mb)

    def checked_searcher(self, check: DefenceCheck, table_mb: float | None = None) -> Searcher[_Position]:
        """Return a searcher that relies on a defence by blocking only if its proof passes the check."""
        return self.searcher(table_mb)

    @property
    def mnk(self) -> tuple[int, int, int] | None:
        """The columns, the rows and the length of a line, if this is an m,n,k game, whose draws have certificates."""
        return None

    @property
    def tiles(self) -> Mapping[str, Tile]:
        """The kinds of tile in play, by name. There are none if a move is just a square."""
        return {}

    @property
    def tile_names(self) -> Collection[str]:
        """Every word that a move may use for a tile."""
        return self.tiles

    @property
    def masks(self) -> Masks:
        """The rules as bitmasks of squares, which the commands `census` and `ablation` need."""
        raise InputError(f"game: {self.settings()['game']} is not a game of making lines, which this needs")

    @property
    def board_name(self) -> str | None:
        return None

    @property
    def kernels(self) -> str:
        """A name for the compiled code that this game's searcher runs. Games with the same name share that code."""
        return type(self).__name__

    @property
    def node_rate(self) -> float:
        """Roughly how many nodes one core searches in a second."""
        return 1e5

    @property
    def audit_slowdown(self) -> float:
        """Roughly how many times longer it takes to audit a result than to find it."""
        return 2

    def advice(self) -> dict[str, str]:
        """Return a warning, by name, for each setting that fits the others badly. It is shown only for defaults."""
        return {}

    def table_mb(self) -> int:
        """Return the default size of this game's transposition table, in megabytes."""
        return 64

    def on_each_board(self) -> Sequence[Game]:
        """Return these rules on each of the boards that the command `atlas` solves by default."""
        return [self]

    def published_search(self) -> PublishedSearch[_Position]:
        """Return the previously published search of this game, which the command `count` reproduces."""
        name = self.settings()["game"]
        raise InputError(f"game: {name} has no published search to repeat; `mijnlieff census` counts all its games")

    def parse(self, text: Moves) -> _Position:
        """Return the position that the text describes: moves, a board diagram, or a diagram and then moves."""
        return self.start().after(text)

    def parse_many(self, texts: Sequence[str]) -> ManyPositions | None:
        """Return those of these positions that the game can handle quicker together. The rest need `parse`."""
        return None

    def move(self, tile: str | None, square: int) -> str:
        """Return the standard notation for placing this tile on this square."""
        name = self.board.names[square]
        return f"{tile}@{name}" if tile else name

    def parts(self, move: str) -> tuple[str | None, int]:
        """Return the tile and the square of a move in standard notation."""
        tile, _, name = move.rpartition("@")
        return tile or None, self.board.by_name[name]


def class_name(kind: type) -> str:
    """Return `module:Class`. A script's class gets the name that it has when the script is imported."""
    module = kind.__module__
    if module == "__main__" and (file := getattr(sys.modules[module], "__file__", None)):
        module = getattr(sys.modules[module].__spec__, "name", Path(file).stem)
    return f"{module}:{kind.__name__}"


class ManyPositions(Protocol):
    """Positions that are handled together. Each member has an entry for each position, in the same order."""

    texts: list[str]  # These are in standard notation.
    efforts: list[float]

    def keys(self) -> Iterator[Hashable]:
        """Yield each position's `State.key`."""

    def solve(self, searcher: Any, *, brief: bool) -> Iterator[tuple[Any, ...]]:
        """Yield each position's diagram, mover, margin, best moves, options and nodes, as the job `label` has them."""


class Walked(NamedTuple):
    winner: Winner
    nodes: int  # These positions were entered one by one. The last placements are scored in bulk.
    games: int
    positions: int  # This counts the position itself and each placement tried below it, but no passes.


class PublishedSearch(Protocol[_Walkable]):
    """A search that tries moves in a fixed order, stops only at a win, and remembers nothing."""

    games: int | None  # This is the number of games that was published for these rules, if any.

    def moves_in_order(self, position: _Walkable) -> list[str]: ...

    def walker(self) -> Callable[[_Walkable], Walked]:
        """Return a function that runs this search from any position but the empty board. This call loads numba."""


Searchers = Callable[[Game], Searcher]


def searcher_cache() -> Searchers:
    """Return a function that gives a game's searcher. It keeps the last two, so that their tables are reused.

    It keeps none for a game of the user's own, whose code may change between calls, as in a notebook.
    """
    kept = lru_cache(maxsize=2)(lambda rules: rules.searcher())
    return lambda rules: rules.searcher() if rules.is_own else kept(rules)


shared_searcher = searcher_cache()
