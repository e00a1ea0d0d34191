"""Explains why a move is a mistake (a slip), by what it does that no best move does.

A cause that is also true of a best move explains nothing, so each is tested on every best move before it is given.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mijnlieff.base.wording import listed
from mijnlieff.core.players import PLAYERS, Player
from mijnlieff.core.state import State

from .phrases import line_name

MOST_WORDS = 25
_MOST_CAUSES = 2
_MOST_MOVES = 8  # A longer refutation is cut short.


class _Cause(NamedTuple):
    words: str  # These complete "It ...".
    holds: Callable[[State], object]  # This tells whether the words are true of the move that led to a position.


def reason_for(before: State, move: str, best: Sequence[str], refutation: Sequence[str]) -> str:
    """Say what tells a slip from all the `best` moves, or else give its `refutation`: perfect play after it."""
    after = before.play(move)
    others = list(map(before.play, best))
    causes = _Slip(before, after, others, refutation).causes() if before.rules.makes_lines else ()
    differences = [words for words, holds in causes if holds(after) and not any(map(holds, others))]
    for count in range(min(len(differences), _MOST_CAUSES), 0, -1):
        reason = f"It {', and '.join(differences[:count])}. No best move does."
        if len(reason.split()) <= MOST_WORDS:
            return reason
    return refutation_in_words(refutation) if refutation else after.status()


def refutation_in_words(refutation: Sequence[str]) -> str:
    return f"It is punished by {', '.join(refutation[:_MOST_MOVES])}{' …' if refutation[_MOST_MOVES:] else '.'}"


def allows_reply_on(after: State, opponent: Player | None, square: int) -> bool:
    return after.to_move == opponent and square in after.legal_squares()


class _Slip:
    """Suggests causes for one slip. They are drawn from its refutation and from the best moves, so that they matter."""

    def __init__(self, before: State, after: State, others: list[State], refutation: Sequence[str]) -> None:
        assert before.to_move is not None
        self._before = before
        self._after = after
        self._others = others
        self._rules = before.rules
        self._player: Player = before.to_move
        self._opponent = PLAYERS[self._player == "first"]
        self._end = after.after(refutation) if refutation else after
        self._reply = after.play(refutation[0]) if after.to_move == self._opponent else None

    def causes(self) -> Iterator[_Cause]:
        """Yield the causes to test, the most telling first."""
        lines = [*self._missed_lines(), *self._unblocked_lines()]
        yield from lines
        if self._rules.tiles:
            yield from self._replies()
            yield from self._passes()
            yield from self._tiles()
        elif not any(each.holds(self._after) for each in lines):  # Where one line wins, that says it all.
            yield from self._threats()

    def _missed_lines(self) -> Iterator[_Cause]:
        player = self._player
        if lines := self._made(player, self._before, self._others[0]):
            line = lines[0]
            if all(line in each.lines_of(player) for each in self._others):
                yield _Cause(f"misses the line {self._name(line)}", lambda after: line not in after.lines_of(player))
            else:
                yield _Cause(
                    "misses a chance to make a line", lambda after: not self._made(player, self._before, after)
                )

    def _unblocked_lines(self) -> Iterator[_Cause]:
        """Suggest the first line that the opponent goes on to make, and that every best move blocks."""
        side = PLAYERS.index(self._player)
        made = self._made(self._opponent, self._after, self._end)
        if line := next((line for line in made if all(each.owners[side] & line for each in self._others)), 0):
            yield _Cause(f"leaves {self._name(line)} unblocked", lambda after: not after.owners[side] & line)

    def _replies(self) -> Iterator[_Cause]:
        if self._reply is None:
            return
        opponent = self._opponent
        _, square = self._rules.parts(self._reply.moves[-1])
        name = self._rules.board.names[square]
        verb = "score" if self._made(opponent, self._after, self._reply) else "play"
        yield _Cause(f"lets the opponent {verb} on {name}", lambda after: allows_reply_on(after, opponent, square))
        if self._reply.to_move == opponent:
            yield _Cause("lets the opponent force a pass", self._lets_force_a_pass)

    def _threats(self) -> Iterator[_Cause]:
        """Suggest causes for a game in which one line wins."""
        if self._reply and len(threats := self._winning_squares(self._reply, self._opponent)) > 1:
            reply = self._reply.moves[-1]

            def allows_fork(after: State) -> bool:
                is_legal = reply in after.legal_moves()
                return is_legal and len(self._winning_squares(after.play(reply), self._opponent)) > 1

            if not self._winning_squares(self._after, self._opponent):
                yield _Cause(f"allows {reply}, which threatens {listed(threats)} at once", allows_fork)
        counts = [0 if each.is_over else len(self._winning_squares(each, self._player)) for each in self._others]
        if least := min(*counts, 2):
            words = "misses a double threat" if least == 2 else "makes no threat"
            yield _Cause(words, lambda after: len(self._winning_squares(after, self._player)) < least)

    def _passes(self) -> Iterator[_Cause]:
        player = self._player
        yield _Cause("forces a pass, which uses up another tile", lambda after: after.to_move == player)
        if all(each.to_move == player for each in self._others):
            yield _Cause("misses a chance to force a pass", lambda after: not after.passed)

    def _tiles(self) -> Iterator[_Cause]:
        tile, square = self._rules.parts(self._after.moves[-1])
        assert tile is not None
        side = PLAYERS.index(self._player)
        placed = [self._rules.parts(each.moves[-1]) for each in self._others]
        if right := [f"a {kind}" for kind, at in placed if at == square]:
            words = f"puts a {tile} on {self._rules.board.names[square]} instead of {' or '.join(right)}"
            yield _Cause(words, lambda after: after.moves[-1] == self._after.moves[-1])
        else:
            yield _Cause(f"uses up the last {tile}", lambda after: not after.hands[side][tile])

    def _lets_force_a_pass(self, after: State) -> bool:
        replies = after.legal_moves() if after.to_move == self._opponent else ()
        return any(after.play(reply).passed for reply in replies)

    def _winning_squares(self, position: State, player: Player) -> list[str]:
        """Return the names of the empty squares that would complete a line for the player."""
        empty = self._rules.board.everywhere & ~sum(position.owners)
        squares = self._rules.masks.completions(position.owners[PLAYERS.index(player)], empty)
        return [self._rules.board.names[square.bit_length() - 1] for square in sorted(squares)]

    def _made(self, player: Player, start: State, end: State) -> list[int]:
        return [line for line in end.lines_of(player) if line not in start.lines_of(player)]

    def _name(self, line: int) -> str:
        return line_name(self._rules, line)
