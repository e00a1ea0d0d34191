"""Judges every move of a game."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Real

from mijnlieff.base.errors import expect
from mijnlieff.base.stopping import Stopped
from mijnlieff.core.players import Player, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.games import as_position
from mijnlieff.notation.positions import Moves

from .judge import Judge
from .notebook import review_html
from .oracle import Book
from .reasons import is_closed_by, reason_for


@dataclass(frozen=True)
class JudgedMove:
    """`before` and `after` are the first player's margins: None if there was no time to find them."""

    move: str
    player: Player
    before: int | None = None
    after: int | None = None
    best: tuple[str, ...] = ()  # every move that would keep the margin
    strongest: tuple[str, ...] = ()  # those of them that also hurry a win or delay a loss
    refutation: tuple[str, ...] = ()  # after a slip, perfect play to the end
    missed_win: tuple[str, ...] = ()  # the moves that would have won on the spot, if it is not one of them
    reason: str | None = None  # why a slip is one, as a sentence

    @property
    def is_slip(self) -> bool:
        return self.before != self.after

    @property
    def changes_result(self) -> bool:
        return self.before is not None and self.after is not None and winner_of(self.before) != winner_of(self.after)


@dataclass(frozen=True)
class Review:
    position: State  # after the last move
    moves: tuple[JudgedMove, ...]
    from_book: bool = False

    @property
    def decisive(self) -> int | None:
        """The index of the last move that changed who wins with perfect play, if one is known to have."""
        return max((index for index, each in enumerate(self.moves) if each.changes_result), default=None)

    def _repr_html_(self) -> str:
        return review_html(self)


def review(game: State | Moves, *, book: Book | None = None, seconds: float | None = None) -> Review:
    """Reviews the moves that led to a position. With `seconds`, it goes back from the end as far as it can in time."""
    position = as_position("game", game)
    expect("book", book, Book | None, "a book from opening_book()")
    expect("seconds", seconds, Real | None, "a number")
    judge = Judge(book)
    moves = [_unjudged(before, after) for before, after in pairwise(position.history())]

    def work(say: Say) -> None:
        say(f"0 of {len(moves)} moves are judged")
        for index, judged in judge_backwards(position, judge):
            moves[index] = judged
            say(f"{len(moves) - index} of {len(moves)} moves are judged")

    with contextlib.suppress(Stopped):
        with_status(work, math.inf if seconds is None else seconds)
    return Review(position, tuple(moves), judge.used_book)


def judge_backwards(position: State, judge: Judge, since: int = 0) -> Iterator[tuple[int, JudgedMove]]:
    """Each move with its index, the last first: those are the quickest, and leave the table to the earlier ones."""
    for index, (before, after) in reversed(list(enumerate(pairwise(position.history())))[since:]):
        became, was = judge.margin(after), judge.margin(before)
        best = judge.best_moves(before)
        strongest = tuple(judge.strongest(before, best))
        move = replace(_unjudged(before, after), before=was, after=became, best=tuple(best), strongest=strongest)
        if move.is_slip:
            refutation = _refutation(before, after, strongest, judge)
            move = replace(move, refutation=refutation, reason=reason_for(before, move.move, strongest, refutation))
        yield index, move


def _refutation(before: State, after: State, better: tuple[str, ...], judge: Judge) -> tuple[str, ...]:
    """Of the perfect replies it begins with the plainest: one that scores, or else that a better move rules out."""
    if after.to_move in (None, before.to_move):
        return judge.line(after)

    def plainness(reply: str) -> tuple[int, int]:
        square = after.rules.parts(reply)[1]
        return abs(after.play(reply).lead - after.lead), sum(is_closed_by(before, move, square) for move in better)

    reply = max(judge.strongest(after, judge.best_moves(after)), key=plainness)
    return reply, *judge.line(after.play(reply))


def _unjudged(before: State, after: State) -> JudgedMove:
    """What can be said of a move without a search."""
    assert before.to_move is not None
    ends = (child for child in map(before.play, before.legal_moves()) if child.is_over)
    wins = tuple(end.moves[-1] for end in ends if winner_of(end.lead) == before.to_move)
    return JudgedMove(after.moves[-1], before.to_move, missed_win=() if after.moves[-1] in wins else wins)
