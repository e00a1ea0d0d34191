"""The computer's choice of move, at each level."""

import contextlib
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mijnlieff.core.errors import InputError, expect, suggest
from mijnlieff.core.game import Game
from mijnlieff.core.notation import Moves
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State
from mijnlieff.core.stopping import Stopped, StopToken
from mijnlieff.games import as_position

from .judge import Judge, promising_moves
from .oracle import Book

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
    pace: Pace
    chance: Random

    def choose(self, position: State) -> Choice:
        if self.chance.random() >= self.level.exact_share:
            return Choice(self.chance.choice(promising_moves(position, self.level.plies)))
        proved: list[str] = []  # each better than the last

        def think() -> None:
            proved.append(self.judge.a_best_move(position))
            moves = self.judge.strongest(position, self.judge.best_moves(position), self.pace)
            self.chance.shuffle(moves)
            proved.append(moves[0])
            proved.append(self.judge.trickiest(position, moves))

        with contextlib.suppress(Stopped):
            StopToken(seconds=THINKING_SECONDS).run(think)
        return Choice(proved[-1]) if proved else Choice(self.chance.choice(self.judge.guessed_moves(position)), True)


def choose_move(
    position: State | Game | Moves,
    level: str = "perfect",
    *,
    prefer: Pace | None = None,
    seed: int | None = None,
    book: Book | None = None,
) -> Choice:
    """The computer's move at this level, and whether it had to guess."""
    position = as_position("position", position)
    return opponent_for(position, level, prefer, seed, Judge(book)).choose(position)


def opponent_for(position: State, level: str, prefer: Pace | None, seed: int | None, judge: Judge) -> Opponent:
    expect("level", level, str, "a level's name")
    if level not in LEVELS:
        raise InputError(f"level: {level[:40]!r} is unknown; {suggest(level, LEVELS)}")
    if prefer and prefer not in position.rules.paces:
        raise InputError("--prefer is for games that a line ends at once, such as tictactoe, and is fast or slow")
    if prefer and not LEVELS[level].exact_share:
        raise InputError(f"--prefer needs a level that sees the end of the game, and {level} does not")
    if position.is_over:
        raise InputError(f"that game is already over: {position.rules.in_words(position.lead)}")
    return Opponent(LEVELS[level], judge, prefer or "fast", Random(seed))
