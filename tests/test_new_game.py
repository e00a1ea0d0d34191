"""The game that docs/new-game.md shows, run as it is printed there."""

import gc
import importlib
import pickle
import re
import subprocess
import sys
from functools import cache

import pytest
from commands import THREADS, answer, mijnlieff
from nodes import hidden
from paths import ROOT

from mijnlieff import InputError, Searcher, analyse
from mijnlieff.base.stopping import StopToken
from mijnlieff.cluster import atlas, prove, solve
from mijnlieff.cluster.tasks import Worker
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.own import for_workers
from mijnlieff.jobs.solve import Solving
from mijnlieff.jobs.task import Task
from mijnlieff.results import read_run

SOURCE = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "new-game.md").read_text("utf-8"))[1]
GAME = ["--game", "coins:Coins"]
WORTHS = (3, 9, 1, 2, 7, 4, 8, 5)


@cache
def lead_from(worths):
    return max(worths[0] - lead_from(worths[1:]), worths[-1] - lead_from(worths[:-1])) if worths else 0


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, which holds the game's file. Whatever a test imports from it is forgotten afterwards."""
    (tmp_path / "coins.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    importlib.invalidate_caches()
    yield tmp_path
    for name in ("coins", "other", "prices"):
        sys.modules.pop(name, None)
    gc.collect(1)


@pytest.fixture
def coins(folder):
    sys.path.append(str(folder))
    return importlib.import_module("coins")


def test_the_commands_solve_compare_report_and_audit_it(folder):
    margin = lead_from(WORTHS)
    assert answer("solve", *GAME, *THREADS, "--out", "a")["margin"] == margin > 0
    assert answer("prove", *GAME, *THREADS, "--out", "b")["margin"] == margin
    compared = mijnlieff("compare", "a", *GAME).stdout
    assert f"the first player wins by {margin}." in compared and f"A komi of {margin} for the second player" in compared
    assert "agree on every position that both know" in mijnlieff("compare", "a", "b", *GAME).stdout
    mijnlieff("report", "a", *GAME)
    assert f"<h1>The first player wins by {margin}</h1>" in (folder / "a-report.html").read_text()
    audit = answer("verify", "a", "--all", *GAME, *THREADS)
    assert (audit["verified"], audit["engine"]) == (True, "same")
    mijnlieff("book", "a", "book.parquet", *GAME)
    assert answer("analyse", *GAME, "--book", "book.parquet")["book"]
    assert answer("analyse", "--game", "coins:Coins(worths=(3, 9, 1, 2))")["best"] == ["d1"]
    assert answer("label", "--random", 5, *GAME, *THREADS)["errors"] == 0
    assert answer("match", "--games", 2, "--depth", 1, *GAME, *THREADS)["games"] == 4
    assert len(answer("review", "a1 b1 c1", *GAME)["moves"]) == 3
    assert (
        "The game is over"
        in mijnlieff("play", *GAME, "--level", "perfect", input="a1\nh1\nb1\ng1\nc1\nf1\nd1\ne1\n" * 4).stdout
    )
    for command in ("count", "census", "ablation", "certify", "explore"):
        assert "--game: " in mijnlieff(command, *GAME, *["--out", "x"] * (command == "certify"), status=2).stderr


def test_from_python_each_set_of_fields_is_another_game(coins):
    rows = [(3, 9, 1, 2), (3, 9, 2, 1), WORTHS]
    run = atlas([coins.Coins(each) for each in rows], depth=1, executor="threads")
    assert list(read_run(run.path).margins.values()) == list(map(lead_from, rows))
    assert prove(coins.Coins, executor="threads").margin == analyse(coins.Coins()).margin == lead_from(WORTHS)


def test_a_searcher_of_ones_own_is_used(coins):
    class Optimist(Searcher):
        def search(self, position, target):
            return target <= 20

    class Hopeful(coins.Coins):
        def searcher(self, table_mb=None):
            return Optimist()

    assert analyse(Hopeful(), brief=True).margin == 20


def test_the_default_search_keeps_to_a_budget_and_to_its_table(coins):
    game = coins.Coins(WORTHS + WORTHS[:4])
    searcher = game.searcher(0.001)
    assert searcher.probe_within(game.start(), lead_from(game.worths), 50) is None and searcher.nodes < 60
    assert searcher.margin(game.start()) == lead_from(game.worths) and len(searcher._table) <= 4
    large = coins.Coins(WORTHS * 3)
    assert StopToken(seconds=0.01).attempt(lambda: large.searcher().margin(large.start())) is None


def test_code_that_changes_between_calls_meets_nothing_that_was_remembered(coins, monkeypatch):
    game = coins.Coins()
    worker = Worker()

    def margins():
        task = pickle.loads(pickle.dumps(Task(Solving, for_workers(game), None, [""], [None])))
        return game.start().margin(), worker.run(task).results[0].value.margin, worker.load(Solving, task.game, None)

    *before, first_routine = margins()
    monkeypatch.setattr(coins.Row, "lead", 0)
    monkeypatch.setattr(coins.Row, "bounds", property(lambda row: Bounds(0, 0) if row.is_over else Bounds()))
    *after, second_routine = margins()
    assert (before, after) == ([lead_from(WORTHS)] * 2, [0, 0]) and second_routine is not first_routine


def test_a_run_resumes_only_on_the_callers_word(folder):
    command = ["solve", *GAME, *THREADS, "--out", "run"]
    mijnlieff(*command)
    assert "may have changed since; if it has not, give --resume" in mijnlieff(*command, status=2).stderr
    assert answer(*command, "--resume")["reused"] == 4
    other = ["solve", "--game", "coins:Coins(worths=(1, 2))", *THREADS, "--out", "run", "--resume"]
    assert "holds another run (game: coins:Coins(worths=(3, 9," in mijnlieff(*other, status=2).stderr


@pytest.mark.slow
def test_a_stored_run_imports_nothing_and_a_scripts_run_is_read_by_the_scripts_name(folder):
    main = (
        "from mijnlieff.cluster import solve\nif __name__ == '__main__': solve(Coins(), out='run', executor='threads')"
    )
    (folder / "coins.py").write_text(f"{SOURCE}\nopen('imported', 'w').close()\n{main}")
    subprocess.run([sys.executable, "coins.py"], check=True)
    (folder / "imported").unlink()
    refusal = mijnlieff("compare", "run", status=2, env=None).stderr
    assert "a run never imports code" in refusal and "--game coins:Coins" in refusal
    assert not (folder / "imported").exists()
    assert answer("compare", "run", *GAME)["margin"] == lead_from(WORTHS)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("nowhere:Coins", "", "No module named 'nowhere'"),
        ("coins:Coin", "", "did you mean 'Coins'?"),
        ("coins:Row", "", "Row is not a subclass of Game"),
        ("other:Game", "\n1 / 0", "ZeroDivisionError: division by zero, at line 2 of"),
        ("other:Game", "class (", "SyntaxError"),
        ("other:Half", "import mijnlieff\nclass Half(mijnlieff.Game): ...", "abstract methods"),
        ("other:Plain", "import coins\nclass Plain(coins.Game):\n def __init__(self, n=1): ...", "frozen dataclass"),
        ("coins:Coins(size=3)", "", "unexpected keyword argument 'size'"),
        ("coins:Coins(worths=open('x', 'w'))", "", "must be numbers, text or tuples"),
        ("coins:Coins(worths=[1, 2])", "", "must be numbers, text or tuples"),
    ],
)
def test_a_game_that_cannot_be_made_is_refused_with_the_cause(folder, name, source, cause):
    (folder / "other.py").write_text(source)
    assert cause in mijnlieff("solve", "--game", name, *THREADS, status=2).stderr
    assert not (folder / "runs").exists() and not (folder / "x").exists()


