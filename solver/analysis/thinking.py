"""Finds the strongest move that there is time for: a proved one if possible, and otherwise the best guess."""

import contextlib
from typing import NamedTuple

from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import PLAYERS
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import verdict

from .book import from_sources
from .judge import Judge
from .values import MoveValues

_FIRST_LOOK_SECONDS = 0.3  # This settles most positions, and finds a quick win before time goes into holding a draw.


class Thought(NamedTuple):
    """The moves that look equally strong, and what is proved of them."""

    moves: list[str]
    is_guess: bool = False  # If so, they are not proved best.
    bounds: Bounds = UNBOUNDED  # These hold after each of the moves.
    sources: tuple[str, ...] = ()  # These books gave some of those bounds.

    @property
    def move(self) -> str:
        return self.moves[0]

    def remark(self, rules: Game) -> str:
        """Return words in brackets that say if the moves are not proved best, or else which books gave them."""
        if not self.is_guess:
            return from_sources(self.sources)
        if self.bounds == UNBOUNDED:
            return " (not proved best: it is a guess)"
        return f" (not proved best, but after it {verdict(rules, self.bounds)}){from_sources(self.sources)}"


def think(position: State, judge: Judge, pace: Pace, limit: StopToken, *, sets_traps: bool = True) -> Thought:
    """Choose moves for an unfinished position, searching for as long as the limit allows.

    Among the strongest moves, one that `sets_traps` leaves the opponent the most ways to go wrong.
    """
    values = MoveValues(position, judge)
    values.update()
    guesses = judge.guesses(position)
    refined: list[list[str]] = []  # Each stage that finishes adds its result.

    def search() -> None:
        values.narrow(round(_FIRST_LOOK_SECONDS * position.rules.node_rate))
        values.prove_a_best_move(guesses)
        refined.append(judge.strongest(position, pace=pace))
        if sets_traps:
            refined.append(judge.trickiest(position, refined[-1]))

    with contextlib.suppress(Stopped):
        limit.run(search)
    values.update()
    moves = refined[-1] if refined else values.likeliest_best(guesses)
    sources = judge.sources_of(position.play(moves[0]))
    if values.best:
        return Thought(moves, False, values.of_position, sources)
    if moves[0] not in values.leading:
        return Thought(moves, is_guess=True)
    opponent = PLAYERS[position.to_move == "first"]
    return Thought(moves, True, values.of_moves[moves[0]].ceiling_of(opponent), sources)
