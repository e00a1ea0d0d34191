"""A game's search. It answers one question, the probe, and every other answer is made of probes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from mijnlieff.base.stopping import StopToken
from mijnlieff.display.status import with_status

from .bounds import UNBOUNDED, Bounds
from .players import Player, Winner
from .verdicts import verdict_so_far

if TYPE_CHECKING:
    from .game import Game
    from .state import State

_INSTANT = 0.01  # seconds, by `State.effort`: such a search is not worth a thread

Pace = Literal["fast", "slow"]
Searchers = Callable[["Game"], "Searcher"]


class Solved(NamedTuple):
    """What one search found, and the work that took."""

    margin: int
    nodes: int  # positions searched
    games: int  # finished games reached


class Estimate(NamedTuple):
    """A searcher's opinion of a move, unproved. None where it has none."""

    chance: float | None = None  # that it gets the player who makes it the answer that they want
    nodes: float | None = None  # that finding out will take


class Strategy(NamedTuple):
    moves: list[str]  # the owner's, in the order that a checker meets their positions
    positions: int  # of either player


@dataclass
class Hints:
    """Compiled code that names the moves which a searcher would try first. `second/search.py` says how it is called."""

    address: int
    words: tuple[int, int]
    least_left: int
    memory: object = None  # that the words point into


class Searcher(ABC):
    """Exact searches of one game's positions, with a table of its own. A `StopToken` stops any of them."""

    @abstractmethod
    def search(self, position: State, target: int) -> bool:
        """`probe`, for the first player, where the position's own bounds don't tell."""

    def probe(self, position: State, target: int, player: Player | None = "first") -> bool:
        """Whether `player` can end at least `target` ahead. This can cost far less than the margin."""
        if player == "second":
            return not self.probe(position, 1 - target)
        answer = position.bounds.answer(target)
        return self.search(position, target) if answer is None else answer

    def probe_within(self, position: State, target: int, budget: int) -> bool | None:
        """None if it takes more nodes than that."""
        return StopToken(nodes=budget).attempt(lambda: self.probe(position, target))

    def narrow(
        self,
        position: State,
        known: Bounds = UNBOUNDED,
        budget: int | None = None,
        on_probe: Callable[[Bounds], None] = lambda _: None,
    ) -> Bounds:
        """Probes until the bounds meet, or one probe passes the budget. `on_probe` hears the bounds before each."""
        bounds, first = known.within(position.bounds), self.first_target(position)
        while bounds.margin is None:
            on_probe(bounds)
            target = bounds.next_target(first)
            answer = self.search(position, target) if budget is None else self.probe_within(position, target, budget)
            if answer is None:
                break
            bounds = bounds.within(Bounds.of_answer(target, answer))
        return bounds

    def first_target(self, position: State) -> int:
        return position.holding_target

    def margin(self, position: State) -> int:
        """Using whatever earlier searches left in the table."""
        return self.narrow(position).exact

    def solve(self, position: State) -> Solved:
        """Searches from an empty table, so that the counts depend on the position and the table's size alone."""
        if position.is_over:
            return Solved(position.lead, nodes=1, games=1)
        self.clear_table(position=position)
        return Solved(self.margin(position), self.nodes, self.games)

    def solve_moves(self, position: State) -> list[int]:
        """The margin after each legal move, in their order. It starts from an empty table, as `solve` does."""
        self.clear_table(position=position)
        margins: dict[str, int] = {}
        for child, twins in position.distinct_children():
            margins |= dict.fromkeys(twins, self.margin(child))
        return [margins[move] for move in position.legal_moves()]

    def winner(self, position: State) -> Winner:
        return "second" if self.probe(position, 1, "second") else "first" if self.probe(position, 1) else "draw"

    def moves_to_end(self, position: State, pace: Pace = "fast", known: Bounds = UNBOUNDED) -> int:
        """How long a perfect game lasts from here: the loser delays, and the winner keeps this pace."""
        raise NotImplementedError("only a game with `paces` has a length worth playing for")

    def estimates(self, position: State, target: int) -> dict[str, Estimate]:
        """The moves that `probe` would try, in its order, whatever the table holds. Found at once."""
        return dict.fromkeys(position.legal_moves(), Estimate())

    def strategy(self, position: State, player: Player, lines: int, most_positions: int) -> Strategy:
        """For a certificate that `player` can end `lines` ahead. Raises `TooLarge`."""
        raise NotImplementedError("only a game that `is_certifiable` writes out strategies")

    def hints(self) -> Hints | None:
        """For the second engine, in a game that `is_certifiable`."""
        return None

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

    def clear_table(self, *, nodes: int | None = None, position: State | None = None) -> None:  # noqa: B027
        """Given the nodes to come, or the position to solve, it may go on with a part of the table to suit."""

    def begin_task(self, nodes: int) -> None:
        """Before a proof's next probes, of about so many nodes. Its counts start again."""
        self.clear_table(nodes=nodes)


def searcher_cache() -> Searchers:
    """Keeps the searchers of the last two games that were asked about, so that each question helps the next."""
    return lru_cache(maxsize=2)(lambda rules: rules.searcher())


shared_searcher = searcher_cache()


def find_margin(position: State, known: Bounds = UNBOUNDED, searchers: Searchers = shared_searcher) -> int:
    """A long search shows its bounds so far."""
    rules, known = position.rules, known.within(position.bounds)
    if known.margin is not None:
        return known.margin
    if position.effort() < _INSTANT:
        return searchers(rules).narrow(position, known).exact
    return with_status(
        lambda say: searchers(rules).narrow(position, known, None, lambda b: say(verdict_so_far(rules, b)))
    ).exact
