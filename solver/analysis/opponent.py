"""Chooses the computer's move, at each level of play."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from mijnlieff.base.errors import InputError, expect, suggest
from mijnlieff.base.stopping import StopToken
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State
from mijnlieff.games import as_position
from mijnlieff.notation.positions import Moves

from .book import Book
from .judge import Judge, promising_moves
from .thinking import Thought, think

THINKING_SECONDS = 3.0


class Choice(NamedTuple):
    move: str
    is_guess: bool = False  # If so, time ran out before the move was proved best.


@dataclass(frozen=True)
class Level:
    """A computer player of one strength. Calling it with a position returns a move."""

    name: str
    exact_share: float  # It plays perfectly on this share of its turns.
    plies: int  # It looks this many moves ahead on its other turns.

    def __call__(self, position: State | Game | Moves) -> str:
        return choose_move(position, self.name).move

    def shallow_move(self, position: State, chance: Random) -> str | None:
        """Return a move chosen by a short look-ahead, or None if chance makes this a turn to play perfectly."""
        is_perfect = chance.random() < self.exact_share
        return None if is_perfect else chance.choice(promising_moves(position, self.plies))


_WEAKEST_FIRST = ("random", 0, 0), ("beginner", 0, 1), ("casual", 0, 2), ("strong", 0.75, 2), ("perfect", 1, 0)
LEVELS: Mapping[str, Level] = MappingProxyType({each[0]: Level(*each) for each in _WEAKEST_FIRST})


@dataclass(frozen=True)
class Opponent:
    level: Level
    judge: Judge
    pace: Pace
    chance: Random

    def choose(self, position: State, seconds: float | None = None) -> Thought:
        """Return the one move to play, with what is proved of it. It searches for at most so many seconds."""
        if move := self.level.shallow_move(position, self.chance):
            return Thought([move])
        thought = think(position, self.judge, self.pace, StopToken(seconds=seconds or THINKING_SECONDS))
        return thought._replace(moves=[self.chance.choice(thought.moves)])


def choose_move(
    position: State | Game | Moves,
    level: str = "perfect",
    *,
    prefer: Pace | None = None,
    seed: int | None = None,
    book: Book | None = None,
) -> Choice:
    """Return the computer's move at this level, and whether it had to guess."""
    position = as_position("position", position)
    expect("book", book, Book | None, "a book from opening_book()")
    thought = opponent_for(position, level, prefer, seed, Judge(book)).choose(position)
    return Choice(thought.move, thought.is_guess)


def level_named(argument: str, name: str) -> Level:
    """Return the level with this name. An error names the `argument` that gave it."""
    expect(argument, name, str, "a level's name")
    if (level := LEVELS.get(name.strip().lower())) is None:
        raise InputError(f"{argument}: {name[:40]!r} is unknown; {suggest(name, LEVELS)}")
    return level


def opponent_for(position: State, name: str, prefer: Pace | None, seed: int | None, judge: Judge) -> Opponent:
    """Return a computer player of the level `name`. Raise `InputError` if the game is over or `prefer` can't apply."""
    level = level_named("level", name)
    if prefer and prefer not in position.rules.paces:
        raise InputError("prefer: it is fast or slow, and only for games that a line ends at once, such as tictactoe")
    if prefer and not level.exact_share:
        raise InputError(f"prefer: it needs a level that sees the end of the game, and {name} does not")
    if position.is_over:
        raise InputError(f"that game is already over: {position.rules.in_words(position.lead)}")
    return Opponent(level, judge, prefer or "fast", Random(seed))
