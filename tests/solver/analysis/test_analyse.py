import json
import random
import subprocess
import sys

import plain_rules
import pytest
from commands import answer, begin, mijnlieff
from games import SMALL, SMALL_FLAGS, random_game, random_rules
from runs import make_run

from mijnlieff import Position, Rules, analyse
from mijnlieff.analysis.book import Found
from mijnlieff.jobs import Count, Solve
from mijnlieff.results import opening_book
from mijnlieff.results.data import OPENING_BOOK


def assert_is_perfect(position, line, margin):
    for move in line:
        position = position.play(move)
        assert position.margin() == margin
    assert position.is_over


def test_options_best_moves_and_lines_equal_plain_minimax():
    rng = random.Random(5)
    for _ in range(30):
        for position, plain in random_game(rng, random_rules(rng)):
            if len(plain_rules.empty(plain)) <= 4:
                result = analyse(position)
                margins = {move: plain_rules.minimax(child) for move, child in plain_rules.children(plain).items()}
                assert result.margin == plain_rules.minimax(plain)
                assert {option.move: option.margin for option in result.options} == margins
                assert set(result.best) == {move for move, margin in margins.items() if margin == result.margin}
                assert_is_perfect(position, result.line, result.margin)


def test_the_shipped_book_agrees_with_the_search_in_every_symmetric_form():
    book, rng = opening_book(), random.Random(6)
    assert OPENING_BOOK.stat().st_size < 2_000_000
    for plies in [0, 1, 1, *[2] * 8, *[3] * 40, *[4] * 300]:
        position = Position()
        for _ in range(plies):
            position = position.play(rng.choice(position.legal_moves()))
        assert book.look_up(position).bounds.margin == position.margin()
        if plies < book.depth:
            assert_is_perfect(position, book.line(position).moves, position.margin())
    assert book.look_up(position.play(position.legal_moves()[0])) == Found()
    assert book.look_up(Rules(opening="anywhere").start()) == Found()


def test_the_book_answers_without_numba_or_ray_and_says_so():
    program = "import sys; from mijnlieff.cli.main import main; main(['analyse', 'PUSH@d4, x@b2 near@a3']); "
    program += "print({'numba', 'ray'} & set(sys.modules))"
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "(from the opening book)" in printed.splitlines()[0] and "A best line: " in printed
    assert printed.endswith("set()\n")


def test_the_json():
    assert answer("analyse", "", "--brief", "--no-book") == {
        "moves": "",
        "diagram": "..../..../..../....",
        "margin": -1,
        "winner": "second",
        "to_move": "first",
        "book": False,
        "sources": [],
    }
    full = answer("analyse", "straight@a1")
    assert (full["best"], full["options"][0]) == (["straight@d1", "straight@a4"], {"move": "straight@d1", "margin": -1})
    over = answer("analyse", "straight@a1", *full["line"])
    assert (over["margin"], over["to_move"], over["best"], over["line"]) == (-1, None, [], [])


def test_each_line_is_answered_at_once_and_a_bad_one_gets_its_own_error():
    process = begin("analyse", "-", "--brief", "--json", stdin=subprocess.PIPE)

    def ask(text):
        process.stdin.write(text)
        process.stdin.flush()
        return json.loads(process.stdout.readline())

    assert ask("\ufeffDiagonal@A1\r\n")["margin"] == -2
    assert "outside square" in ask("\r\n# a comment\r\npusher@b2\r\n")["error"]
    assert ask("start\n")["moves"] == ""
    _, errors = process.communicate()
    assert process.returncode == 2 and errors.startswith("mijnlieff: line 4: move 1")


def test_a_book_of_ones_own(tmp_path):
    run, book = make_run(tmp_path / "run", Solve((SMALL,), "", 2)), tmp_path / "book.parquet"
    mijnlieff("book", run.path, book)
    position = SMALL.parse("puller@c2")
    assert analyse(position, book=opening_book(book)).options == analyse(position).options
    assert answer("analyse", "puller@c2", *SMALL_FLAGS, "--book", book)["book"]
    assert "for other rules" in mijnlieff("analyse", "--book", book, status=2).stderr
    assert "won't be replaced" in mijnlieff("book", run.path, run.path / "subtrees.parquet", status=2).stderr


@pytest.mark.parametrize("job", [Solve((SMALL,), "pusher@a1", 1), Count((SMALL,))])
def test_only_a_solve_from_the_start_makes_a_book(tmp_path, job):
    make_run(tmp_path, job)
    assert "can't make a book" in mijnlieff("book", tmp_path, tmp_path / "book.parquet", status=2).stderr


def test_people_are_shown_the_moves_that_also_keep_the_pace():
    facts = answer("analyse", "a1 c1 b1 a2 b2 a3", "--game", "tictactoe")
    assert (set(facts["best"]), set(facts["strongest"])) == ({"c2", "b3", "c3"}, {"b3", "c3"})
    assert "Best moves: c3\n" in mijnlieff("analyse", "a1 b1 b2", "--game", "tictactoe").stdout
    result = analyse("straight@a1")
    assert result.strongest == result.best


def test_a_printed_line_says_whose_each_move_is_shows_passes_and_can_be_pasted_back():
    moves = "pusher@b1 straight@d3 straight@a3 puller@a4 pusher@b3 puller@d4 puller@c4"
    printed = mijnlieff("analyse", moves).stdout
    line = printed.partition("A best line: ")[2].partition("\n\n")[0]
    assert "Diagram: l.Ll/SP.s/..../.P.. last=c4" in printed
    assert line.startswith("2nd ") and line.count("2nd passes") >= 2
    assert Position.parse(f"{moves} {line}").is_over


def test_oversized_lines_are_refused_at_once_and_not_echoed():
    lines = ["start", "x" + " " * 19_000 + "y", " " * 5_000_000 + "pusher@a1", "z" * 3_000_000, "1.push a1 {#1} # why"]
    done = mijnlieff("analyse", "-", "--brief", "--json", input="\n".join(lines), status=2)
    answers = list(map(json.loads, done.stdout.splitlines()))
    assert ["margin" in each for each in answers] == [True, False, False, False, True]
    assert "limit of 20,000 characters" in answers[3]["error"] and len(done.stdout + done.stderr) < 5000
    assert (
        "standard input is closed" in mijnlieff("analyse", "-", prefix=["sh", "-c", '"$@" <&-', "sh"], status=2).stderr
    )
