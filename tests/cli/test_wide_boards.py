"""The commands on boards of more than 16 squares, with unequal hands, and during long searches."""

import json
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from commands import THREADS
from games import reference
from numba import int64

from mijnlieff import Rules
from mijnlieff.cli.main import main
from mijnlieff.display.status import compiling, with_status
from mijnlieff.games import make_game
from mijnlieff.jit.kernel import kernel

SOLVING = r"0 of [\d,]+ subtrees, [1-9][\d.,]*( million)? nodes: no bound is proved yet"
FEW_TILES = ["--layout", "5x4", "--hand", "pusher=1,puller=2/diagonal=1,puller=1"]
ENDLESS = ["--layout", "5x5", "--hand", "pusher=3,straight=3,diagonal=3,puller=3"]

# The command, showing its progress sooner and more often than it does for a user.
TALKATIVE = """
from mijnlieff.display import status
status.QUIET_SECONDS = status.LINE_SECONDS = 0.2
from mijnlieff.cli.main import script
script()
"""


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        assert main(list(args)) == status
        return capsys.readouterr()

    return run


def test_every_command_that_searches_takes_them(printed):
    start = Rules(*FEW_TILES[1::2]).start()
    verdict = start.rules.in_words(start.margin())
    assert verdict in printed("solve", *FEW_TILES, *THREADS, "--out", "run").out.splitlines()[0]
    assert f"hand {start.rules.hand}" in printed("compare", "run").out
    assert printed("report", "run").out.startswith("Wrote")
    printed("book", "run", "book.parquet")
    assert f"{verdict} (from the book in book.parquet)" in printed("analyse", *FEW_TILES, "--book", "book.parquet").out
    (board,) = json.loads(printed("atlas", *FEW_TILES, *THREADS, "--json").out)["boards"]
    assert (board["hand"], board["margin"]) == (start.rules.hand, start.margin())


@pytest.mark.parametrize("command", ["count", "census", "ablation"])
def test_what_stays_at_16_squares_says_so(printed, command):
    assert re.fullmatch(
        r"mijnlieff: this board has 20 squares, and the limit for an? \w+ is 16\n",
        printed(command, "--layout", "5x4", status=2).err,
    )
    assert not Path("runs").exists()


def test_a_default_hand_that_leaves_much_empty_gets_advice(printed):
    moves = next(
        row["moves"] for row in reference("wide-positions") if Rules(row["layout"], row["hand"]) == Rules("5x5")
    )
    advice = (
        "--hand: the default hands fill only 16 of this board's 25 squares; "
        "pusher=3,straight=3,diagonal=3,puller=3 fills 24"
    )
    assert advice in printed("analyse", moves, "--layout", "5x5", "--brief").err
    assert printed("analyse", moves, "--layout", "5x5", "--brief", "--hand", Rules().hand).err == ""
    assert "pusher=3,straight=2,diagonal=2,puller=3 fills 20" in Rules("5x4").advice()["hand"]
    assert Rules("6x3").advice() == {}


def test_a_repeated_hand_takes_the_last_and_shows_how_to_give_two(printed):
    out, err = printed("analyse", "--layout", "3x3", "--hand", "pusher=1", "--hand", "puller=2")
    assert "only the last --hand counts" in err and "--hand pusher=1/puller=2" in err
    assert out.count("holds 2 puller") == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "status_line"),
    [
        (["analyse", "--json", "--no-book", *ENDLESS], r"\d+ s, [1-9][\d.,]*( million)? nodes: no bound is proved yet"),
        (
            ["analyse", "--game", "mnk:8,8,5"],
            r"nodes: (a draw; \d+ of 64 moves are judged|the second player can't lose)",
        ),
        (["solve", *ENDLESS, *THREADS, "--workers", "1"], SOLVING),
        pytest.param(["solve", *ENDLESS, "--workers", "1"], SOLVING, marks=pytest.mark.ray),
    ],
    ids=["analyse", "analyse-mnk", "solve-threads", "solve-ray"],
)
def test_a_long_search_talks_and_stops_at_once(args, status_line, tmp_path):
    Rules("5x5").searcher(), make_game("mnk:8,8,5").searcher()  # They are compiled before the command starts.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = subprocess.Popen([sys.executable, "-c", TALKATIVE, *args], cwd=tmp_path, **pipes)
    try:
        if "mnk:8,8,5" in args:  # The position's margin comes long before the moves' margins.
            assert command.stdout.readline() == "With perfect play: a draw, in 64 moves (from the shipped proof).\n"
        assert any(re.search(status_line, command.stderr.readline()) for _ in range(200))
        command.send_signal(signal.SIGINT)
        assert command.wait(timeout=2) == 130
    finally:
        command.kill()


def test_on_a_terminal_the_status_line_is_one_line_with_the_bounds_so_far(monkeypatch, capsys):
    monkeypatch.setattr("mijnlieff.display.status.QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    rules = Rules("5x4", "pusher=2,straight=2,diagonal=2,puller=1")
    search_type = type(rules.searcher().compiled)
    probe = search_type.probe

    def slowly(search, bits, to_gain):
        time.sleep(0.35)
        return probe(search, bits, to_gain)

    monkeypatch.setattr(search_type, "probe", slowly)
    assert rules.start().margin() == 0
    said = capsys.readouterr().err
    assert re.search(r"\r\d s, [^\r]* nodes: the first player can't lose", said) and "\n" not in said


def test_compiling_is_mentioned_once_and_only_if_it_happens(monkeypatch, capsys):
    monkeypatch.setattr("mijnlieff.display.status._has_told_of_compiling", threading.Event())
    monkeypatch.setattr("mijnlieff.display.status.QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with_status(lambda _: time.sleep(0.2))
    assert "Compiling" not in capsys.readouterr().err
    for _ in range(2):
        with_status(lambda _: kernel(int64(int64))(eval("lambda n: n + 1")) and time.sleep(0.1))
    assert capsys.readouterr().err.count("Compiling") == 1 and not compiling.is_set()
