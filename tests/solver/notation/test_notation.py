"""Moves as people paste them, and diagrams."""

import contextlib
import random
import re
import string
import time

import pytest
from commands import mijnlieff
from games import SMALL, random_rules, random_wide_rules
from paths import DATA

from mijnlieff import InputError, MnkPosition, MnkRules, Position, Rules, analyse
from mijnlieff.cli.main import main
from mijnlieff.cluster import prove, solve
from mijnlieff.notation.positions import MAX_CHARACTERS, read_position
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
        "My game, 3 May (final; replayed)\npusher@a1\tpusher@c3",
        "1.1st pusher@a1 2.2nd pusher@c3??",
        "1 pusher@a1 2: push c3",
        "1. pusher@a1 $2 (1. x@a1 (1. + b1) 1... x@b2) pusher@c3 ; threatens c4",
        "push a1; far c3",
        "A best line: 1st pusher@a1,\n    2nd pusher@c3",
        '[Event "a {b; c"] [SetUp "0"] 1. pusher@a1 ; pusher@d4\npusher@c3',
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
        ("pusher@a1 1-0 pusher@c3", "at column 15, 'pusher@c3' follows the result"),
        ("push a1; psuh c3", "'psuh' is not a tile"),
        ("game.txt", "looks like a file's name"),
        ("pusher@a1 start", "a second game starts"),
        ("pushera1\npusher@a4", "at line 1, 'pushera1' is not a move"),
        ("psuher centre\npusher@a4", "at line 1, 'psuher' is not a move"),
        ("Pusher top left\npusher@a4", "at line 1, 'Pusher' is not a move"),
        ("push a1 ; psuh c3", "'psuh' is not a tile"),
        ("pusher@a1; pusher@c3 good move", "'good' is not a move"),
        ('{"moves":"pusher@a1 pusher@c3"}', "a JSON object"),
        ('{"moves": "pusher@a1"} pusher@a4', "a JSON object"),
    ],
)
def test_what_is_unclear_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Position.parse(text)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ('[FEN "XO./.../..."]\n1. b2', "XO./.../... b2"),
        ('[SetUp "1"]\r\n[fen "xo./.../..."]', "XO./.../..."),
        ("a1; b1; b2", "a1 b1 b2"),
        ("a1 ; b1", "a1 b1"),
        ("a1 b1; c3", "a1 b1 c3"),
        ("1;a1;b1\n2;c3;", "a1 b1 c3"),
        ("a1;b1\nc3;b2\na2;", "a1 b1 c3 b2 a2"),
        ("1. a1 b1; 2. c3 b2", "a1 b1 c3 b2"),
        ("a1 b1 ; better was c3; a pity\nb2", "a1 b1 b2"),
        ("a1 b1; good move\nb2", "a1 b1 b2"),
        ("a1; {good move} b1", "a1 b1"),
        ("a1b1C3", "a1 b1 c3"),
        ("['a1', 'b1']", "a1 b1"),
        ("[a1, b1]", "a1 b1"),
        ("Old game\nRound 2, board 3\na1", "a1"),
        ("Monday\n\na1", "a1"),
        ("Monday\r1. a1", "a1"),
        ("Diagram: XO./.../...\nA best line: 1st b2", "XO./.../... b2"),
        ("start {nobody has moved}", ""),
        ("\ufeff \r\n", ""),
        ("; played at a1 club\na1", "a1"),
        ('[Event "?"]\na1 b1 ; c3\nb2', "a1 b1 b2"),
        ("1. a1 b1 (1... b2) 2. c3", "a1 b1 c3"),
        ("1. a1 b1$2 (1... b2 2. c1 (2. c3 $1) b1 1/2-1/2) 2. c3 (a slip) *", "a1 b1 c3"),
        ("1.1st a1", "a1"),
        ("1 a1 b1 2 c3", "a1 b1 c3"),
        ("1: a1", "a1"),
        ("(1) a1 (2) b1", "a1 b1"),
        ("1.\n1st a1\n2.\n2nd b1??\n(\n2.\n2nd b2\n)\n3.\n1st b2", "a1 b1 b2"),
    ],
)
def test_pasted_games(text, read):
    assert MnkPosition.parse(text).text == read


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a1 b1 ; c3\nb2", "at line 1, the ; may start a comment .* whether 'c3' was played"),
        ("a1\nb1 ; c3\nb2", "at line 2, the ;"),
        ("a1; oops; b2", "at column 5, 'oops' is not a move"),
        ("a1; bb1; b2", "'bb1' is not a move"),
        ('[FEN "XO1/3/3 w"]\n1. b2', "a tag sets up the position 'XO1/3/3 w', which can't be read"),
        ('[FEN ""] b2', "can't be read"),
        ('[FEN "XO./..."] b2', "should have 3 rows"),
        ('[SetUp "1"] b2', "there is no"),
        ('[FEN "XO./.../..."] X../.../... b2', "set up twice"),
        ("1. a1 b1 2. c3\n\n1. b2 c2", "at line 3, a second game"),
        ('[Event "one"]\na1 b1\n\n[Event "two"]\nb2', "at line 4, a second game"),
        ("a1 b1\nXO./.../... b2", "at line 2, a second game"),
        ("a1 a2 b1 b2 c1\nc3", "move 6, .* if a second one starts here"),
        ("a1 (b1", "never closed"),
        ("a1 b1)", "closes no side line"),
        ("('a1', 'b1')", "all in brackets"),
        ("5 1 9", "'5' is not a move"),
        ("a1 7 b1", "the number 7 is out of turn"),
        ("1. a1 b1\n4. c3", "at line 2, the number 4 is out of turn"),
        ("a1 ? b1", "'[?]' is not a move"),
        ("a1; b1; centre", "'centre' is not a move"),
        ("a1 b1 ; c3 was better\nb2", "the ; may start"),
        ("centre\nb1", "at line 1, 'centre' is not a move"),
        ('"a1 b1', "a quote opens and is never closed"),
        ('["a1 b1", "c3"]', "several positions"),
        ('[["a1", "b1"], ["c3"]]', "is not a move"),
        ("Piskvorky 3x3, 1:1, 0\n2,2,0\n1,1,0\n", "PSQ is not read"),
        ("(;GM[4];B[a1])", "SGF is not read"),
    ],
)
def test_a_game_that_could_be_misread_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        MnkPosition.parse(text)


