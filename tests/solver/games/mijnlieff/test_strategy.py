"""The statements of docs/strategy.md, held true by search."""

import re
from collections import Counter
from functools import cache

import pytest
from paths import ROOT

from mijnlieff import Position, Rules, analyse

PAGE = (ROOT / "docs" / "strategy.md").read_text()
FIRST_MOVES = [move for move in Position().legal_moves() if move.endswith(("a1", "b1"))]
CENTRE = ("b2", "c2", "b3", "c3")


@cache
def margins(moves):
    return {option.move: option.margin for option in analyse(Position.parse(moves)).options}


def central(moves):
    return {move: margin for move, margin in margins(moves).items() if move.endswith(CENTRE)}


@pytest.mark.slow
def test_the_second_player_wins_narrowly():
    start = margins("")
    assert {move: start[move] for move in FIRST_MOVES if start[move] != -1} == {"diagonal@a1": -2}
    signs = Counter((margin > 0) - (margin < 0) for move in FIRST_MOVES for margin in margins(move).values())
    assert signs == {-1: 20, 0: 90, 1: 82}


def test_the_table_of_first_moves():
    rows = re.findall(r"^\| `(\S+)` \| (\d+) \| (\d+) \| (\d+) \| (.*) \|$", PAGE, re.MULTILINE)
    assert sorted(row[0] for row in rows) == sorted(FIRST_MOVES)
    for move, replies, wins, losses, listed in rows:
        found = margins(move)
        winning = {reply for reply, margin in found.items() if margin < 0}
        assert (int(replies), int(wins), int(losses)) == (len(found), len(winning), sum(m > 0 for m in found.values()))
        assert set(listed.replace("`", "").split()) == winning
    assert max(rows, key=lambda row: int(row[3]) / int(row[1]))[:4] == ("pusher@b1", "40", "2", "29")


def test_every_legal_central_pusher_wins_and_no_other_tile_there_except_against_a_corner_diagonal():
    assert [move for move in FIRST_MOVES if not central(move)] == ["straight@a1"]
    for move in FIRST_MOVES:
        winning = {reply for reply, margin in central(move).items() if margin < 0}
        pushers = {reply for reply in central(move) if reply.startswith("pusher")}
        assert winning > pushers if move == "diagonal@a1" else winning == pushers


def test_a_corner_straight_is_beaten_in_the_two_legal_corners_only():
    replies = margins("straight@a1")
    assert {reply for reply, margin in replies.items() if margin < 0} == {"straight@d1", "straight@a4"}
    assert "straight@d4" not in replies


def test_the_fourth_corner_straight_throws_the_win_away():
    three = "straight@a1 straight@d1 straight@d4"
    winning = [move for move, margin in margins(three).items() if margin < 0]
    assert len(winning) == 6 and "puller@a4" in winning
    four = analyse(Position.parse(f"{three} straight@a4"))
    assert (four.margin, four.best) == (0, ("pusher@a2", "pusher@c4"))
    assert all(central(f"{three} straight@a4 {option.move}") for option in four.options)


def test_opening_anywhere_wins_for_the_first_player():
    start = analyse(Rules(opening="anywhere").start())
    assert (start.margin, set(start.best)) == (1, {f"pusher@{square}" for square in CENTRE})
