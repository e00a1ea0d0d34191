"""The narrow interface of a game: all that splitting, tasks, results and the commands know of one.

Moves are strings in the notation. Every margin is the first player's, under perfect play.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import accumulate
from typing import ClassVar, Literal, NamedTuple, Protocol, Self, cast

from .bounds import Bounds
from .diagram import Diagram
from .drawing import board_svg, board_text
from .errors import IllegalMove, InputError
from .heartbeat import with_heartbeat
from .layout import Layout
from .masks import Masks
from .notation import Moves, read_position
from .players import Player, Winner, sign_of
from .sharing import shared_searcher

INSTANT = 0.01  # seconds, by `State.effort`: such a search is not worth a thread

Preference = Literal["fast", "slow"]


class Tile(NamedTuple):
    """A kind of tile, as people see it."""

    label: str  # on a board drawn in text
    letter: str  # in a diagram, where upper case is the first player's
    rule: str  # where the opponent must place next
    icon: str  # an SVG path, 24 units square


class Twins(NamedTuple):
    """Moves that are the same up to symmetry, and the position after the first of them."""

    child: State
    moves: list[str]


class Walked(NamedTuple):
    winner: Winner
    nodes: int  # positions entered one by one; the last placements are scored in bulk
    games: int


class Solved(NamedTuple):
    """What one search found, and the work that took."""

    margin: int
    nodes: int  # positions searched
    games: int  # finished games reached


class Prospect(NamedTuple):
    """A searcher's opinion of a move, unproved. None where it has none."""

    chance: float | None = None  # that it gets the player who makes it the answer that they want
    nodes: float | None = None  # that finding out will take


class Strategy(NamedTuple):
    moves: list[str]  # the owner's, in the order that a checker meets their positions
    positions: int  # of either player


class Game(ABC):
    """A complete set of rules. Immutable, hashable and picklable.

    The members that aren't abstract say what else it supports.
    """

    is_race: ClassVar[bool] = False  # whether a win ends the game at once, so that its length matters
    margins: ClassVar[Bounds] = Bounds()  # that a game can end with
    is_certifiable: ClassVar[bool] = False  # whether `proof/check.py` knows its rules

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


