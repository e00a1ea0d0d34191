"""The computer's choice of move, at each level."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mijnlieff.core.interface import Preference, State

from .judge import Judge, promising_moves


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

    def choose(self, position: State) -> str:
        if self.chance.random() >= self.level.exact_share:
            return self.chance.choice(promising_moves(position, self.level.plies))
        moves = self.judge.best_moves(position, self.prefer)
        self.chance.shuffle(moves)
        return self.judge.trickiest(position, moves)
