import pickle
import random
import xml.etree.ElementTree as xml

import plain_rules
import pytest
from games import random_game, random_rules, reference

from mijnlieff import IllegalMove, InputError, Position, Rules
from mijnlieff.analysis.position import analyse
from mijnlieff.core.layout import Layout
from mijnlieff.games import make_game
from mijnlieff.games.mijnlieff.box import NAMED_LAYOUTS, boxed_layouts, upright


def test_random_games_follow_the_plain_rules():
    rng, passes = random.Random(1), 0
    for _ in range(300):
        for position, plain in random_game(rng, random_rules(rng)):
            assert set(position.legal_moves()) == set(plain_rules.children(plain))
            assert position.to_move == (None if plain_rules.is_over(plain) else ("first", "second")[plain.player])
            assert position.score == tuple(map(plain_rules.score, plain.placed))
            assert position.lead == plain_rules.lead(plain)
            passes += position.passed is not None
    assert passes > 100


def test_moves_are_read_however_they_are_written():
    tidy = Position.parse("pusher@a1 diagonal@c3 straight@b2 puller@b4")
    assert Position.parse("1. PUSH@A1, x @ c3;\t2. +@b2 Near@b4\r\n") == tidy
    assert eval(repr(tidy)) == tidy == pickle.loads(pickle.dumps(tidy))


def test_playing_leaves_a_position_as_it_was():
    start = Position()
    start.play("pusher@a1")
    assert start == Position() and len(start.legal_moves()) == 48
    with pytest.raises(AttributeError):
        start.moves = ("pusher@a1",)


def test_a_forced_pass_may_be_written():
    rules = Rules("xxxx")  # A single row has no diagonals.
    position = rules.parse("diagonal@a1")
    assert (position.passed, position.to_move, len(position.legal_moves())) == ("second", "first", 12)
    assert rules.parse("diagonal@a1 pass pusher@b1") == rules.parse("diagonal@a1 pusher@b1")
    assert "passed" in str(position)


