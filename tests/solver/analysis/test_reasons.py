"""A slip's reason says only what the position and the punishing line show."""

import random
import re
from collections import Counter
from itertools import accumulate, pairwise

import pytest
from commands import answer, mijnlieff

from mijnlieff import MnkRules, Rules, review

MOVE, SQUARE, LINE = r"((?:[a-z]+@)?[a-z]\d)", r"([a-z]\d)", r"((?:[a-z]\d–)+[a-z]\d)"


def square_of(move):
    return move[-2:]


class Facts:
    """Of one slip, from its moves alone. Each method checks the clause that is its docstring."""

    def __init__(self, before, slip):
        self.before, self.slip, self.after = before, slip, before.play(slip.move)
        self.line = list(accumulate(slip.refutation, lambda position, move: position.play(move), initial=self.after))
        self.end, self.opponent = self.line[-1], "second" if slip.player == "first" else "first"

    def holds(self, position, player, line):
        held = {after.moves[-1][-2:] for was, after in pairwise(position.history()) if was.to_move == player}
        return len(held & set(line.split("–")))

    def unmade(self, line, move):
        "passes up the line {LINE}, which {MOVE} makes"
        player = self.slip.player
        assert move in self.slip.best and self.holds(self.before.play(move), player, line) == 3
        assert self.holds(self.end, player, line) < 3

    def unblocked(self, line, move):
        "fails to block {LINE}, as {MOVE} does"
        assert move in self.slip.best and square_of(move) in line and self.holds(self.end, self.opponent, line) == 3

    def left(self, square):
        "leaves {SQUARE} to the \\w+ player(?:'s \\w+)? instead of taking it"
        assert square == square_of(self.slip.refutation[0]) and square in map(square_of, self.slip.best)

    def opened(self, square, move):
        "opens {SQUARE} to the \\w+ player's \\w+, where {MOVE} would keep it closed"
        other = self.before.play(move)
        assert move in self.slip.best and square == square_of(self.slip.refutation[0])
        assert self.after.to_move == self.opponent and (
            other.passed or square not in map(square_of, other.legal_moves())
        )

    def forced(self, player):
        "forces a pass, so that the (\\w+) player has to spend another tile"
        assert self.after.passed == self.opponent and self.after.to_move == player

    def unforced(self, move):
        "misses the pass that {MOVE} forces"
        assert move in self.slip.best and self.before.play(move).passed and not self.after.passed

    def last(self, player, tile):
        "spends the (\\w+) player's last (\\w+)"
        assert self.slip.move.startswith(tile) and self.after.hands[player == "second"][tile] == 0

    def kind(self, kinds):
        "(?:puts a \\w+ )?on a square that calls for (a \\w+(?: or a \\w+)*)"
        assert all(f"{tile}@{square_of(self.slip.move)}" in self.slip.best for tile in kinds.split()[1::3])

    def kept(self):
        "which no better move does"
        assert not any(move.startswith(self.slip.move[:-2]) for move in self.slip.best)

    def allowed(self, move):
        "(?:allows|the \\w+ player answers) {MOVE}"
        assert move == self.slip.refutation[0]

    def fork(self, squares, move):
        "the \\w+ player threatens ([a-z\\d, ]+?) at once after {MOVE},"
        position = next(each for each in self.line if each.moves[-1] == move)
        for square in re.findall(SQUARE, squares):
            other = next(each for each in position.legal_moves() if each != square)
            assert position.play(other).is_over or position.play(other).play(square).is_over

    def made(self, lines):
        "(?:the \\w+ player|and) makes ((?:[a-z]\\d–[a-z\\d–]+(?:, | and )?)+)"
        for line in re.findall(LINE, lines):
            assert self.holds(self.after, self.opponent, line) < self.holds(self.end, self.opponent, line) == 3

    def made_many(self, player, count):
        "the (\\w+) player makes (\\d+) more lines"
        assert self.end.score[player == "second"] - self.after.score[player == "second"] == int(count)

    def passed(self, player, move, count):
        "the (\\w+) player has to pass (?:after {MOVE}|(\\d) times)"
        moves = [each.moves[-1] for each in self.line if each.passed == player and not each.is_over]
        assert player == self.slip.player and (moves == [move] if move else len(moves) == int(count))

    def won(self, more, fewer, player):
        "(?:the game ends|ends the game) (\\d+)–(\\d+) to the (\\w+) player"
        assert self.end.score[:: 1 if player == "first" else -1] == (int(more), int(fewer))

    def drawn(self, lines):
        "(?:the game ends|ends the game) (?:at (\\d) lines? each|with no line made|in a draw)"
        assert self.slip.after == 0 and getattr(self.end, "score", (0, 0)) == (int(lines or 0),) * 2


CLAUSES = {
    check: check.__doc__.format(**globals()) for check in vars(Facts).values() if callable(check) and check.__doc__
}


def games():
    chance = random.Random(2)
    for rules in [Rules("4x3")] * 25 + [Rules()] * 6 + [MnkRules()] * 25:
        position = rules.start()
        while not position.is_over:
            position = position.play(chance.choice(position.legal_moves()))
        yield position
    # A slip that forces a pass is rare.
    yield Rules("3x3").parse("straight@b3 pusher@c3 puller@a1 pusher@b2 diagonal@c2 diagonal@b1 diagonal@a2")


def test_every_clause_of_every_reason_is_true():
    seen = Counter()
    for game in games():
        for before, move in zip(game.history(), review(game).moves, strict=False):
            assert bool(move.reason) == move.is_slip
            rest = move.reason or ""
            for check, pattern in CLAUSES.items():
                if found := re.search(pattern, rest):
                    check(Facts(before, move), *found.groups())
                    rest, seen[check] = rest.replace(found[0], " "), seen[check] + 1
            assert not re.sub(r"It|in the punishing line|and|[ ,;.]", "", rest), move.reason
    assert seen.keys() == CLAUSES.keys()


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (
            "a1 b2 a2 c3",
            "It fails to block a1–a2–a3, as a3 does; in the punishing line, the first player makes a1–a2–a3.",
        ),
        ("a1 b2 a2 a3 c1 b1 b3", None),
    ],
)
def test_the_command_gives_the_reason(moves, reason):
    assert answer("review", moves, "--game", "tictactoe")["moves"][-1]["reason"] == reason
    assert (f"Why: {reason}" in " ".join(mijnlieff("review", moves, "--game", "tictactoe").stdout.split())) == bool(
        reason
    )
