"""Run probes within a budget of nodes, and keep what a probe had proved if it passes its budget."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mijnlieff.base.stopping import Stopped
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State

Outcome = Literal["answered", "outgrown", "stopped"]  # A probe is "outgrown" if it passed its budget.
Settled = tuple[tuple[str, ...], bool]  # This is a sequence of further moves, and the probe's answer after them.

_SAVED_PLIES = 6
_SAVED_SHARE = 1 / 30  # A search smaller than this share of the budget is cheaper to repeat than to save in pieces.


class Question(NamedTuple):
    """Asks whether the first player's margin is at least `target`, after each of several moves by one player."""

    target: int
    budget: int  # Each probe may take this many nodes, and none starts once they have taken this many in all.
    enough: bool  # The player wants this answer, which makes the remaining probes needless.


class Probed(NamedTuple):
    """The result of one probe, and the work that it took."""

    outcome: Outcome
    answer: bool | None
    nodes: int
    games: int
    saved: tuple[Settled, ...] = ()  # A probe that passed its budget had proved these answers.


def probe_each(searcher: Searcher, positions: Iterable[State], question: Question) -> Iterator[Probed]:
    """Probe the positions in turn. Stop after the answer `question.enough`, an unfinished probe or a spent budget."""
    searcher.begin_task()
    for position in positions:
        nodes_before = searcher.nodes
        games_before = searcher.games
        outcome: Outcome = "answered"
        saved: tuple[Settled, ...] = ()
        try:
            answer = searcher.probe_within(position, question.target, question.budget)
            if answer is None:
                outcome = "outgrown"
                saved = tuple(_settled_moves(searcher, position, question))
        except Stopped:
            outcome = "stopped"
            answer = None
        yield Probed(outcome, answer, searcher.nodes - nodes_before, searcher.games - games_before, saved)
        if answer in (None, question.enough) or searcher.nodes >= question.budget:
            return


def _settled_moves(searcher: Searcher, position: State, question: Question) -> Iterator[Settled]:
    """Yield the answers that a probe left in its table when it ran out of nodes, along the moves it was searching."""
    path: tuple[str, ...] = ()
    for _ in range(_SAVED_PLIES):
        unfinished = []
        for move, estimate in searcher.estimates(position, question.target).items():
            answer = searcher.probe_within(position.play(move), question.target, 1)
            if answer is None:
                unfinished.append((move, estimate.nodes))
            else:
                yield (*path, move), answer
        if not unfinished:
            return
        move, nodes = unfinished[0]
        if nodes is not None and nodes < question.budget * _SAVED_SHARE:
            return
        position = position.play(move)
        path = (*path, move)
