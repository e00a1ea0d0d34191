"""Books, shipped proofs and runs answer through one look-up, for every command."""

import random

import pytest
from commands import THREADS, answer, mijnlieff
from edited_runs import edited_run
from games import SMALL, SMALL_FLAGS
from runs import make_proof, make_run

from mijnlieff import InputError, Rules, analyse
from mijnlieff.analysis.oracle import Oracle
from mijnlieff.cluster import label, match, prove, verify
from mijnlieff.core.bounds import Bounds
from mijnlieff.jobs import Atlas, Count, Solve
from mijnlieff.results import opening_book

pytestmark = pytest.mark.usefixtures("coarse_counts")

QUIETLY = {"executor": "threads", "progress": False}
TWELVE = "pusher=3,straight=3,diagonal=3,puller=3"
LARGE = Rules("5x5", TWELVE)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    return {
        "solve": make_run(folder / "solve", Solve((SMALL,), "", 2)),
        "unfinished": make_run(folder / "unfinished", Solve((SMALL,), "", 2), stop_after=30),
        "prove": make_proof(folder / "prove", SMALL.start(), 100),
        "count": make_run(folder / "count", Count((SMALL,))),
        "atlas": make_run(folder / "atlas", Atlas((Rules("2x3"), SMALL), depth=1)),
        "label": label(random=60, plies=(1, 2), rules=SMALL, out=folder / "label", **QUIETLY),
        "match": match(SMALL, games=1, depth=1, out=folder / "match", **QUIETLY),
    }


@pytest.mark.parametrize("kind", ["solve", "unfinished", "prove", "count", "atlas", "label", "match"])
def test_any_run_is_a_book_of_true_bounds_in_every_symmetric_form_and_under_either_opening_rule(runs, kind):
    anywhere = Rules(SMALL.layout, SMALL.hand, opening="anywhere")
    book = opening_book(runs[kind].path, anywhere)
    assert not book.look_up(anywhere.start()).sources
    known = 0
    for first in anywhere.start().legal_moves():
        after = anywhere.parse(first)
        for position in (after, *map(after.play, after.legal_moves()[::5])):
            bounds, sources = book.look_up(position)
            margin = position.margin()
            assert not bounds.contradicts(Bounds(margin, margin)), position
            assert sources == (() if bounds == Bounds() else (f"the run in {runs[kind].path}",))
            assert book.look_up(anywhere.parse(position.diagram)).bounds == bounds
            known += bool(sources)
    assert known >= 4
    assert not book.look_up(Rules(SMALL.layout, SMALL.hand, reach="pusher=knight").parse("puller@a1")).sources


def test_the_opening_book_knows_a_diagram_and_the_other_opening_rule():
    chance = random.Random(1)
    anywhere = Rules(opening="anywhere")
    book = opening_book(rules=anywhere)
    for plies in [1, 2, 3, 3, 4, 4] * 5:
        position = Rules().start()
        for _ in range(plies):
            position = position.play(chance.choice(position.legal_moves()))
        drawn = anywhere.parse(position.diagram)
        assert book.look_up(drawn).bounds.margin == position.margin()
        assert plies == 4 or drawn.after(book.line(drawn).moves).lead == position.margin()
    assert not book.look_up(anywhere.parse("pusher@b2")).sources
    assert analyse(anywhere, book=book).margin == 1


def test_each_command_says_which_run_answered(runs, tmp_path):
    path = runs["prove"].path
    flags = *SMALL_FLAGS, "--book", path
    name = f"the run in {path}"
    assert answer("analyse", "--brief", *flags)["sources"] == [name]
    assert answer("review", "pusher@a1", *flags)["sources"] == [name]
    assert f"(from {name})" in mijnlieff("play", "--side", "second", *flags).stdout
    jobs = {"prove": [], "label": ["-", "--brief"], "match": ["--first", "perfect", "--depth", 0, "--games", 1]}
    for job, more in jobs.items():
        printed = mijnlieff(job, *more, *flags, *THREADS, cwd=tmp_path, input="start\n").stdout
        assert name in " ".join(printed.split()), job
    assert answer("analyse", "--brief", *flags, "--no-book")["sources"] == []


