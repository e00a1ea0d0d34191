"""The job that docs/new-job.md shows, run as it is printed there."""

import importlib
import re
import sys

import plain_rules
import pytest
from commands import THREADS, answer, mijnlieff
from games import plain_start
from paths import ROOT
from runs import make_run

from mijnlieff import Rules
from mijnlieff.jobs import JOBS
from mijnlieff.results import read_run

SOURCE = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "new-job.md").read_text("utf-8"))[1]
TINY = Rules("xxx/xxx", "pusher=1,straight=1,puller=1")
FLAGS = ["--layout", TINY.layout, "--hand", TINY.hand, *THREADS]


@pytest.fixture
def traps(tmp_path, monkeypatch):
    (tmp_path / "traps.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    kind = importlib.import_module("traps").Traps
    monkeypatch.setitem(JOBS, "traps", kind)
    yield kind
    del sys.modules["traps"]


def test_it_is_short():
    assert len(SOURCE.splitlines()) < 60


def test_its_rows_are_those_of_plain_minimax(traps):
    facts = answer("traps", *FLAGS, "--out", "run")
    rows = read_run("run").table.to_pylist()
    assert len(rows) == facts["subtrees"] > 1
    for row in rows:
        position = plain_rules.children(plain_start(TINY))[row["moves"]]
        margins = [plain_rules.minimax(child) for child in plain_rules.children(position).values()]
        assert (row["best"], row["legal"]) == (margins.count(plain_rules.minimax(position)), len(margins))
    assert facts["best"] / facts["legal"] == min(row["best"] / row["legal"] for row in rows)
    assert f"After {facts['moves']}, {facts['best']} of" in mijnlieff("traps", *FLAGS, "--out", "run").stdout


def test_it_resumes_has_a_dry_run_and_keeps_its_folder(traps, tmp_path):
    make_run(tmp_path / "run", traps((TINY,), "", 2), stop_after=3)
    assert answer("traps", *FLAGS, "--depth", 2, "--out", "run", "--dry-run")["reused"] == 3
    assert "it is of kind traps, not solve" in mijnlieff("solve", *FLAGS, "--out", "run", status=2).stderr
    assert answer("traps", *FLAGS, "--depth", "auto", "--out", "run")["reused"] == 3
    assert read_run("run").is_finished
    assert "holds subtrees from `mijnlieff traps`" in mijnlieff("compare", "run", status=2).stderr
