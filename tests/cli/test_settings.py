"""Flags and config files: good ones however they were saved, and bad ones refused by name before Ray starts."""

import argparse
import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from paths import ROOT

from mijnlieff import Rules
from mijnlieff.cli.config import add_run_arguments, read_config
from mijnlieff.cli.main import main
from mijnlieff.cluster.executors.on_ray.link import DriverProcess
from mijnlieff.cluster.settings import Settings
from mijnlieff.results import read_run

CONFIGS = ROOT / "configs"
CLEAN = 'layout = "ring"\ngaps = "cross"\ndepth = 3\ntable_mb = 2\n'


def settings(*args):
    parser = argparse.ArgumentParser()
    add_run_arguments(parser, "depth")
    return read_config(parser.parse_args(list(map(str, args))))


@pytest.fixture
def refusal(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(DriverProcess, "open", lambda _: pytest.fail("Ray was started"))

    def refuse(*args):
        assert main(list(args)) == 2
        assert not (tmp_path / "runs").exists()
        return capsys.readouterr().err

    return refuse


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.upper().replace("_", "-").encode(),
        ("# Caf\xe9\n" + CLEAN.replace("3", '"3"')).encode("cp1252"),
    ],
)
def test_a_config_as_people_save_it(tmp_path, saved):
    (tmp_path / "run.toml").write_bytes(saved)
    read = settings("--config", tmp_path / "run.toml")
    assert (read.game(), read.own["depth"], read.settings.table_mb) == (Rules("ring", gaps="cross"), 3, 2)


def test_flags_win_over_the_config_and_it_over_the_environment(monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", "127.0.0.1:1")

    def is_local(*args):
        return settings(*args).settings.make_executor().is_local

    assert not is_local() and not is_local("--config", CONFIGS / "cluster.toml")
    assert is_local("--config", CONFIGS / "laptop.toml")
    read = settings("--config", CONFIGS / "cluster.toml", "--address", "127.0.0.1:2", "--depth", 1)
    assert (read.own, read.settings) == ({"depth": 1}, Settings("~/runs/cluster", "127.0.0.1:2"))


def test_a_matchs_config_may_give_its_games_and_players(tmp_path):
    (tmp_path / "match.toml").write_text('game = "tictactoe"\ngames = 7\ndepth = 0\nsecond = "perfect"\nseed = 3')
    flags = ["--config", tmp_path / "match.toml", "--executor", "threads", "--out", tmp_path / "run", "--seed", 4]
    assert main(["match", *map(str, flags)]) == 0
    run = read_run(tmp_path / "run")
    assert (run.games, run.job.first, run.job.second, run.job.seed) == (7, "casual", "perfect", 4)


def test_games_as_text_still_choose_the_rules(tmp_path):
    (tmp_path / "atlas.toml").write_text('games = ["tictactoe", "mnk:4,3,3"]')
    assert len(settings("--config", tmp_path / "atlas.toml").games()) == 2


def test_the_shipped_configs():
    games = {path.stem: len(settings("--config", path).games()) for path in CONFIGS.glob("*.toml")}
    assert games == {"laptop": 1, "cluster": 1, "small": 1, "hands": 25, "reaches": 25}


def test_the_launcher_example_passes_rays_schema():
    from importlib.metadata import distribution

    schema = json.loads(distribution("ray").locate_file("ray/autoscaler/ray-schema.json").read_text())
    jsonschema.validate(yaml.safe_load((CONFIGS / "ray-up.yaml").read_text()), schema)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("wrokers = 2", "unknown key 'wrokers'; did you mean 'workers'?"),
        ("[solve]\ndepth = 2", "remove the line [solve]"),
        ("My settings\ndepth = 2", "line 1"),
        ("depth = 2\nDEPTH = 3", "sets depth twice"),
        ("depth = true", "depth: True should be a whole number"),
        ("games = 1000", "sets games to a number, which this command doesn't take"),
        ("layout = 4", "layout: 4 should be some text"),
        ('gaps = ["block", "cross"]', "only `mijnlieff atlas` takes a list"),
    ],
)
def test_a_bad_config(refusal, text, complaint):
    Path("run.toml").write_text(text)
    assert complaint in refusal("solve", "--config", "run.toml")


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ("solve pusher@a1 pusher@a2", "move 2"),
        ("solve --layout 9x3", "layout: it has 27 squares"),
        ("solve --layout 5x5 --depth 5", "limit of 500,000"),
        ("solve --layout board.txt", "layout: can't read board.txt"),
        ("solve --hand pusher=9", "hand: "),
        ("solve --depth -1", "depth: "),
        ("solve --depth 5", "limit of 500,000"),
        ("solve --depth 999999", "limit of 500,000"),
        ("atlas --depth 3", "limit of 500,000"),
        ("solve --executor thraeds", "did you mean 'threads'?"),
        ("solve --executor threads --address 127.0.0.1:1", "threads run on this machine"),
        ("solve --workers 0", "workers: "),
        ("solve --workers 100000", "is --address missing?"),
        ("solve --address ray://127.0.0.1:10001", "HOST:PORT"),
        ("solve --config missing.toml", "config: can't read missing.toml"),
        ("solve --game tictactoe --gaps cross", "gaps: only Mijnlieff"),
        ("count --game tictactoe", "census"),
        ("atlas --shipped --layout ring", "only --gaps"),
        ("slove", "did you mean 'solve'?"),
    ],
)
def test_bad_flags(refusal, args, complaint):
    assert complaint in refusal(*args.split())
