"""Moves as people paste them, and diagrams."""

import random

import pytest
from games import SMALL, random_rules, random_wide_rules

from mijnlieff import InputError, MnkPosition, MnkRules, Position, Rules, analyse
from mijnlieff.cli.main import main
from mijnlieff.cluster import prove, solve
from mijnlieff.results import opening_book, read_run


@pytest.mark.parametrize(
    "text",
    [
        "1.pusher@a1 pusher@c3",
        "1. pusher@a1 1... pusher@c3",
        "1)Pusher @ A1, 1…PUSHER@c3;",
        "1. pusher@a1?! {a comment, with b2 and a\nnew line} 2. ... pusher@c3!! 0-1",
        "push a1 far c3 1/2-1/2",
        "start pusher@a1 pusher@c3 *",
        "1st pusher@a1, 2nd pusher@c3.",
        '["pusher@a1", "pusher@c3"]',
        '\ufeff[Event "Club night a1"]\r\n[Date "2020.01.01"]\r\n\r\n1. pusher@a1\r\npusher@c3 3–2\r\n',
        "My game, 3 May\npusher@a1\tpusher@c3",
    ],
)
def test_pasted_moves(text):
    assert Position.parse(text).moves == ("pusher@a1", "pusher@c3")


def test_pasted_moves_of_a_race_and_of_tiles_with_signs_for_names():
    assert MnkPosition.parse("1.a1 a2? 2.b1 b2?? 3.c1# 1-0").lead == 1
    assert Position.parse("+ a1 x@d1+ +@c2").moves == ("straight@a1", "diagonal@d1", "straight@c2")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("pusher@a1 {oops", "one { and one }"),
        ("pusher@a1 1-0 pusher@c3", "move 2"),
        ("pusher@a1 start", "move 2"),
        ("pushera1\npusher@a4", "move 1"),
    ],
)
def test_what_is_unclear_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Position.parse(text)


@pytest.mark.parametrize("seed", range(40))
def test_every_position_is_the_one_that_its_diagram_sets_up(seed):
    rng = random.Random(seed)
    rules = [random_rules(rng), random_wide_rules(rng), MnkRules(*rng.choice([(4, 3, 3), (5, 1, 2), (1, 1, 1)]))][
        seed % 3
    ]
    position = rules.start()
    while True:
        copy = rules.parse(position.diagram)
        for name in ("key", "to_move", "lead", "passed", "hands", "diagram", "ply"):
            assert getattr(copy, name) == getattr(position, name), (position, name)
        assert (copy.legal_moves(), str(copy), copy.moves) == (position.legal_moves(), str(position), ())
        if position.is_over:
            break
        move = rng.choice(position.legal_moves())
        position, later = position.play(move), copy.play(move)
        assert rules.parse(later.text) == later == eval(repr(later)) and later.key == position.key
        if position.effort() < 1e-3:
            assert later.margin() == position.margin()


def test_a_diagram_need_not_be_reachable():
    position = Position.parse("-___/SSL-/..../.... LAST = c3")
    assert (position.score, position.to_move, position.hands[0]["straight"]) == ((1, 0), "second", 0)
    assert position.margin() == min(position.play(move).margin() for move in position.legal_moves())


@pytest.mark.parametrize(
    ("rules", "text", "complaint"),
    [
        (Rules(), "..../..../P...", "should have 4 rows"),
        (Rules(), "..../..../...../P...", "row 2 should have 4 marks"),
        (Rules(), "..../..Q./..../....", "row 3 holds 'Q'"),
        (Rules(), "..../..d./..../P...", "name the square of the last tile"),
        (Rules(), "..../..d./..../P... last=b2", "b2 is empty"),
        (Rules(), "..../..d./..../P... last=e9", "no square 'e9'"),
        (Rules(), "..../..../..../ppp. last=a1", "second player has 3 pushers"),
        (
            Rules(),
            "..../..d./..../P... last=c3 pusher@c4",
            "after diagonal@c3 the next tile goes on one of its diagonals",
        ),
        (Rules("xxx/x.x/xxx"), ".../.P./...", "on a gap"),
        (MnkRules(), "XX./.../...", "2 X and 0 O"),
        (MnkRules(), "XXX/OO./O..", "X has 3 in a row"),
        (MnkRules(), "XXX/OOO/X..", "O has 3 in a row"),
    ],
)
def test_an_impossible_diagram_is_refused_with_the_cause(rules, text, complaint):
    with pytest.raises(InputError, match=complaint):
        rules.parse(text)


def test_the_book_never_takes_a_set_up_for_the_empty_board():
    for text in ("ll../..../..../PP.. last=a1", "ll../..../..../PP.. last=a1 pusher@d4"):
        result = analyse(text, book=opening_book(), brief=True)
        assert not result.from_book and result.margin == Position.parse(text).margin()
    assert Position.parse("..../..../..../....") == Position() != Position.parse("..../..../..../P...")


@pytest.mark.parametrize("job", [solve, prove])
def test_a_run_from_a_diagram_is_stored_compared_reported_and_audited(job, tmp_path, capsys):
    played = SMALL.parse("pusher@a1 puller@c3")
    root = SMALL.parse(played.diagram).play("straight@b2")
    run = job(root, 2, tmp_path / "run", executor="threads")
    assert read_run(run.path).margin == root.margin()
    assert set(run.table["first_move"].to_pylist()) == {"straight@b2"}
    assert all(moves.startswith("..l/.../P.. last=c3 straight@b2") for moves in run.table["moves"].to_pylist())
    solve(played, 2, tmp_path / "by-moves", executor="threads")
    for args in (["compare"], ["report"], ["verify"], ["compare", str(tmp_path / "by-moves")]):
        assert main([*args, str(run.path)]) == 0
    assert "The runs agree" in capsys.readouterr().out


def test_a_diagram_that_begins_with_a_dash_is_no_flag(capsys):
    assert main(["analyse", "--game", "tictactoe", "-XO/-X-/---", "--brief"]) == 0
    assert "With perfect play" in capsys.readouterr().out
