"""What a task can do with each of its positions. An engine's results are plain data."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.proof.audit import probes_of
from mijnlieff.proof.probe import probe_each

Search = Callable[[Iterable[State], Any], Iterator[Any]]  # given the task's question; it may leave the last positions


class Engine(NamedTuple):
    name: str  # shared by those that run the same kernels
    load: Callable[[Game, float | None], Search]  # given the table's size

    def kernels(self, game: Game) -> str:
        """A name for the compiled code that it needs."""
        return f"{game.kernels}-{self.name}"


class Result(NamedTuple):
    """For one position of a list. The question of such a task is what is claimed of each."""

    bounds: Bounds
    nodes: int
    games: int


def _solving(game: Game, table_mb: float | None) -> Search:
    solve = game.searcher(table_mb).solve
    return lambda positions, _: (Result(Bounds(margin, margin), *work) for margin, *work in map(solve, positions))


def _walking(game: Game, _: float | None) -> Search:
    walk = game.published_search().walker()
    return lambda positions, _: (Result(Bounds.of_value(None, winner), *work) for winner, *work in map(walk, positions))


def _checking(game: Game, table_mb: float | None) -> Search:
    searcher = game.searcher(table_mb)

    def check(position: State, claim: Bounds) -> Result:
        searcher.clear_table(position=position)
        found = UNBOUNDED
        for target, _ in probes_of(claim):
            found = found.within(Bounds.of_answer(target, searcher.probe(position, target)))
        return Result(found, searcher.nodes, searcher.games)

    return partial(map, check)


def _probing(game: Game, table_mb: float | None) -> Search:
    return partial(probe_each, game.searcher(table_mb))


SOLVING, CHECKING, PROBING = (Engine("solving", load) for load in (_solving, _checking, _probing))
WALKING = Engine("walking", _walking)
