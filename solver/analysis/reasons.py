"""Explains why a move is a mistake (a slip). Each clause is a fact about the position, a better move or the sequel."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from mijnlieff.base.wording import counted, listed
from mijnlieff.core.players import PLAYERS, Player
from mijnlieff.core.state import State

from .phrases import line_name

_MOST_CAUSES = 2  # One sentence names at most this many causes.
_MOST_LINES = 3  # More lines than this are counted, and not named.


def reason_for(before: State, move: str, better: Sequence[str], refutation: Sequence[str]) -> str:
    """Return a sentence that says why a move is a mistake. `refutation` is perfect play after it, to the end."""
    slip = _Slip(before, move, better, refutation)
    if not before.rules.makes_lines:
        ending = before.rules.in_words(before.after([move, *refutation]).lead)
        return f"It {f'allows {refutation[0]}' if refutation else 'ends the game'}, and the result is: {ending}."
    causes = ", and ".join(islice(slip.causes(), _MOST_CAUSES))
    if not refutation:
        return f"It {causes}{', and ' if causes else ''}ends the game{slip.score()}."
    sequel = f"the punishing line, {listed(list(slip.events(has_cause=bool(causes))), ',')}"
    return f"It {causes or f'allows {refutation[0]}'}; in {sequel}."


def is_closed_by(before: State, move: str, square: int) -> bool:
    """Return whether the game goes on after this move, with the opponent unable to answer on that square."""
    after = before.play(move)
    return not after.is_over and (after.to_move == before.to_move or square not in after.legal_squares())


class _Slip:
    """Writes the clauses that explain a mistake. A method for one kind of cause returns None if that doesn't apply."""

    def __init__(self, before: State, move: str, better: Sequence[str], refutation: Sequence[str]) -> None:
        assert before.to_move is not None
        self._before = before
        self._move = move
        self._better = better
        self._rules = before.rules
        self._player: Player = before.to_move
        self._opponent = PLAYERS[1 - PLAYERS.index(self._player)]
        self._line = list(accumulate(refutation, lambda position, each: position.play(each), initial=before.play(move)))
        self._after = self._line[0]
        self._end = self._line[-1]

    def causes(self) -> Iterator[str]:
        """Yield what is wrong with the move, the most telling cause first."""
        unmade = self._unmade_line()
        conceded = self._unblocked_line(lacking=1)
        if not (unmade or conceded):
            conceded = self._opened_square() or self._unblocked_line(lacking=2)
        yield from filter(None, (unmade, conceded, self._forced_pass(), self._spent_tile()))

    def events(self, *, has_cause: bool) -> Iterator[str]:
        """Yield clauses that describe perfect play after the mistake: lines made, forced passes and the final score."""
        opponent = f"the {self._opponent} player"
        lines = self._made(self._opponent, self._after, self._end)
        if lines:
            names = listed([self._name(line) for line in lines])
            made = names if len(lines) <= _MOST_LINES else counted(len(lines), "more line")
            fork = next(filter(None, map(self._fork, self._line[1:])), None)
            yield f"{opponent} {fork} and makes {made}" if fork else f"{opponent} makes {made}"
        elif has_cause and not self._rules.tiles:
            yield f"{opponent} answers {self._line[1].moves[-1]}"
        if passes := [each.moves[-1] for each in self._line if each.passed == self._player and not each.is_over]:
            when = f"after {passes[0]}" if len(passes) == 1 else f"{len(passes)} times"
            yield f"the {self._player} player has to pass {when}"
        if self._rules.tiles or not lines:
            yield f"the game ends{self.score()}"

    def score(self) -> str:
        """Return the words that complete "the game ends"."""
        if not self._rules.tiles:
            return " in a draw"
        own, other = (len(self._end.lines_of(each)) for each in (self._player, self._opponent))
        if own == other:
            return f" at {counted(own, 'line')} each" if own else " with no line made"
        leader = self._player if own > other else self._opponent
        return f" {max(own, other)}–{min(own, other)} to the {leader} player"

    def _unmade_line(self) -> str | None:
        for move in self._better:
            for line in self._made(self._player, self._before, self._before.play(move)):
                if line not in self._end.lines_of(self._player):
                    return f"passes up the line {self._name(line)}, which {move} makes"
        return None

    def _unblocked_line(self, lacking: int) -> str | None:
        """Describe a line, `lacking` tiles short, that the opponent goes on to make and a better move would block."""
        held = self._before.owners[PLAYERS.index(self._opponent)]
        for line in self._made(self._opponent, self._after, self._end):
            for move in self._better:
                if (line & ~held).bit_count() == lacking and line >> self._square(move) & 1:
                    return f"fails to block {self._name(line)}, as {move} does"
        return None

    def _opened_square(self) -> str | None:
        """Describe the square of the opponent's best reply, if a better move would have taken it or ruled it out."""
        if self._after.to_move != self._opponent:
            return None
        tile, square = self._rules.parts(self._line[1].moves[-1])
        gift = f"{self._rules.board.names[square]} to the {self._opponent} player" + (f"'s {tile}" if tile else "")
        if any(self._square(move) == square for move in self._better):
            return f"leaves {gift} instead of taking it"
        closer = next((move for move in self._better if is_closed_by(self._before, move, square)), None)
        return closer and f"opens {gift}, where {closer} would keep it closed"

    def _forced_pass(self) -> str | None:
        is_needless = not all(self._before.play(move).passed for move in self._better)
        if self._after.to_move == self._player and is_needless:
            return f"forces a pass, so that the {self._player} player has to spend another tile"
        forcer = next((move for move in self._better if self._before.play(move).to_move == self._player), None)
        return f"misses the pass that {forcer} forces" if forcer and not self._after.passed else None

    def _spent_tile(self) -> str | None:
        tile, square = self._rules.parts(self._move)
        kinds = {move: self._rules.parts(move)[0] for move in self._better}
        if tile is None:
            return None
        is_last = not self._after.hands[PLAYERS.index(self._player)][tile]
        spent = f"spends the {self._player} player's last {tile}" if is_last else f"puts a {tile}"
        if right := [f"a {kind}" for move, kind in kinds.items() if self._square(move) == square]:
            return f"{spent} on a square that calls for {' or '.join(right)}"
        return f"{spent}, which no better move does" if is_last and tile not in kinds.values() else None

    def _fork(self, position: State) -> str | None:
        """Describe the opponent's last move if it threatens to win on two squares, in a game that a line ends."""
        if self._rules.tiles or position.to_move != self._player:
            return None
        held = position.owners[PLAYERS.index(self._opponent)]
        taken = sum(position.owners)
        lacking = {line & ~held for line in self._rules.masks.lines}
        squares = sorted(each.bit_length() - 1 for each in lacking if each.bit_count() == 1 and not each & taken)
        names = listed([self._rules.board.names[square] for square in squares])
        return f"threatens {names} at once after {position.moves[-1]}," if len(squares) > 1 else None

    def _made(self, player: Player, start: State, end: State) -> list[int]:
        return [line for line in end.lines_of(player) if line not in start.lines_of(player)]

    def _square(self, move: str) -> int:
        return self._rules.parts(move)[1]

    def _name(self, line: int) -> str:
        return line_name(self._rules, line)
