"""The computer's choice of move, at each level."""

import contextlib
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mijnlieff.core.interface import Preference, State
from mijnlieff.core.stopping import Stopped, within

from .judge import Judge, guessed_moves, promising_moves

THINKING_SECONDS = 3.0


class Choice(NamedTuple):
    move: str
    is_guess: bool = False  # whether it wanted a perfect move, and ran out of time


class Level(NamedTuple):
    name: str
    exact_share: float  # of its moves that are perfect
    plies: int  # how far it looks for the others


LEVELS = {
    level.name: level
    for level in (Level("beginner", 0, 1), Level("casual", 0, 2), Level("strong", 0.75, 2), Level("perfect", 1, 0))
}


@dataclass(frozen=True)
class Opponent:
    level: Level
    judge: Judge
    prefer: Preference
    chance: Random

    def choose(self, position: State) -> Choice:
        if self.chance.random() >= self.level.exact_share:
            return Choice(self.chance.choice(promising_moves(position, self.level.plies)))
        proved: list[str] = []  # each better than the last

        def think() -> None:
            proved.append(self.judge.a_best_move(position))
            moves = self.judge.best_moves(position, self.prefer)
            self.chance.shuffle(moves)
            proved.append(moves[0])
            proved.append(self.judge.trickiest(position, moves))

        with contextlib.suppress(Stopped):
            within(THINKING_SECONDS, think)
        return Choice(proved[-1]) if proved else Choice(self.chance.choice(guessed_moves(position)), is_guess=True)
