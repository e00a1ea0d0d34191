"""The shipped proofs of large boards."""

import hashlib
import json

import pytest
from commands import THREADS, answer, mijnlieff
from paths import ROOT

from mijnlieff import Rules, analyse
from mijnlieff.cli.config import read_config
from mijnlieff.cluster import verify
from mijnlieff.games import make_game
from mijnlieff.results import opening_book, read_run
from mijnlieff.results.data import AUDITED, PROOFS
from mijnlieff.results.store.shipped import shipped_proof

CONFIGS = ROOT / "configs/large"
ATLAS_PAGE = ROOT / "docs/atlas.md"
MNK = [path for path in PROOFS if path.stem.startswith("mnk")]
TEN_TILES = ["--layout", "5x4", "--hand", "pusher=3,straight=2,diagonal=2,puller=3"]


@pytest.mark.slow
@pytest.mark.parametrize("path", PROOFS, ids=lambda path: path.stem)
def test_each_has_its_config_covers_what_it_claims_and_agrees_with_the_search(path):
    run, config = read_run(path), read_config(CONFIGS / f"{path.stem}.toml")
    rules = make_game(**{name: value for name, value in config.items() if name != "out"})
    assert run.job.games == (rules,) and shipped_proof(rules).run == run and path.stat().st_size < 1e6
    assert verify(path, sample=0).details["claims"]
    cheapest = sorted((row for row in run.subtrees if row.outcome == "answered"), key=lambda row: row.nodes)[:2]
    searcher = rules.searcher()
    assert all(searcher.probe(rules.parse(row.moves), row.asked) == row.bounds.answer(row.asked) for row in cheapest)


def test_the_boards_that_an_independent_solver_knows_are_draws():
    assert [read_run(path).margin for path in PROOFS if path.stem in ("5x4-ten", "5x5-eight")] == [0, 0]


def test_the_atlas_page_gives_what_each_proves():
    results = {0: "draw", 1: "first player by 1", -1: "second player by 1"}
    table = [line.replace("*", "").replace("`", "").split(" | ") for line in ATLAS_PAGE.read_text().splitlines()]
    published = {cells[0].removeprefix("| "): cells[3:6] for cells in table}
    for path in (each for each in PROOFS if each not in MNK):
        run = read_run(path)
        millions = f"{sum(row.nodes for row in run.subtrees) / 1e6:,.0f}"
        assert published[path.stem] == [results[run.margin], run.tree().best_move, millions]


@pytest.mark.parametrize("path", MNK, ids=lambda path: path.stem)
def test_the_tictactoe_page_gives_what_each_proves(path):
    run = read_run(path)
    name, nodes = run.job.games[0].settings()["game"].removeprefix("mnk:"), sum(row.nodes for row in run.subtrees)
    assert run.margin == 0 and f"| {name} | draw | {nodes:,} |" in (ROOT / "docs/tictactoe.md").read_text()


def test_analyse_uses_one_and_says_so():
    assert mijnlieff("analyse", "--brief", *TEN_TILES).stdout == "With perfect play: a draw (from the shipped proof).\n"
    rules = Rules(*TEN_TILES[1::2])
    assert analyse(rules, brief=True, book=opening_book(rules)).from_book and opening_book(Rules("ring")) is None


def test_a_run_can_begin_with_one(tmp_path):
    facts = answer("prove", "--shipped", *TEN_TILES, *THREADS, "--table-mb", 8, "--out", tmp_path / "run")
    assert (facts["margin"], facts["reused"], facts["search_seconds"]) == (0, facts["subtrees"], 0)
    assert "no proof of this" in mijnlieff("prove", "--shipped", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("path", AUDITED, ids=lambda path: path.stem)
def test_no_shipped_file_has_changed_since_its_audit(path):
    record = json.loads((ROOT / "results/data/audits.json").read_text()).get(path.name)
    if record is None:
        assert path in MNK and f"| `{path.stem}` | | **none** | | |" in (ROOT / "docs/checking.md").read_text()
        return
    assert record["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert record["complete"] == (record["bounds_proved"] == record["bounds"])
    share = "all" if record["complete"] else f"**{record['bounds_proved']:,} of {record['bounds']:,} bounds**"
    cells = [
        f"`{path.stem}`",
        f"{record['rows']:,}",
        share,
        f"{record['nodes'] / 1e6:,.0f}",
        f"{record['core_hours']:.3f}",
    ]
    assert f"| {' | '.join(cells)} |" in (ROOT / "docs/checking.md").read_text()
    if not record["complete"]:
        assert read_run(ROOT / "results/data/unfinished-audits" / path.stem).job.sha256 == record["sha256"]
