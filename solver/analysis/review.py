"""Judges every move of a game."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Real

from mijnlieff.base.errors import expect
from mijnlieff.base.stopping import Stopped
from mijnlieff.base.wording import counted, signed
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.drawing import board_with_table
from mijnlieff.display.status import Say, with_status
from mijnlieff.games import as_position
from mijnlieff.notation.positions import Moves

from .book import Book, from_sources
from .judge import Judge
from .phrases import line_of_play, moves_in_words, wins_at_once
from .reasons import allows_reply_on, reason_for, refutation_in_words


@dataclass(frozen=True)
class JudgedMove:
    """One move of a reviewed game. `before` and `after` are the first player's margins, or None if time ran out."""

    move: str
    player: Player
    before: int | None = None
    after: int | None = None
    best: tuple[str, ...] = ()  # Each of these moves would keep the margin.
    strongest: tuple[str, ...] = ()  # These best moves also win soonest or lose latest.
    refutation: tuple[str, ...] = ()  # If the move is a mistake, this is perfect play after it, to the end.
    missed_win: tuple[str, ...] = ()  # These moves would have won at once. It is empty if this move does.
    reason: str | None = None  # If the move is a mistake, this says why, or else gives the refutation.

    @property
    def cause(self) -> str | None:
        """The reason, unless it only gives the refutation."""
        return None if self.reason == refutation_in_words(self.refutation) else self.reason

    @property
    def is_slip(self) -> bool:
        """Whether the move worsens the margin for its player."""
        return self.before != self.after

    @property
    def changes_result(self) -> bool:
        return self.before is not None and self.after is not None and winner_of(self.before) != winner_of(self.after)

    @property
    def mark(self) -> str:
        """The annotation: ?? for a slip that changes who wins, ? for another slip, ?! for a missed win on the spot."""
        if self.is_slip:
            return "??" if self.changes_result else "?"
        return "?!" if self.missed_win else ""

    def margins_in_words(self) -> list[str]:
        return ["?" if margin is None else signed(margin) for margin in (self.before, self.after)]

    def cost_in_words(self) -> str:
        """Say what a mistake costs, as in "gives up 1 line" or "turns a win into a draw". A best move gives ""."""
        if self.before is None or self.after is None or not self.is_slip:
            return ""
        if not self.changes_result:
            return f"gives up {counted(abs(self.before - self.after), 'line')}"
        results = {self.player: "a win", "draw": "a draw"}
        before, after = (results.get(winner_of(margin), "a loss") for margin in (self.before, self.after))
        return f"turns {before} into {after}"

    def faults_in_words(self, rules: Game) -> list[str]:
        """Say what the move costs, if anything, and which wins on the spot it misses, if any."""
        missed = f"passes up a win on the spot ({moves_in_words(rules, self.missed_win)})" if self.missed_win else ""
        return [fault for fault in (self.cost_in_words(), missed) if fault]

    def punishing_line(self, position: State) -> list[str]:
        """Return perfect play after this move, in steps such as "2nd a1". `position` is the one before this move."""
        return line_of_play(position, [self.move, *self.refutation])[1:]


@dataclass(frozen=True)
class Review:
    """A game with a judgement of each move."""

    position: State  # This is the position after the last move.
    moves: tuple[JudgedMove, ...]
    sources: tuple[str, ...] = ()  # These name the books that gave some of the margins.

    @property
    def from_book(self) -> bool:
        return bool(self.sources)

    @property
    def decisive(self) -> int | None:
        """The index of the last move that changed who wins with perfect play, if that move is known."""
        for index, move in reversed(list(enumerate(self.moves))):
            if move.before is None:
                return None
            if move.changes_result:
                return index
        return None

    def _repr_html_(self) -> str:
        def row(number: int, move: JudgedMove) -> tuple[object, ...]:
            better = moves_in_words(self.position.rules, move.strongest) if move.is_slip else ""
            return number, move.player, move.move + move.mark, *move.margins_in_words(), better, move.reason

        caption = "" if self.decisive is None else f"Move {self.decisive + 1} decided the game. "
        caption += f"The margins are the first player's{from_sources(self.sources)}."
        header = "", "player", "move", "before", "after", "better", "why"
        return board_with_table(
            self.position.view(), caption, header, [row(*each) for each in enumerate(self.moves, 1)]
        )


