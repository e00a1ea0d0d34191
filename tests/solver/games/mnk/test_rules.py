import pickle
import random
import subprocess
import sys

import plain_mnk as plain
import pytest

from mijnlieff import IllegalMove, InputError, MnkPosition, MnkRules
from mijnlieff.games import make_game


@pytest.mark.parametrize("sizes", [(3, 3, 3), (4, 3, 3), (2, 5, 2), (6, 5, 4), (7, 7, 5), (9, 1, 3), (2, 2, 1)])
def test_random_games_follow_the_plain_rules(sizes):
    rng = random.Random(1)
    for _ in range(10):
        position, game = MnkRules(*sizes).start(), plain.start(*sizes)
        while children := plain.children(game):
            assert position.legal_moves() == tuple(children)
            assert (position.to_move, position.lead) == ("first" if plain.side(game) > 0 else "second", 0)
            move = rng.choice(list(children))
            position, game = position.play(move), children[move]
        assert (position.is_over, position.legal_moves(), position.lead) == (True, (), game.won)
        assert position.owners[0] == sum(1 << at for at, mark in enumerate(game.marks) if mark == "X")


def test_settings_rebuild_the_game():
    assert make_game("TicTacToe") == make_game(" mnk: 3, 3, 3") == MnkRules()
    rules = make_game("mnk:6,5,4", layout=None)
    assert (rules.board.width, rules.board.height, rules.settings()) == (6, 5, {"game": "mnk:6,5,4"})
    assert make_game(**rules.settings()) == rules


def test_a_position_is_a_value():
    position = MnkRules(4, 3, 3).parse("B2, a1")
    assert position == pickle.loads(pickle.dumps(position)) == eval(repr(position))
    assert position != MnkPosition.parse("b2 a1")
    assert str(position).splitlines()[:3] == [" 3  * * * *", " 2  * X * *", " 1  O * * *"]


def test_keys_merge_mirror_images_only():
    assert len({MnkPosition.parse(move).key for move in MnkPosition().legal_moves()}) == 3
    assert MnkPosition.parse("a1 b2").key != MnkPosition.parse("b2 a1").key


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"game": "mnk"}, "as mnk:M,N,K"),
        ({"game": "mnk:4,4"}, "as mnk:M,N,K"),
        ({"game": "mnk:-4,4,3"}, "as mnk:M,N,K"),
        ({"game": f"mnk:{'9' * 5000},4,3"}, "as mnk:M,N,K"),
        ({"game": "mnk:4,0,3"}, "from 1 up"),
        ({"game": "mnk:99999999,99999999,5"}, "the limit is 64"),
        ({"game": "mnk:30,1,3"}, "swap the columns"),
        ({"game": "mnk:3,3,4"}, "doesn't fit"),
        ({"game": "tictacto"}, "did you mean 'tictactoe'"),
        *(
            ({"game": "tictactoe", name: "x"}, f"{name}: only Mijnlieff")
            for name in ("layout", "hand", "gaps", "opening")
        ),
    ],
)
def test_bad_rules_are_refused(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        make_game(**settings)


@pytest.mark.parametrize(
    ("moves", "complaint"),
    [
        ("b2 b2", "move 2.*b2 is taken"),
        ("d1", "no square 'd1'"),
        ("pusher@a1", "no tiles"),
        ("a1 pass", "passes only"),
        ("a1 a2 b1 b2 c1 c2", "move 6.*the game is over"),
    ],
)
def test_bad_moves_are_explained(moves, complaint):
    with pytest.raises(IllegalMove, match=complaint):
        MnkPosition.parse(moves)


def test_effort_tells_moments_from_hours():
    assert MnkRules().start().effort() < MnkRules(5, 5, 4).start().effort() < 1
    assert MnkRules(6, 5, 4).parse("a1 c3").effort() < 1
    assert MnkRules(12, 4, 4).start().effort() > 600


def test_the_rules_load_neither_numba_nor_numpy():
    program = (
        "import sys, mijnlieff; mijnlieff.MnkPosition.parse('b2').effort();"
        "sys.exit(bool({'numba', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
