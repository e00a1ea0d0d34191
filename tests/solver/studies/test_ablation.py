import json
import subprocess
import sys

import plain_mnk
import plain_rules
import pyarrow.parquet as pq
import pytest

from mijnlieff import MijnlieffError, MnkRules, Rules, ablation
from mijnlieff.cli.main import main
from mijnlieff.studies.ablation import search
from mijnlieff.studies.ablation.recount import count_alpha_beta
from mijnlieff.studies.census.take import take_census

TECHNIQUES = ["minimax", "alpha-beta", "table", "symmetry", "ordering", "solver"]
SMALL = [
    MnkRules(),
    MnkRules(4, 2, 3),
    MnkRules(3, 3, 2),
    Rules("xxx/xxx", "pusher=1,straight=1,puller=1"),
    Rules("xxx/xxx", "pusher=1,puller=3/straight=2"),
    Rules("xxxx/xxx.", "pusher=2,puller=2"),
    Rules("xxx/x.x/xxx", "straight=2,diagonal=2", "cross"),
    Rules("xxx/xxx/xxx", "diagonal=3,puller=1", opening="anywhere"),
]


def plain_margin(rules):
    if isinstance(rules, MnkRules):
        return plain_mnk.minimax(plain_mnk.start(rules.columns, rules.rows, rules.k))[0]
    return plain_rules.minimax(plain_rules.start(rules.layout, rules.hand, rules.gaps, rules.opening, rules.reach))


@pytest.mark.parametrize("rules", SMALL, ids=repr)
def test_no_technique_changes_the_margin(rules):
    rows = list(ablation(rules, 2_000_000))
    assert [(row.technique, row.method, row.margin) for row in rows] == [
        (technique, "searched", plain_margin(rules)) for technique in TECHNIQUES
    ]
    assert rows[0].nodes == 1 + sum(take_census(rules).perft)
    cramped = search.measure(rules.masks, search.ALPHA_BETA | search.TABLE | search.SYMMETRY, 2_000_000, 1)
    assert cramped.margin == plain_margin(rules)


def test_each_technique_saves_nodes_at_tictactoe():
    rows = list(ablation(MnkRules(), 1_000_000))
    nodes = [row.nodes for row in rows]
    assert nodes[0] == 549_946 and nodes == sorted(set(nodes), reverse=True)
    assert rows[2].stored > rows[3].stored > rows[4].stored > rows[1].stored == 0


@pytest.mark.parametrize("sizes", [(3, 3, 3), (4, 3, 3), (4, 3, 4), (4, 4, 3)])
def test_counting_alpha_beta_equals_running_it(sizes):
    run = search.measure(MnkRules(*sizes).masks, search.ALPHA_BETA, 10**8, 0)
    assert count_alpha_beta(MnkRules(*sizes).masks) == (run.margin, run.nodes)


def test_rows_beyond_the_budget_say_so():
    rows = list(ablation(MnkRules(), 2000))
    assert [row.method for row in rows] == ["counted", "counted", "cut off", "searched", "searched", "searched"]
    assert (rows[0].nodes, rows[0].seconds, rows[2].nodes, rows[2].margin) == (549_946, None, 2000, None)


def test_a_changed_margin_is_a_loud_error(monkeypatch):
    monkeypatch.setattr(search, "margin_at_start", lambda *_: 1)
    with pytest.raises(MijnlieffError, match="margin changed"):
        list(ablation(MnkRules(), 1_000_000))


def test_the_command_writes_parquet_and_never_overwrites(tmp_path, capsys):
    command = ["ablation", "--game", "tictactoe", "--json", "--out", str(tmp_path)]
    assert main(command) == 0
    printed, path = json.loads(capsys.readouterr().out), tmp_path / "ablation.parquet"
    table, written = pq.read_table(path), path.read_bytes()
    assert table.select(list(printed["rows"][0])).to_pylist() == printed["rows"]
    assert json.loads(table.schema.metadata[b"mijnlieff"]).items() >= {"format": 1, "kind": "ablation"}.items()
    assert main(command) == 2
    assert "exists already" in capsys.readouterr().err and path.read_bytes() == written


def test_each_run_gets_a_new_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["ablation", "--game", "tictactoe"]) == main(["ablation", "--game", "tictactoe"]) == 0
    assert capsys.readouterr().out.startswith("mnk:3,3,3: a draw.")
    assert len(list(tmp_path.glob("runs/*/ablation.parquet"))) == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["--budget", "0"], "budget"), (["--game", "mnk:5,5,4"], "is 16"), (["--out", __file__], "can't write")],
)
def test_bad_input(capsys, arguments, complaint):
    assert main(["ablation", *arguments]) == 2
    assert complaint in capsys.readouterr().err


def test_a_fresh_process_runs_from_the_cache(tmp_path):
    arguments = ["ablation", "--game", "tictactoe", "--budget", "5000", "--json", "--out", tmp_path]
    rows = json.loads(subprocess.check_output([sys.executable, "-m", "mijnlieff.cli", *arguments]))["rows"]
    assert [row["nodes"] for row in rows] == [row.nodes for row in ablation(MnkRules(), 5000)]