class State(ABC):
    """An immutable position: a set-up, by default the empty board, and the moves since. Forced passes are made."""

    __slots__ = ("_lead", "_moves")
    _lead: int
    _moves: tuple[str, ...]

    @property
    @abstractmethod
    def rules(self) -> Game: ...

    @property
    def moves(self) -> tuple[str, ...]:
        """The placements since the set-up, in standard notation."""
        return self._moves

    @property
    def setup(self) -> Diagram | None:
        """None for the empty board."""
        return None

    @property
    def text(self) -> str:
        """What `Game.parse` takes to give this position."""
        return " ".join([str(self.setup), *self._moves] if self.setup else self._moves)

    @property
    def ply(self) -> int:
        """The tiles on the board."""
        return sum(squares.bit_count() for squares in self.owners)

    @property
    def picture(self) -> Diagram:
        """What stands on each square."""
        rules, (firsts, _) = self.rules, self.owners
        letters = list(self.setup.letters if self.setup else "." * len(rules.board))
        last = self.setup.last if self.setup else None
        for tile, square in map(rules.parts, self._moves):
            if tile:
                last, letter = square, rules.tiles[tile].letter
                letters[square] = letter if firsts >> square & 1 else letter.lower()
            else:
                letters[square] = "X" if firsts >> square & 1 else "O"
        return Diagram(rules.board, tuple(letters), last)

    @property
    def diagram(self) -> str:
        """This position as a set-up."""
        return str(self.picture)

    def history(self) -> list[Self]:
        """The set-up, and the position after each move."""
        start = self.rules.parse(str(self.setup or ""))
        return list(accumulate(self._moves, lambda position, move: position.play(move), initial=cast(Self, start)))

    def set_up(self, rows: str, last: str | None) -> Self:
        """The position that a diagram shows, under this one's rules."""
        raise InputError("diagram: this game has none; give its moves")

    @property
    @abstractmethod
    def to_move(self) -> Player | None:
        """Who places next; None when the game is over."""

    @property
    def lead(self) -> int:
        """The margin if the game ended here."""
        return self._lead

    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Equal for positions that are the same up to symmetry, and so have the same margin."""

    @property
    @abstractmethod
    def owners(self) -> tuple[int, int]:
        """The sets of squares that the first and the second player hold."""

    @abstractmethod
    def legal_moves(self) -> tuple[str, ...]: ...

    @abstractmethod
    def play(self, move: str) -> Self:
        """The position after one move, written in any accepted way. Raises `IllegalMove`."""

    @abstractmethod
    def effort(self) -> float:
        """A rough guess at the seconds that solving this takes on one core: for scheduling and warnings."""

    @property
    def passed(self) -> Player | None:
        """Who had to pass after the last move, if anyone."""
        return None

    @property
    def hands(self) -> tuple[dict[str, int], dict[str, int]]:
        """How many tiles of each kind the first and the second player still hold, in a game that has tiles."""
        return {}, {}

    def notes(self) -> list[str]:
        """Lines that go under the board, such as the hands and the score."""
        return []

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    def after(self, text: Moves) -> Self:
        """The position after several moves. Forced passes may be written or left out."""
        rows, last, moves, _ = read_position(text, self.rules.tile_names)
        if rows and self.ply:
            raise InputError("diagram: it goes before any moves")
        position = self.set_up(rows, last) if rows else self
        may_pass = position.passed is not None
        for word in moves:
            if word != "pass":
                if position.is_over:
                    raise position.refusal(word, "the game is over; if a second one starts here, give one at a time")
                position = position.play(word)
                may_pass = position.passed is not None
            elif may_pass:
                may_pass = False
            else:
                raise position.refusal(word, "a player passes only when no square is legal")
        return position

    def distinct_children(self) -> list[Twins]:
        """The legal moves, in sets of symmetric twins."""
        found: dict[Hashable, Twins] = {}
        for move in self.legal_moves():
            child = self.play(move)
            found.setdefault(child.key, Twins(child, [])).moves.append(move)
        return list(found.values())

    def refusal(self, move: str, reason: str) -> IllegalMove:
        """The error for a move that can't be played here."""
        legal = [self.rules.parts(each) for each in self.legal_moves()]
        squares = " ".join(dict.fromkeys(self.rules.board.names[square] for _, square in legal))
        tiles = " or ".join(dict.fromkeys(tile for tile, _ in legal if tile))
        options = f" The {self.to_move} player may place {f'a {tiles} ' if tiles else ''}on {squares}." if legal else ""
        shown = move if len(move) <= 40 else move[:40] + "..."
        return IllegalMove(f"move {len(self.moves) + 1}, {shown!r}, is illegal: {reason}.{options}")

    def margin(self) -> int:
        """The first player's margin under perfect play from here, by search."""
        if self.is_over:
            return self.lead
        if self.effort() < INSTANT:
            return shared_searcher(self.rules).margin(self)
        return with_heartbeat(lambda: shared_searcher(self.rules).margin(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and (self.rules, self.text) == (other.rules, other.text)

    def __hash__(self) -> int:
        return hash((self.rules, self.text))

    def __str__(self) -> str:
        return board_text(self)

    def _repr_svg_(self) -> str:
        return board_svg(self)


class Searcher(ABC):
    """Exact searches of one game's positions, with a table of its own."""

    proved: tuple[Game, Bounds] | None = None  # by the latest search for a margin, so far

    @abstractmethod
    def solve(self, position: State) -> Solved:
        """Searches from an empty table, so that the counts depend on the position and the table's size alone."""

    @abstractmethod
    def margin(self, position: State) -> int:
        """The exact margin, using whatever earlier searches left in the table."""

    def moves_to_end(self, position: State, prefer: Preference = "fast") -> int:
        """In a race, how long a perfect game lasts from here: the loser delays, and the winner does as it prefers."""
        raise NotImplementedError("only a race has a length worth playing for")

    def secures(self, position: State, player: Player, lines: int) -> bool:
        """Whether `player` can end at least `lines` ahead. This can cost far less than the margin."""
        return sign_of(player) * self.margin(position) >= lines

    def reaches(self, position: State, target: int, budget: int) -> bool | None:
        """Whether the first player's margin is at least `target`. It may give up, with None, after `budget` nodes."""
        return self.secures(position, "first", target)

    def prospects(self, position: State, target: int) -> dict[str, Prospect]:
        """The moves that `reaches` would try, in its order, whatever the table holds. Found at once."""
        return dict.fromkeys(position.legal_moves(), Prospect())

    def strategy(self, position: State, player: Player, lines: int, most_positions: int) -> Strategy:
        """For a certificate that `player` can end `lines` ahead. Raises `TooLarge`."""
        raise NotImplementedError("only a game that `is_certifiable` writes out strategies")

    def keeps(self, child: State, mover: Player, margin: int) -> bool:
        """Whether `mover`, whose position is worth `margin`, keeps that by moving to `child`."""
        return self.secures(child, mover, sign_of(mover) * margin)

    def winner(self, position: State) -> Winner:
        if self.secures(position, "second", 1):
            return "second"
        return "first" if self.secures(position, "first", 1) else "draw"

    def guess(self, position: State) -> str | None:
        """A move that looks good, found at once and not proved; None if it has no opinion."""
        return None

    @property
    def nodes(self) -> int:
        """The positions searched since the table was emptied, if they are counted."""
        return 0

    @property
    def games(self) -> int:
        """Likewise the finished games reached."""
        return 0

    def forget(self, nodes: int | None = None) -> None:  # noqa: B027
        """Empties the table, if there is one. Given the nodes to come, it may go on with a part that suits them."""


class PublishedSearch(Protocol):
    """A search that tries moves in a fixed order, stops only at a win, and remembers nothing."""

    games: int | None  # the number that was published for these rules, if any

    def moves_in_order(self, position: State) -> list[str]: ...

    def walker(self) -> Callable[[State], Walked]:
        """Walks the games below a position that has a tile on the board. This is what loads numba."""
