import random

import plain_rules
import pytest
from commands import answer, mijnlieff
from games import SMALL, random_game

from mijnlieff import MnkRules, Position, Rules, review
from mijnlieff.analysis.review import JudgedMove, Review
from mijnlieff.cli.review import review_in_words
from mijnlieff.results import opening_book

WIDE = Rules("5x5", "pusher=3,straight=3,diagonal=3,puller=3")
GAME = "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4 puller@c4"


@pytest.mark.parametrize("seed", range(12))
def test_each_move_is_judged_as_plain_minimax_would(seed):
    positions, plains = zip(*list(random_game(random.Random(seed), SMALL))[3:], strict=True)
    game = SMALL.parse(positions[0].diagram).after(positions[-1].moves[3:])
    for judged, before, plain, then in zip(review(game).moves, positions, plains, plains[1:], strict=False):
        margins = {move: plain_rules.minimax(child) for move, child in plain_rules.children(plain).items()}
        assert (judged.player, judged.before) == (before.to_move, plain_rules.minimax(plain))
        assert judged.after == plain_rules.minimax(then) == margins[judged.move]
        assert set(judged.best) == {move for move, margin in margins.items() if margin == judged.before}
        end = before.play(judged.move).after(judged.refutation)
        assert (end.is_over and end.lead == judged.after) if judged.is_slip else not judged.refutation


def test_it_opens_with_the_move_that_decided_the_game(tmp_path):
    printed = mijnlieff("review", GAME).stdout
    assert printed.startswith("Move 4 decided the game: the second player's puller@a4.")
    assert "Punished by: 1st" in printed and "passes" in printed
    (tmp_path / "game.txt").write_text(f"Club night\n{GAME}  # adjourned\n", "utf-16")
    facts = answer("review", tmp_path / "game.txt")
    assert facts == answer("review", "-", input=GAME)
    assert [move["after"] for move in facts["moves"]] == [-1, 1, -1, 1, 1, 2, 2] and facts["decisive"] == 3
    assert {"move", "player", "before", "after", "best", "refutation"} <= set(facts["moves"][0])


def test_in_a_race_the_better_moves_keep_the_pace():
    judged = review(MnkRules().parse("a1 c1 b1 a2 b2 a3 c2")).moves[-1]
    assert (set(judged.best), set(judged.strongest), judged.is_slip) == ({"c2", "b3", "c3"}, {"b3", "c3"}, False)


def test_a_win_on_the_spot_that_is_passed_up_is_marked_though_it_is_no_slip():
    args = "review", "a1 b1 a2 c2 b2", "--game", "tictactoe"
    assert "passes up a win on the spot (a3)" in mijnlieff(*args).stdout
    assert [move["missed_win"] for move in answer(*args)["moves"]] == [[], [], [], [], ["a3"]]
    missed = review(MnkRules().parse(args[1])).moves[-1]
    assert (missed.is_slip, missed.mark) == (False, "?!")
    assert review(MnkRules().parse("a1 b1 a2 c2 a3")).moves[-1].missed_win == ()


def test_its_table_can_be_pasted_back():
    assert Position.parse(mijnlieff("review", GAME).stdout.split("\n\n")[1]).text == GAME


@pytest.mark.parametrize("name", ["gmae.txt", "games/monday", "~/pool.pgn"])
def test_a_mistyped_file_name_is_named(name):
    assert "game: can't read" in mijnlieff("review", name, status=2).stderr


@pytest.mark.slow
def test_what_there_is_no_time_for_is_left_unjudged():
    judged = review(Rules("6x4", "pusher=3,straight=3,diagonal=3,puller=3").parse("pusher@a1 pusher@c3"), seconds=0.1)
    assert [(move.move, move.before) for move in judged.moves] == [("pusher@a1", None), ("pusher@c3", None)]


def test_a_game_without_moves_is_refused():
    assert review(Position()).moves == ()
    assert "no moves" in mijnlieff("review", "start", status=2).stderr


def test_a_book_gets_no_credit_if_no_move_is_judged():
    book = opening_book(rules=WIDE)
    position = WIDE.parse(WIDE.parse("pusher@a1").diagram).play("pusher@d4")
    assert book.look_up(position).sources
    judged = review(position, book=book, seconds=0.1)
    assert [move.after for move in judged.moves] == [None]
    assert judged.sources == ()


def test_a_book_judges_the_first_moves_when_there_is_no_time_for_the_later_ones():
    position = WIDE.parse("diagonal@a1 pusher@c3 pusher@a2 pusher@e5")
    judged = review(position, book=opening_book(rules=WIDE), seconds=0.1)
    assert [(move.before, move.after) for move in judged.moves] == [(-1, -3), (-3, -3), *[(None, None)] * 2]
    assert "straight@a1" in judged.moves[0].best and "pusher@a1" not in judged.moves[0].best
    words = review_in_words(judged)
    assert "no time to judge moves 3 to 4" in words and "gives up 2 lines" in words and "shipped proof" in words


def test_no_move_is_called_decisive_while_a_later_one_is_unjudged():
    blunder = JudgedMove("b1", "first", before=1, after=-1)
    assert Review(Position(), (blunder, JudgedMove("a1", "second", -1, -1))).decisive == 0
    assert Review(Position(), (blunder, JudgedMove("a1", "second"))).decisive is None