def test_a_run_for_other_rules_or_one_that_cannot_be_true_is_refused(runs, tmp_path):
    assert "for other rules" in mijnlieff("analyse", "--book", runs["prove"].path, status=2).stderr
    with pytest.raises(InputError, match="has 2 boards"):
        opening_book(runs["atlas"].path)
    forged = edited_run(runs["solve"].path, tmp_path, lambda row: row._replace(margin=7, winner="first"))
    for books in [forged], [runs["count"].path, forged]:
        flags = [word for book in books for word in ("--book", book)]
        assert "CONTRADICT" in mijnlieff("analyse", *SMALL_FLAGS, *flags, status=1).stderr


@pytest.mark.parametrize("brief", [False, True])
def test_labels_are_the_same_with_a_book_and_name_it(runs, tmp_path, brief):
    positions = ["", "pusher@a1", "pusher@c3", "puller@b1 straight@a1", "puller@b1 straight@a1 pusher@a3"]
    plain, read = (
        label(positions, SMALL, tmp_path / str(bool(book)), brief=brief, book=book, **QUIETLY).table
        for book in (None, runs["solve"].path)
    )
    assert read.drop(["nodes", "source"]) == plain.drop(["nodes", "source"])
    assert list(map(bool, read["source"].to_pylist())) == [True, True, True, brief, False]
    assert read["nodes"].to_pylist()[:3] == [0, 0, 0] and not any(plain["source"].to_pylist())


def test_a_large_board_is_labelled_from_its_shipped_proof(tmp_path):
    (row,) = label([""], LARGE, tmp_path, brief=True, **QUIETLY).table.to_pylist()
    assert (row["margin"], row["nodes"], row["source"]) == (-1, 0, "the shipped proof")


def test_a_match_plays_the_same_games_with_a_book_and_resumes_only_with_the_same(runs, tmp_path):
    def play(out, **books):
        return match(SMALL, "perfect", "casual", 3, 1, tmp_path / out, **books, **QUIETLY).table

    plain = play("plain")
    read = play("read", book=runs["solve"].path)
    assert read.drop(["nodes", "source"]) == plain.drop(["nodes", "source"]) and all(read["source"].to_pylist())
    with pytest.raises(InputError, match="books: the run in"):
        play("read")


@pytest.mark.parametrize("kind", ["solve", "unfinished", "prove", "count"])
@pytest.mark.parametrize("moves", ["", "straight@c3"])
def test_a_proof_that_begins_with_a_book_is_right_and_passes_its_audit(runs, tmp_path, kind, moves):
    position = SMALL.parse(moves)
    run = prove(position, out=tmp_path, book=runs[kind].path, **QUIETLY)
    assert run.margin == position.margin() == position.play(run.tree().best_move).margin()
    assert verify(run.path, sample=1000, progress=False).margin == run.margin
    assert kind != "solve" or run.nodes == 0


def test_a_shipped_proof_answers_for_a_later_position_in_any_mirror_image(tmp_path):
    facts = answer("prove", "diagonal@e3", "--layout", "5x5", "--hand", TWELVE, "--shipped", *THREADS, cwd=tmp_path)
    assert (facts["margin"], facts["nodes"]) == (-1, 0)
    after = LARGE.parse(["diagonal@e3", facts["best_move"]])
    assert opening_book(rules=LARGE).look_up(after).bounds.at_most == -1
    facts = answer("prove", "pusher@d4", "--opening", "anywhere", "--shipped", *THREADS, cwd=tmp_path)
    assert (facts["margin"], facts["nodes"]) == (Rules().parse("pusher@d4").margin(), 0)


def test_a_best_line_follows_the_proof_before_it_searches():
    class Searched(Exception):
        pass

    class Refusing:
        def probe(self, position, *_):
            raise Searched(position)

    book = opening_book(rules=LARGE)
    with pytest.raises(Searched) as caught:
        Oracle(book, lambda _: Refusing()).line(LARGE.start())
    *followed, _ = caught.value.args[0].history()
    assert len(followed) > 3 and {book.look_up(position).bounds.margin for position in followed} == {-1}


def test_a_win_in_one_is_named_before_the_other_moves_are_settled(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mijnlieff.analysis.oracle.Oracle.options", interrupt)
    printed = mijnlieff("analyse", "a1 a8 b1 c8 c1 e8 e1 g8 f1 h6", "--game", "mnk:8,8,5", status=130).stdout
    assert "d1 wins at once, with 6 in a row." in printed