def review(game: State | Moves, *, book: Book | None = None, seconds: float | None = None) -> Review:
    """Review the moves that led to a position.

    With `seconds`, judge as many as that allows, from the last one back, and any others that the book settles.
    """
    position = as_position("game", game)
    expect("book", book, Book | None, "a book from opening_book()")
    expect("seconds", seconds, Real | None, "a number")
    judge = Judge(book)
    steps = list(pairwise(position.history()))
    moves = [_unjudged(before, after) for before, after in steps]
    sources: list[str] = []

    def work(say: Say) -> None:
        say(f"0 of {len(moves)} moves are judged")
        for index, judged in judge_backwards(position, judge):
            moves[index] = judged
            sources[:] = judge.sources  # A book that served only an unfinished judgement gets no credit.
            say(f"{len(moves) - index} of {len(moves)} moves are judged")

    with contextlib.suppress(Stopped):
        with_status(work, math.inf if seconds is None else seconds)
    for index, (before, after) in enumerate(steps):
        reader = Judge(book)
        if moves[index].before is None and (stored := _judged_by_book(before, after, reader)):
            moves[index] = stored
            sources += reader.sources
    return Review(position, tuple(moves), tuple(dict.fromkeys(sources)))


def judge_backwards(position: State, judge: Judge, since: int = 0) -> Iterator[tuple[int, JudgedMove]]:
    """Yield the index and judgement of each move, from the last back to the one at index `since`.

    Late positions are the quickest to solve, and what they leave in the table helps with the earlier ones.
    """
    for index, (before, after) in reversed(list(enumerate(pairwise(position.history())))[since:]):
        move = replace(_unjudged(before, after), after=judge.margin(after), before=judge.margin(before))
        best = judge.best_moves(before)
        move = replace(move, best=tuple(best), strongest=tuple(judge.strongest(before, best)))
        if move.is_slip:
            line = _refutation(before, after, move.best, judge)
            move = replace(move, refutation=line, reason=reason_for(before, move.move, move.best, line))
        yield index, move


def _judged_by_book(before: State, after: State, judge: Judge) -> JudgedMove | None:
    """Judge a move with no search, if the book has the margins before and after it.

    Only the moves that the book proves best are listed, and a slip gets no refutation or reason.
    """
    margin = judge.known(before).margin
    if margin is None or (margin and before.rules.paces):  # The book doesn't know which wins are the quickest.
        return None
    margins = {move: judge.known(before.play(move)).margin for move in before.legal_moves()}
    best = tuple(move for move in margins if margins[move] == margin)
    if not best or margins[after.moves[-1]] is None:
        return None
    return replace(_unjudged(before, after), before=margin, after=margins[after.moves[-1]], best=best, strongest=best)


def _refutation(before: State, after: State, best: tuple[str, ...], judge: Judge) -> tuple[str, ...]:
    """Return perfect play after a mistake, beginning with the reply that is easiest to understand.

    That is one that all the `best` moves would have ruled out, and of those one that scores.
    """
    if after.to_move in (None, before.to_move):
        return judge.line(after)

    others = list(map(before.play, best))

    def clarity(reply: str) -> tuple[bool, int]:
        _, square = after.rules.parts(reply)
        is_ruled_out = not any(allows_reply_on(each, after.to_move, square) for each in others)
        return is_ruled_out, abs(after.play(reply).lead - after.lead)

    reply = max(judge.strongest(after), key=clarity)
    return reply, *judge.line(after.play(reply))


def _unjudged(before: State, after: State) -> JudgedMove:
    """Return what can be said without a search about the move from `before` to `after`."""
    assert before.to_move is not None
    wins = tuple(wins_at_once(before))
    return JudgedMove(after.moves[-1], before.to_move, missed_win=() if after.moves[-1] in wins else wins)