@pytest.mark.parametrize(
    ("rules", "moves", "complaint"),
    [
        (Rules(), "pusher@b2", r"move 1, .*outside square.* on a1 b1 c1 d1 a2 d2 a3 d3 a4 b4 c4 d4\.$"),
        (Rules(), "puller@a1 pusher@d4", r"move 2, .*goes next to it.*second player.* on b1 a2 b2\.$"),
        (Rules(), "puller@a1 pusher@a1", "a1 is taken"),
        (Rules(), "puler@a1", "did you mean 'puller'"),
        (Rules(), "pusher@e1", "no square 'e1'"),
        (Rules(), "a1", "tile@square"),
        (Rules(), "pusher@a1 pass", "move 2, .*only when no square is legal"),
        (Rules(hand="pusher=1,puller=1"), "pusher@a1 pusher@c3 pusher@a2", "first player has no pusher left"),
        (Rules("xx.x"), "straight@a1 straight@d1", "a gap in the board stops straight@a1"),
        (Rules("x"), "pusher@a1 pusher@a1", r"the game is over; .* at a time\.$"),
    ],
)
def test_an_illegal_move_is_explained(rules, moves, complaint):
    with pytest.raises(IllegalMove, match=complaint):
        rules.parse(moves)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"layout": "13x2"}, "layout: it has 26 squares, and the limit is 25"),
        ({"layout": "999999999x2"}, "each side of 999999999x2 must be from 1 to 26"),
        ({"layout": "0x4"}, "each side"),
        ({"hand": "pusher=1/"}, "holds no tiles"),
        ({"hand": "pusher=1/pusher=2/pusher=3"}, "that is 3 hands"),
        ({"layout": "xxo/xxx"}, "layout: row 1 holds 'o'"),
        ({"layout": "xxo\nxxx"}, "layout: row 1 holds 'o'"),
        ({"layout": "../.."}, "layout: it has no squares"),
        ({"layout": "rign"}, "did you mean 'ring'"),
        ({"layout": "xx xx\nxx xx"}, "could be a gap or just spacing"),
        ({"layout": "x" + "." * 30 + "x"}, "32 squares across"),
        ({"hand": "pusher=4"}, "hand: 'pusher=4' needs a count from 0 to 3"),
        ({"hand": "pusher=1,push=1"}, "given twice"),
        ({"hand": "pusher=0"}, "holds no tiles"),
        ({"hand": "queen=1"}, "'queen' is not a tile"),
        ({"gaps": "blok"}, "gaps: .*did you mean 'block'"),
        ({"opening": "inside"}, "opening: "),
    ],
)
def test_bad_rules_are_refused_by_name(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        Rules(**settings)


@pytest.mark.parametrize(
    "drawing",
    [
        ".XX/XXX/XX",
        "\ufeff.##\r\n\r\n###\r\n##\r\n\r\n",
        ". x x\nx x x\nx x",
        "    x x\n  x x x\n  x x  ",
        " xx\nxxx\nxx",
        "# My board\n.xx\nxxx\nxx.",
        ",x,x\nx,x,x\nx,x,\n,,",
        "\tx\tx\nx\tx\tx\nx\tx\t",
        ". x x / x x x / x x .",
    ],
)
def test_a_layout_is_read_as_people_draw_it(drawing):
    assert Rules(drawing).layout == ".xx/xxx/xx."


def test_the_box_makes_sixty_layouts():
    boxed = set(boxed_layouts())
    assert len(boxed) == 60
    assert {upright(Layout.parse(row["layout"])) for row in reference("layouts")} <= boxed
    assert [name for name in NAMED_LAYOUTS if upright(Rules(name).board) not in boxed] == ["diamond"]


def test_a_position_draws_itself():
    position = Position.parse("pusher@a1 diagonal@c3")
    assert [line.split() for line in str(position).splitlines()[:5]] == [
        ["4", ".", "*", ".", "*"],
        ["3", ".", ".", "diag", "."],
        ["2", ".", "*", ".", "*"],
        ["1", "PUSH", ".", ".", "."],
        ["a", "b", "c", "d"],
    ]
    picture = xml.fromstring(position._repr_svg_())
    assert (len(picture.findall("{*}rect")), len(picture.findall("{*}circle"))) == (16, 4)
    assert {"PUSH", "diag"} <= {text.text for text in picture.findall("{*}text")}


def test_natural_arguments():
    position = Position.parse("pusher@a1 diagonal@c3")
    assert (
        Position.parse(position.moves) == Position().after(["PUSH@a1", "x@c3"]) == Rules().parse(iter(position.moves))
    )
    assert Rules(["xxx", ".xx"], {"Pusher": 2, "pull": 1}) == Rules("xxx/.xx", "pusher=2,puller=1")
    assert (
        analyse("pusher@a1 diagonal@c3", brief=True)
        == analyse(position.moves, brief=True)
        == analyse(position, brief=True)
    )


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: Rules(layout=4), "layout: expected text, or a list of rows, not int 4"),
        (lambda: Rules(hand=[2, 2]), "hand: expected text, or counts such as"),
        (lambda: Rules(gaps=True), "gaps: expected 'block' or 'cross', not bool True"),
        (lambda: Position("pusher@a1"), "rules: expected Rules, not str 'pusher@a1'"),
        (lambda: Position.parse(None), "moves: expected text, or a list of moves, not NoneType"),
        (lambda: Position().after({"pusher@a1"}), "moves: expected text, or a list of moves, not set"),
        (lambda: Position().after([("pusher", "a1")]), "moves: expected each move as text, not tuple"),
        (lambda: Position().play(["pusher@a1"]), "move: expected one move as text, not list"),
        (lambda: analyse(1), "position: expected a position, rules, or moves, not int 1"),
        (lambda: analyse("", book="book.parquet"), "book: expected a book from opening_book"),
    ],
)
def test_a_wrong_type_is_named(call, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        call()
    assert isinstance(raised.value, TypeError)


def test_a_stored_config_may_spell_tic_tac_toe_with_hyphens():
    assert make_game("Tic-Tac-Toe") == make_game("tictactoe")


def test_sizes_and_a_hand_for_each_player():
    assert Rules("5x4") == Rules(" 5 × 4") == Rules("5X4") == Rules("/".join(["xxxxx"] * 4)) and Rules("4x4") == Rules()
    unequal = Rules(hand="push=2 / pull=1, diag=3")
    assert unequal == Rules(hand=({"pusher": 2}, "puller=1,diagonal=3")) == make_game(**unequal.settings())
    assert unequal.start().hands == (
        {"pusher": 2, "diagonal": 0, "puller": 0},
        {"pusher": 0, "diagonal": 3, "puller": 1},
    )
    assert Rules(hand="pusher=2/push=2") == Rules(hand="pusher=2")
