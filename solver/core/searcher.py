"""The interface of a game's search.

A searcher has to answer only one question, called a probe: is the margin at least some target? Exact margins and
winners are worked out here from a series of probes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from mijnlieff.base.stopping import StopToken

from .bounds import UNBOUNDED, Bounds
from .players import Player, Winner

Pace = Literal["fast", "slow"]  # The winner plays for the shortest win or for the longest.
# This says whether a written proof shows that a defender can block every line. It takes the defender's squares, the
# empty ones, whether the defender is to move, and the proof's bytes.
DefenceCheck = Callable[[int, int, bool, Iterable[bytes]], bool]


class NoDefence(Exception):
    """Raised when a search finds no way to block every line."""


class Searchable(Protocol):
    """What a searcher needs of a position. `State` provides it, and describes each member."""

    @property
    def bounds(self) -> Bounds: ...

    @property
    def is_over(self) -> bool: ...

    @property
    def holding_target(self) -> int: ...

    def legal_moves(self) -> tuple[str, ...]: ...

    def distinct_children(self) -> Sequence[tuple[Any, list[str]]]: ...


_Position = TypeVar("_Position", bound=Searchable)


class Solved(NamedTuple):
    """The margin that one search found, and the work that it took."""

    margin: int
    nodes: int  # The search visited this many positions.
    games: int  # It reached this many finished games.


class Estimate(NamedTuple):
    """A searcher's guesses at one move's chance of success and its cost. A field is None if it has no guess."""

    chance: float | None = None  # This is the probability that the move settles the probe in the mover's favour.
    nodes: float | None = None  # Searching the move will take about this many nodes.


class Strategy(NamedTuple):
    """The moves of a certificate: one player's reply to everything that the opponent can do."""

    moves: list[str]  # They are in the order in which the checker meets their positions.
    positions: int  # The strategy covers this many positions, with either player to move.


@dataclass
class Hints:
    """A compiled function that names the moves to try first. `second/search.py` says how it is called."""

    address: int
    words: tuple[int, int]  # These are the function's first two arguments.
    least_left: int  # The function is not called with fewer placements left.
    memory: object = None  # This keeps alive the memory that `words` point into.


class Searcher(ABC, Generic[_Position]):
    """Searches one game's positions exactly, with its own transposition table. A `StopToken` stops any search."""

    @abstractmethod
    def search(self, position: _Position, target: int) -> bool:
        """Return whether the first player's margin is at least `target`. Callers have tried `position.bounds` first."""

    def probe(self, position: _Position, target: int, player: Player | None = "first") -> bool:
        """Return whether `player` can end at least `target` ahead. This can cost far less than the exact margin."""
        if player == "second":
            return not self.probe(position, 1 - target)
        answer = position.bounds.answer(target)
        return self.search(position, target) if answer is None else answer

    def probe_within(self, position: _Position, target: int, budget: int) -> bool | None:
        """Return whether the margin is at least `target`, or None if that takes more than `budget` nodes."""
        return StopToken(nodes=budget).attempt(lambda: self.probe(position, target))

    def narrow(
        self,
        position: _Position,
        known: Bounds = UNBOUNDED,
        budget: int | None = None,
        on_probe: Callable[[Bounds], None] = lambda _: None,
    ) -> Bounds:
        """Tighten the known bounds by probing, until they meet or one probe takes more than `budget` nodes.

        `on_probe` is called before each probe, with the bounds so far.
        """
        bounds = known.within(position.bounds)
        likeliest = self.first_target(position)
        while bounds.margin is None:
            on_probe(bounds)
            target = bounds.next_target(likeliest)
            answer = self.search(position, target) if budget is None else self.probe_within(position, target, budget)
            if answer is None:
                break
            bounds = bounds.within(Bounds.of_answer(target, answer))
        return bounds

    def first_target(self, position: _Position) -> int:
        """Return the target to probe first. The nearer it is to the margin, the fewer probes are needed."""
        return position.holding_target

    def margin(self, position: _Position) -> int:
        """Return the exact margin, reusing whatever earlier searches left in the table."""
        return self.narrow(position).exact

    def solve(self, position: _Position) -> Solved:
        """Find the margin from an empty table, so that the counts depend only on the position and the table's size."""
        if position.is_over:
            return Solved(position.bounds.exact, nodes=1, games=1)
        self.clear_table(position=position)
        return Solved(self.margin(position), self.nodes, self.games)

    def solve_moves(self, position: _Position) -> list[int]:
        """Return the margin after each legal move, in their order. The search starts from an empty table."""
        self.clear_table(position=position)
        margins: dict[str, int] = {}
        for child, twins in position.distinct_children():
            margins |= dict.fromkeys(twins, self.margin(child))
        return [margins[move] for move in position.legal_moves()]

    def winner(self, position: _Position) -> Winner:
        return "second" if self.probe(position, 1, "second") else "first" if self.probe(position, 1) else "draw"

    def moves_to_end(self, position: _Position, pace: Pace = "fast", known: Bounds = UNBOUNDED) -> int:
        """Return how many more moves a perfect game lasts, if the loser delays and the winner plays at this pace."""
        raise NotImplementedError("only a game with `paces` has a length worth playing for")

    def quickest_wins(self, position: _Position) -> list[str]:
        """Return the moves that win soonest, in a position that the player to move is known to win."""
        raise NotImplementedError("only a game with `paces` has a length worth playing for")

    def estimates(self, position: _Position, target: int) -> dict[str, Estimate]:
        """Return the moves that a probe of `target` would try, in order, each with its guessed chance and cost."""
        return dict.fromkeys(position.legal_moves(), Estimate())

    def strategy(self, position: _Position, player: Player, lines: int, most_positions: int) -> Strategy:
        """Return moves with which `player` ends at least `lines` ahead. Raise `TooLarge` past `most_positions`."""
        raise NotImplementedError("only a game that `is_certifiable` writes out strategies")

    def defence(self, position: _Position) -> Iterator[tuple[bytes, int]]:
        """Yield a proof that every line of the player to move can be blocked, or raise `NoDefence`.

        It comes in pieces, each with the number of positions so far.
        """
        raise NotImplementedError("only a game with `mnk` sizes writes out defences")

    def hints(self) -> Hints | None:
        """Return this searcher's move ordering, to speed up the independent checking engine, or None if it has none."""
        return None

    def sensible_moves(self, position: _Position) -> Sequence[str]:
        """Return the legal moves, less any that a glance shows to be worse than another."""
        return position.legal_moves()

    def guess(self, position: _Position) -> str | None:
        """Return a move that looks good, without searching, or None if this searcher can't guess."""
        return None

    @property
    def nodes(self) -> int:
        """The number of positions searched since the table was emptied. A searcher that doesn't count gives 0."""
        return 0

    @property
    def games(self) -> int:
        """The number of finished games reached since the table was emptied. A searcher that doesn't count gives 0."""
        return 0

    def clear_table(self, *, nodes: int | None = None, position: _Position | None = None) -> None:
        """Empty the table and reset the counts.

        The expected `nodes` of the next search, or its `position`, let a searcher use just a part of its table.
        """

    def begin_task(self) -> None:
        """Reset the counts before a proof's next task. A searcher may keep its table, since tasks share positions."""
        self.clear_table()
