"""One yes-or-no search within a budget, and what can be saved from one that outgrows it."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mijnlieff.base.stopping import Stopped
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State

Outcome = Literal["answered", "outgrown", "stopped"]
Settled = tuple[tuple[str, ...], bool]  # some further moves, and the answer after them

_SAVED_PLIES = 6
_SAVED_SHARE = 1 / 30  # of the budget: a smaller search is cheaper to repeat than to keep in pieces


class Question(NamedTuple):
    """Whether the first player's margin is at least `target`, asked of some of one player's moves in turn."""

    target: int
    budget: int  # nodes, for each; and none is begun once they have taken so many in all
    enough: bool  # the answer that suits that player, and so makes the other moves needless


class Probed(NamedTuple):
    outcome: Outcome
    answer: bool | None
    nodes: int
    games: int
    saved: tuple[Settled, ...] = ()  # what an outgrown search had proved


def probe_each(searcher: Searcher, positions: Iterable[State], question: Question) -> Iterator[Probed]:
    """The positions share a table."""
    searcher.begin_task(question.budget)
    for position in positions:
        nodes, games = searcher.nodes, searcher.games
        outcome: Outcome
        try:
            answer = searcher.probe_within(position, question.target, question.budget)
            saved = tuple(_saved(searcher, position, question)) if answer is None else ()
            outcome = "outgrown" if answer is None else "answered"
        except Stopped:
            outcome, answer, saved = "stopped", None, ()
        yield Probed(outcome, answer, searcher.nodes - nodes, searcher.games - games, saved)
        if answer in (None, question.enough) or searcher.nodes >= question.budget:
            return


def _saved(searcher: Searcher, position: State, question: Question) -> Iterator[Settled]:
    """Goes down the line that the search was on. The table still holds the moves that it had finished with."""
    line: tuple[str, ...] = ()
    for _ in range(_SAVED_PLIES):
        unfinished = []
        for move, estimate in searcher.estimates(position, question.target).items():
            answer = searcher.probe_within(position.play(move), question.target, 1)
            if answer is None:
                unfinished.append((move, estimate.nodes))
            else:
                yield (*line, move), answer
        if not unfinished:
            return
        move, nodes = unfinished[0]
        if nodes is not None and nodes < question.budget * _SAVED_SHARE:
            return
        position, line = position.play(move), (*line, move)
