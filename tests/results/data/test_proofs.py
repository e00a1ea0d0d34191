"""The shipped proofs of large boards."""

import hashlib
import json
import math
import re
import shutil
from argparse import Namespace
from collections import defaultdict
from functools import cache

import pyarrow.parquet as pq
import pytest
import ship_audit
import ship_proof
from commands import THREADS, answer, mijnlieff
from paths import DATA, ROOT

from mijnlieff import MijnlieffError, Rules, analyse
from mijnlieff.cli.config import read_config
from mijnlieff.cluster import verify
from mijnlieff.results import opening_book, read_run
from mijnlieff.results.data import AUDITED, PROOFS
from mijnlieff.results.store.as_book import shipped_proof

CONFIGS = ROOT / "configs/large"
ATLAS_PAGE = ROOT / "docs/atlas.md"
MNK = [path for path in PROOFS if path.stem.startswith("mnk")]
SAMPLES = DATA / "format-1"
MARGINS = {
    "5x4-ten": 0,  # An independent solver gives this and the next.
    "5x5-eight": 0,
    "5x5-ten": 0,
    "5x5-twelve": -1,
    "6x4-twelve": 0,
    "corner-ten": 0,
    "cup-ten": 1,
    "plus-ten": 0,
}
TEN_TILES = ["--layout", "5x4", "--hand", "pusher=3,straight=2,diagonal=2,puller=3"]


@pytest.mark.slow
@pytest.mark.parametrize("path", PROOFS, ids=lambda path: path.stem)
def test_each_has_its_config_covers_what_it_claims_and_agrees_with_the_search(path):
    run = read_run(path)
    config = read_config(Namespace(config=CONFIGS / f"{path.stem}.toml"))
    rules = config.game()
    assert run.is_finished and run.job.boards == (rules,)
    assert shipped_proof(rules) == run and path.stat().st_size < 1e6
    assert verify(path, sample=0).details["claims"]
    cheapest = sorted((row for row in run.subtrees if row.outcome == "answered"), key=lambda row: row.nodes)[:2]
    searcher = rules.searcher()
    assert all(searcher.probe(rules.parse(row.moves), row.asked) == row.bounds.answer(row.asked) for row in cheapest)


@cache
def minimax_over_rows(path):
    """Return a function from moves to the bounds that a proof's rows give after them, by plain minimax."""
    [rules] = read_run(path).margins
    rows = defaultdict(list)
    inner = set()
    for row in pq.read_table(path).to_pylist():
        *before, position = rules.parse(row["moves"]).history()
        rows[position.key].append(row)
        inner.update(each.key for each in before)
    known = {}

    def bounds(position):
        if (key := position.key) not in known:
            lows = [row["at_least"] for row in rows[key] if row["at_least"] is not None]
            highs = [row["at_most"] for row in rows[key] if row["at_most"] is not None]
            if key in inner or any(row["outcome"] == "split" for row in rows[key]):
                best = max if position.to_move == "first" else min
                children = [bounds(position.play(move)) for move in position.legal_moves()]
                lows.append(best(low for low, _ in children))
                highs.append(best(high for _, high in children))
            known[key] = max(lows, default=-math.inf), min(highs, default=math.inf)
        return known[key]

    return lambda moves: bounds(rules.parse(moves))


@pytest.mark.parametrize("path", [path for path in PROOFS if path not in MNK], ids=lambda path: path.stem)
def test_each_margin_follows_from_the_rows(path):
    margin = MARGINS[path.stem]
    assert minimax_over_rows(path)("") == (margin, margin)
    assert read_run(path).margin == margin


@pytest.mark.parametrize(
    ("tile", "leads"), [("pusher", (2, 1, 1)), ("straight", (1, 1, 1)), ("diagonal", (3, 2, 1)), ("puller", (2, 1, 1))]
)
def test_each_first_move_on_5x5_has_the_margin_and_the_reply_that_the_atlas_page_gives(tile, leads):
    bounds_after = minimax_over_rows(next(path for path in PROOFS if path.stem == "5x5-twelve"))
    [line] = (line for line in ATLAS_PAGE.read_text().splitlines() if line.startswith(f"| {tile.title()} |"))
    cells = re.findall(r"(\d), `(\S+)`", line)
    for square, lead, (published, reply) in zip(("a1", "b1", "c1"), leads, cells, strict=True):
        assert int(published) == lead
        assert bounds_after(f"{tile}@{square}") == (-lead, -lead)
        assert bounds_after(f"{tile}@{square} {reply}")[1] == -lead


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
    name = run.job.game.settings()["game"].removeprefix("mnk:")
    nodes = sum(row.nodes for row in run.subtrees)
    assert run.margin == 0 and f"| {name} | draw | {nodes:,} |" in (ROOT / "docs/tictactoe.md").read_text()


def test_analyse_uses_one_and_says_so():
    assert mijnlieff("analyse", "--brief", *TEN_TILES).stdout == "With perfect play: a draw (from the shipped proof).\n"
    rules = Rules(*TEN_TILES[1::2])
    assert analyse(rules, brief=True, book=opening_book(rules=rules)).from_book
    assert opening_book(rules=Rules("ring")) is None


def test_a_run_can_begin_with_one(tmp_path):
    facts = answer("prove", "--shipped", *TEN_TILES, *THREADS, "--table-mb", 8, "--out", tmp_path / "run")
    assert (facts["margin"], facts["reused"], facts["search_seconds"]) == (0, facts["subtrees"], 0)
    assert "no proof of this" in mijnlieff("prove", "--shipped", "--layout", "ring", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("path", AUDITED, ids=lambda path: path.stem)
def test_no_shipped_file_has_changed_since_its_audit(path):
    record = json.loads((ROOT / "results/data/audits.json").read_text())[path.name]
    assert record["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    millions = record["nodes"] / 1e6
    row = f"| `{path.stem}` | {record['rows']:,} | all | {millions:,.0f} | {record['core_hours']:.3f} |"
    assert row in (ROOT / "docs/checking.md").read_text()


def test_only_a_finished_proof_from_the_start_is_shipped(monkeypatch, tmp_path):
    monkeypatch.setattr(ship_proof, "PROOFS", tmp_path)
    for name, complaint in (("unfinished-proof", "not the folder of a finished run"), ("finished", "not a proof")):
        with pytest.raises(MijnlieffError, match=complaint):
            ship_proof.ship(SAMPLES / name)
    ship_proof.ship(SAMPLES / "proof")
    assert [path.name for path in tmp_path.iterdir()] == ["proof.parquet"]
    assert read_run(tmp_path / "proof.parquet").table == read_run(SAMPLES / "proof").table


def test_only_a_finished_audit_of_a_shipped_file_is_recorded(monkeypatch, tmp_path):
    folder = shutil.copytree(SAMPLES / "audit", tmp_path / "audit")
    with pytest.raises(MijnlieffError, match="not an audit of a file that the package has"):
        ship_audit.record_of(folder)
    proof = SAMPLES / "proof/subtrees.parquet"
    monkeypatch.setattr(ship_audit, "AUDITED", [proof])
    with pytest.raises(MijnlieffError, match="not the folder of a finished run"):
        ship_audit.record_of(SAMPLES / "unfinished-audit")
    record = ship_audit.record_of(folder)[proof.name]
    assert record["sha256"] == hashlib.sha256(proof.read_bytes()).hexdigest()
    assert record["rows"] == pq.read_table(proof)["outcome"].to_pylist().count("answered")
    assert record["nodes"] == sum(pq.read_table(folder / "subtrees.parquet")["nodes"].to_pylist())
