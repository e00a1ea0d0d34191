"""The computer's choices, against plain minimax, and `play` without a terminal."""

import io
import re
import shlex
from itertools import pairwise
from random import Random

import plain_mnk
import plain_rules
import pytest

from mijnlieff import Rules
from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import LEVELS, Opponent
from mijnlieff.cli.main import main
from mijnlieff.cli.play.session import Session
from mijnlieff.cli.play.view import Entry, view
from mijnlieff.games import make_game

TICTACTOE = make_game("tictactoe")
LAYOUT, HAND = "xxx/xxx/xxx", "pusher=1,straight=1,diagonal=1,puller=1"


def opponent(level="perfect", prefer="fast", seed=0):
    return Opponent(LEVELS[level], Judge(None), prefer, Random(seed))


@pytest.fixture
def play(monkeypatch, capsys):
    def run(*args, typed=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
        return main(["play", *args]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("prefer", ["fast", "slow"])
@pytest.mark.parametrize("human", ["first", "second"])
@pytest.mark.slow
def test_no_human_line_beats_it_at_tictactoe(human, prefer):
    computer, leads = opponent(prefer=prefer), []

    def explore(position):
        if position.is_over:
            leads.append(position.lead if human == "first" else -position.lead)
            return
        for move in position.legal_moves() if position.to_move == human else [computer.choose(position).move]:
            explore(position.play(move))

    explore(TICTACTOE.start())
    assert set(leads) == {-1, 0} and len(leads) > 50


@pytest.mark.parametrize("prefer", ["fast", "slow"])
def test_in_a_race_it_keeps_its_pace_and_then_sets_the_most_traps(prefer):
    computer, seen, paces_differ = opponent(prefer=prefer), set(), 0
    waiting = [(TICTACTOE.start(), plain_mnk.start(3, 3, 3))]
    while waiting:
        position, plain = waiting.pop()
        if position.is_over or position.key in seen:
            continue
        seen.add(position.key)
        children = plain_mnk.children(plain)
        waiting += [(position.play(move), child) for move, child in children.items()]
        margin, fast, slow = plain_mnk.minimax(plain)
        pace = 2 if prefer == "slow" and margin == plain_mnk.side(plain) else 1
        paces_differ += fast != slow
        traps = {
            move: sum(plain_mnk.minimax(reply)[0] != margin for reply in plain_mnk.children(child).values())
            for move, child in children.items()
            if plain_mnk.minimax(child)[0] == margin
            and plain_mnk.minimax(child)[pace] + 1 == plain_mnk.minimax(plain)[pace]
        }
        assert traps.get(computer.choose(position).move) == max(traps.values()), position.moves
    assert len(seen) == 627 and paces_differ


def test_in_mijnlieff_it_keeps_the_margin_and_sets_the_most_traps():
    chance, computer, mattered = Random(5), opponent(), 0
    for _ in range(40):
        position, plain = Rules(LAYOUT, HAND).start(), plain_rules.start(LAYOUT, HAND)
        for _ in range(chance.randint(3, 4)):
            move = chance.choice(position.legal_moves())
            position, plain = position.play(move), plain_rules.children(plain)[move]
        margin = plain_rules.minimax(plain)
        traps = {
            move: (child.player != plain.player)
            * sum(plain_rules.minimax(reply) != margin for reply in plain_rules.children(child).values())
            for move, child in plain_rules.children(plain).items()
            if plain_rules.minimax(child) == margin
        }
        assert traps.get(computer.choose(position).move) == max(traps.values()), position.moves
        mattered += len(set(traps.values())) > 1
    assert mattered > 5


def test_each_level_beats_the_one_below():
    def lead(first, second, seed):
        position, players = TICTACTOE.start(), [opponent(first, seed=seed), opponent(second, seed=seed + 1000)]
        while not position.is_over:
            position = position.play(players[position.to_move == "second"].choose(position).move)
        return position.lead

    for weaker, stronger in pairwise(LEVELS):
        assert sum(lead(stronger, weaker, seed) - lead(weaker, stronger, seed) for seed in range(40)) > 0


def test_undo_goes_back_to_the_humans_turn_but_not_before_the_start():
    start = Rules("xxxx/x...").parse("")
    session = Session(start, "first", opponent("beginner"))
    session.handle("diagonal d2")  # The computer passes.
    session.handle("straight@a2")
    session.let_computer_move()
    session.handle("undo")
    assert session.position.moves == ("diagonal@d2",) and "The computer passes" in session.messages[-1]
    for _ in range(2):
        session.handle("undo")
        assert session.position == start


def test_the_view_fits_any_size():
    session = Session(Rules("stairs").start(), "first", opponent("beginner"))
    session.handle("help")
    for height in range(1, 40, 2):
        for width in (14, 30, 45, 80):
            lines = view(session, Entry(tile="pusher"), width, height, is_thinking=False)
            assert 1 <= len(lines) <= height
            assert all(sum(len(text) for text, _ in line) <= width for line in lines)


def test_a_piped_game_ends_with_a_command_that_analyse_accepts(play, capsys):
    moves = "\n".join(Rules(LAYOUT, HAND, opening="anywhere").start().legal_moves() * 8)
    status, out, _ = play("--layout", LAYOUT, "--hand", HAND, "--opening", "anywhere", typed=moves.encode())
    assert status == 0 and "is illegal" in out and "unfinished" not in out
    command = shlex.split(next(line for line in out.splitlines() if "mijnlieff analyse" in line))
    assert main(command[1:]) == 0
    assert capsys.readouterr().out.startswith("The game is over")


def test_the_standard_game_finds_the_one_first_move_that_loses_ground(play):
    _, out, _ = play("--seed", "1", typed=b"diagonal@a1\n")
    assert "Move 1, the first player's diagonal@a1, gives up 1 line." in out and "from the opening book" in out
    assert "gives up" not in play("--seed", "1", typed=b"1.push a1!?\n")[1]


def test_a_seed_repeats_the_game(play):
    games = [play("--side", "second", "--level", "beginner", "--seed", seed)[1] for seed in "1123"]
    assert games[0] == games[1] and len(set(games)) > 1


def test_rubbish_is_refused_and_the_game_goes_on(play):
    status, out, _ = play("--game", "tictactoe", typed=b"\xff\x1b[2J\n\nb2 a1\nz9\npass\nb2")
    assert status == 0 and "\x1b" not in out and out.count("is illegal") == 3 and "You play b2." in out


@pytest.mark.parametrize(
    ("rules", "move"),
    [("--game mnk:12,4,4", "a1"), ("--layout 5x5 --hand pusher=3,straight=3,diagonal=3,puller=2", "pusher@a1")],
)
def test_a_board_too_large_to_solve_can_be_played_and_nothing_unproved_passes_for_proved(
    play, monkeypatch, rules, move
):
    for name in ("analysis.opponent.THINKING", "cli.play.session.HINT", "cli.play.REVIEW"):
        monkeypatch.setattr(f"mijnlieff.{name}_SECONDS", 0.1)
    status, out, _ = play(*rules.split(), typed=f"hint\n{move}\n".encode())
    assert status == 0 and re.search(r"Hint: .*\(not proved best", out) and "no time to judge" in out
    assert re.search(r"The computer plays \S+ \(not proved best", out)


def test_a_proved_move_has_no_such_remark(play):
    assert re.search(r"The computer plays \S+\.\n", play("--game", "tictactoe", "--side", "second")[1])


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["--prefer", "slow"], "--prefer: it is fast or slow, and only for games that a line ends at once"),
        (["--game", "tictactoe", "--level", "casual", "--prefer", "slow"], "sees the end of the game"),
        (["pusher@b2"], "outside square"),
        (["--game", "tictactoe", "a1 a2 b1 b2 c1"], "already over"),
        (["--level", "hard"], "invalid choice"),
    ],
)
def test_bad_input(play, args, complaint):
    status, out, err = play(*args)
    assert (status, out) == (2, "") and complaint in err