@pytest.mark.parametrize("text", ["{a remark}", '[Event "Club"]', "Club night", "1.", "*", "1-0", ",", ";", '""', "[]"])
def test_text_without_a_move_is_never_the_empty_board(text):
    with pytest.raises(InputError, match=r"holds no move|is not a move"):
        MnkPosition.parse(text)


@pytest.mark.parametrize(
    ("text", "game", "complaint"),
    [
        ((DATA / "inputs" / "game.sgf").read_text(), "mnk:8,8,5", "SGF is not read"),
        ('{"moves":"pusher@a1 pusher@c3"}', "mijnlieff", "at column 1, that is a JSON object"),
        ("[(0, 0), (0, 1)]", "tictactoe", "at column 3, '0' is not a move"),
        ("3-3", "mijnlieff", "holds no move"),
        ("?", "mijnlieff", "'?' is not a move"),
    ],
)
def test_commands_refuse_other_notations(text, game, complaint):
    assert complaint in mijnlieff("analyse", text, "--game", game, status=2).stderr
    assert complaint in mijnlieff("review", "-", "--game", game, input=text, status=2).stderr
    done = mijnlieff("analyse", "-", "--game", game, input=text, status=2)
    assert complaint in done.stderr and not done.stdout


def test_random_text_is_refused_or_read_whole():
    """Without a comment's or a side line's brackets, a title or a tag, nothing may hide a square or a word."""
    pieces = ["a1", "b2", "C3", "d10", "1", "2.", "3)", "...", "?", "!", "#", "1st", "1-0", "*", '"', "[", "]", "pass"]
    pieces += ["start", "x@", "push ", "@", "=", "-", "/", "é", "zq", "\0", ":", "$", "}", *", " * 3, *" " * 10]
    rng = random.Random(0)
    accepted = 0
    for _ in range(30_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            written = read_position(text)
        except InputError:
            continue
        if written.rows:  # The game checks each of a diagram's marks.
            assert written.rows in text
            text = text.replace(written.rows, " ", 1)
        letters_read = re.sub(r"[^a-z]|start|pass|st", "", "".join(written.moves).lower())
        assert letters_read == re.sub(r"[\W\d_]|start|pass|st", "", text.lower()), text
        squares_read = [move.rpartition("@")[2] for move in written.moves if move != "pass"]
        assert squares_read == re.findall(r"[a-zA-Z][0-9]+", text), text
        assert not set(text) & set("=\0}"), text
        assert written.moves or written.rows or "start" in text or not text.strip(), text
        accepted += bool(written.moves)
    assert accepted > 1000


def test_a_slip_in_an_annotated_game_never_loses_a_move_silently():
    """One character is replaced at random. The text must then be refused, or still hold four moves."""
    text = '[Event "Club"]\n1. push a1?! {a remark} pusher@c3 (1... x@d4)\n2. 1st pull@a3, 2nd +@b2 1-0'
    rng = random.Random(0)
    accepted = 0
    for _ in range(3000):
        place = rng.randrange(len(text))
        changed = text[:place] + rng.choice(string.printable.replace(";", "")) + text[place + 1 :]
        with contextlib.suppress(InputError):
            assert len(Position.parse(changed).moves) == 4, changed
            accepted += 1
    assert 100 < accepted < 1500


@pytest.mark.parametrize("piece", [";", " ;", "(", "{", '[Ab "', "a", "a ", "1", ".", "Abc d\n", "'", "{'", "-/", " "])
def test_the_longest_text_is_refused_quickly(piece):
    text = piece * ((MAX_CHARACTERS - 2) // len(piece)) + " ~"
    began = time.process_time()
    with pytest.raises(InputError):
        Position.parse(text)
    assert time.process_time() - began < 2


def test_a_tag_sets_up_mijnlieff_too_and_side_lines_begin_at_the_first_move():
    assert Position.parse('[FEN "..../..d./..../P... last=c3"] x@b2') == Position.parse(
        "..../..d./..../P... last=c3 x@b2"
    )
    side_lines = read_position("a1 b1 (b2 c1 (c3 a2) b3) (c2) c3").side_lines
    assert side_lines == [["a1", "b2", "c1", "b3"], ["a1", "b2", "c3", "a2"], ["a1", "c2"]]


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
            "after diagonal@c3 the next tile goes on its diagonals",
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
