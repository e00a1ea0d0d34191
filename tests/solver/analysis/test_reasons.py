"""A slip's reason gives only what is true of the slip, and of no best move."""

import random
import re
from collections import Counter

import plain_rules
import pytest
from commands import answer, mijnlieff
from games import plain_start

from mijnlieff import MnkRules, Rules, review

SQUARE = r"([a-z]\d)"
LINE = r"((?:[a-z]\d–)+[a-z]\d)"


def cell(name):
    return ord(name[0]) - ord("a"), int(name[1]) - 1


class Tiles:
    """One move of Mijnlieff, by the plain rules. Each method says if its docstring is true of the move."""

    def __init__(self, before, move):
        self.move = move
        self.player = before.player
        self.before = before
        self.after = plain_rules.children(before)[move]
        self.replies = plain_rules.children(self.after) if self.after.player != self.player else {}

    def misses_the_line(self, line):
        "misses the line {LINE}"
        return not set(map(cell, line.split("–"))) <= self.after.placed[self.player]

    def makes_no_line(self):
        "misses a chance to make a line"
        return plain_rules.lead(self.after) == plain_rules.lead(self.before)

    def leaves_unblocked(self, line):
        "leaves {LINE} unblocked"
        return not set(map(cell, line.split("–"))) & self.after.placed[self.player]

    def lets_play(self, square):
        "lets the opponent play on {SQUARE}"
        return any(reply.endswith(square) for reply in self.replies)

    def lets_score_on(self, square):
        "lets the opponent score on {SQUARE}"
        return any(reply.endswith(square) for reply in self.scoring_replies())

    def lets_force_a_pass(self):
        "lets the opponent force a pass"
        return any(each.player != self.player and each.allowed for each in self.replies.values())

    def forces_a_pass(self):
        "forces a pass, which uses up another tile"
        return self.after.player == self.player and bool(self.after.allowed)

    def forces_no_pass(self):
        "misses a chance to force a pass"
        return self.after.player != self.player

    def puts(self, tile, square):
        "puts a (\\w+) on {SQUARE} instead of a \\w+(?: or a \\w+)*"
        return self.move == f"{tile}@{square}"

    def uses_up(self, tile):
        "uses up the last (\\w+)"
        return tile in self.before.hands[self.player] and tile not in self.after.hands[self.player]

    def scoring_replies(self):
        return [move for move, each in self.replies.items() if plain_rules.lead(each) != plain_rules.lead(self.after)]


class Marks:
    """The same for an m,n,k game, by trying moves."""

    def __init__(self, before, move):
        self.player = before.to_move
        self.after = before.play(move)
        self.held = {each for index, each in enumerate(self.after.moves) if index % 2 == len(before.moves) % 2}

    def misses_the_line(self, line):
        "misses the line {LINE}"
        return not set(line.split("–")) <= self.held

    def makes_no_line(self):
        "misses a chance to make a line"
        return not self.after.lead

    def leaves_unblocked(self, line):
        "leaves {LINE} unblocked"
        return not set(line.split("–")) & self.held

    def allows_a_fork(self, reply, squares):
        "allows {SQUARE}, which threatens ((?:[a-z]\\d(?:, | and )?)+) at once"
        named = set(re.findall(SQUARE, squares))
        return reply in self.after.legal_moves() and named <= self.threats(self.after.play(reply))

    def makes_no_fork(self):
        "misses a double threat"
        return len(self.threats(self.after)) < 2

    def makes_no_threat(self):
        "makes no threat"
        return not self.threats(self.after)

    def threats(self, position):
        """The squares on which the player who has just moved would win, if the opponent played elsewhere."""
        waits = [each for each in map(position.play, position.legal_moves()) if not each.is_over]
        return {move for each in waits for move in each.legal_moves() if each.play(move).lead}


def clauses_of(kind):
    checks = (each for each in vars(kind).values() if callable(each) and each.__doc__ and each.__doc__[0].islower())
    return {check: check.__doc__.format(SQUARE=SQUARE, LINE=LINE) for check in checks}


def random_games(rules, count):
    chance = random.Random(2)
    for _ in range(count):
        game = rules.start()
        while not game.is_over:
            game = game.play(chance.choice(game.legal_moves()))
        yield game


def slips_in(kind):
    if kind is Marks:
        games = [*random_games(MnkRules(), 40), *random_games(MnkRules(4, 4, 3), 10)]
    else:
        rare = (
            "pusher@a1 straight@c3 diagonal@c2 puller@b3 puller@a2 pusher@b2 pusher@c1",
            "straight@b1 puller@c1 pusher@c2 puller@a3 pusher@b2",
        )
        games = [*random_games(Rules("4x3"), 30), *random_games(Rules(), 6), *map(Rules("3x3").parse, rare)]
    for game in games:
        for before, move in zip(game.history(), review(game).moves, strict=False):
            assert bool(move.reason) == move.is_slip
            if move.is_slip:
                yield before, move


def as_plain(position):
    plain = plain_start(position.rules)
    for move in position.moves:
        plain = plain_rules.children(plain)[move]
    return plain


@pytest.mark.parametrize("kind", [Tiles, Marks])
def test_every_clause_is_true_of_the_slip_and_of_no_best_move(kind):
    clauses = clauses_of(kind)
    seen = Counter()
    for position, slip in slips_in(kind):
        assert len(slip.reason.split()) <= 25
        if shown := re.fullmatch(r"It is punished by (.*?)(\.| …)", slip.reason):
            moves = tuple(shown[1].split(", "))
            assert moves == slip.refutation[: len(moves)] and (shown[2] == ".") == (moves == slip.refutation)
            continue
        if slip.reason.startswith("The game is over"):
            assert slip.reason == position.play(slip.move).status()
            continue
        before = as_plain(position) if kind is Tiles else position
        for clause in re.fullmatch(r"It (.*)\. No best move does\.", slip.reason)[1].split(", and "):
            ((check, found),) = [(each, found) for each in clauses if (found := re.fullmatch(clauses[each], clause))]
            assert check(kind(before, slip.move), *found.groups()), (position, slip)
            assert not any(check(kind(before, move), *found.groups()) for move in slip.best), (position, slip)
            seen[check] += 1
    assert seen.keys() == clauses.keys()


def test_a_square_that_the_best_moves_open_too_is_not_blamed():
    game = (
        "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 pusher@d4 puller@b2 pusher@c1 puller@b4 straight@c3 "
        "straight@c4 diagonal@c2 diagonal@d1 diagonal@a2"
    )
    slip = review(game).moves[5]
    assert set(slip.best) >= {"pusher@d1", "diagonal@c1"} and slip.reason and " on b2" not in slip.reason


@pytest.mark.parametrize(
    ("moves", "reason"),
    [("a1 b2 a2 c3", "It leaves a1–a2–a3 unblocked. No best move does."), ("a1 b2 a2 a3 c1 b1 b3", None)],
)
def test_the_command_gives_the_reason(moves, reason):
    assert answer("review", moves, "--game", "tictactoe")["moves"][-1]["reason"] == reason
    printed = " ".join(mijnlieff("review", moves, "--game", "tictactoe").stdout.split())
    assert (f"Why: {reason}" in printed) == bool(reason)
