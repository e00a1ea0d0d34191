"""What a task can do with each of its positions. An engine's results are plain data."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from mijnlieff.analysis.labels import Label, label_with_repeats
from mijnlieff.analysis.match import Arena
from mijnlieff.base.stopping import StopToken, raise_if_stopped
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State
from mijnlieff.jit.cache import compiling_once
from mijnlieff.proof.probe import probe_each
from mijnlieff.proof.referee import Referee

from .players import MatchPlayer, play_games

Search = Callable[[Iterable[State], Any], Iterator[Any]]  # given the task's question; it may leave the last positions


class Engine(NamedTuple):
    name: str  # shared by those that run the same kernels
    load: Callable[[Game, float | None], Search]  # given the table's size

    def kernels(self, game: Game) -> str:
        """A name for the compiled code that it needs."""
        return f"{game.kernels}-{self.name}"


class Result(NamedTuple):
    """For one position of a list."""

    bounds: Bounds
    nodes: int
    games: int


def _solving(game: Game, table_mb: float | None) -> Search:
    solve = game.searcher(table_mb).solve
    return lambda positions, _: (Result(Bounds(margin, margin), *work) for margin, *work in map(solve, positions))


def _walking(game: Game, _: float | None) -> Search:
    walk = game.published_search().walker()
    return lambda positions, _: (
        Result(Bounds.of_value(None, each.winner), each.nodes, each.games) for each in map(walk, positions)
    )


class Checks(NamedTuple):
    """The question of an audit's task. The referee reads the moves for itself."""

    probes: list[tuple[str, int]]  # the moves, and the target
    seconds: float  # for each


def _auditing(game: Game, table_mb: float | None) -> Search:
    prober = Referee(game).prober(table_mb)
    return lambda _, checks: (prober.within(moves, target, checks.seconds) for moves, target in checks.probes)


def _probing(game: Game, table_mb: float | None) -> Search:
    return partial(probe_each, game.searcher(table_mb))


def estimator_of(game: Game) -> Searcher:
    """For a plan, which asks only for its estimates."""

    def load() -> Searcher:
        with compiling_once(PROBING.kernels(game)):
            return game.searcher(0)

    return StopToken().run(load)


class Labelling(NamedTuple):
    repeats: list[list[str]]  # for each position
    brief: bool


def _labelling(game: Game, table_mb: float | None) -> Search:
    searcher, last = game.searcher(table_mb), game.start()
    while not (child := last.play(last.legal_moves()[0])).is_over:
        last = child
    searcher.solve_moves(last)  # which has a kernel of its own, to be compiled while the other workers wait

    def label(positions: Iterable[State], question: Labelling) -> Iterator[list[Label]]:
        for position, repeats in zip(positions, question.repeats, strict=True):
            raise_if_stopped()
            yield label_with_repeats(searcher, position, repeats, brief=question.brief)

    return label


class Pairing(NamedTuple):
    first: MatchPlayer
    second: MatchPlayer
    seeds: list[str]  # for each game


def _playing(game: Game, table_mb: float | None) -> Search:
    arena = Arena(game, table_mb)

    def play(openings: Iterable[State], pairing: Pairing) -> Iterator[object]:
        return play_games(arena, pairing.first, pairing.second, zip(openings, pairing.seeds, strict=True))

    return play


LABELLING, PLAYING = Engine("labelling", _labelling), Engine("solving", _playing)
SOLVING, PROBING = Engine("solving", _solving), Engine("solving", _probing)
WALKING, AUDITING = Engine("walking", _walking), Engine("auditing", _auditing)