def test_a_game_that_could_not_be_read_back_is_refused_before_it_runs(coins):
    with pytest.raises(InputError, match="must be numbers, text or tuples"):
        solve(coins.Coins(range(4)), executor="threads")


@pytest.mark.ray
def test_it_travels_to_a_node_that_cannot_see_its_files_and_a_missing_package_is_named(on_cluster, folder):
    (folder / "prices.py").write_text("def doubled(worth):\n    return 2 * worth\n")
    (folder / "coins.py").write_text(
        "import prices\n" + SOURCE.replace("worth if", "prices.doubled(worth) if").replace("-worth", "-2 * worth")
    )
    (folder / "other.py").write_text("import pyte\n" + SOURCE.replace("Row(self)", "pyte and Row(self)"))
    with on_cluster.shadowing(on_cluster.worker, hidden("coins", "prices", "other", "pyte")):
        assert answer("solve", *GAME, "--workers", 1, "--out", "run")["margin"] == 2 * lead_from(WORTHS)
        perfect = "--first", "perfect", "--second", "perfect", "--depth", 0, "--games", 1
        assert answer("match", *GAME, *perfect, "--book", "run")["first"] == 1
        refusal = mijnlieff("solve", "--game", "other:Coins", "--depth", 0, status=1).stderr
    assert {row.host for row in read_run("run").subtrees} == {"one"}
    assert "No module named 'pyte'. Install pyte on every node" in refusal
