"""Whatever needs no Ray works without Ray, and without the modules and calls that only a Unix has."""

import json
import os
import subprocess
import sys

import pytest
from games import SMALL_FLAGS

HIDING = """
import os, signal, sys, platformdirs, psutil  # These have a part of their own for each system.
sys.modules.update(dict.fromkeys("fcntl resource termios tty pty pwd grp curses _curses syslog ray".split()))
for name in "fork getuid geteuid getsid killpg sched_getaffinity O_DIRECTORY".split():
    delattr(os, name)
del signal.SIGHUP, signal.SIGKILL
"""
COMMANDS = """
import json, sys
from mijnlieff.cli.main import main
for command in json.loads(sys.argv[1]):
    assert main(command) == 0, command
    print(end="\\0")
"""


@pytest.fixture
def hidden(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(HIDING)
    return {"env": {**os.environ, "PYTHONPATH": str(tmp_path)}, "cwd": tmp_path}


@pytest.mark.slow
def test_the_commands(hidden, tmp_path):
    threads = ["--executor", "threads"]
    expectations = [
        (["solve", *SMALL_FLAGS, *threads, "--out", "run"], "a draw"),
        (["count", *SMALL_FLAGS, *threads], "a draw"),
        (["atlas", "--game", "tictactoe", *threads], "1 is drawn"),
        (["compare", "run"], "a draw"),
        (["report", "run"], "Wrote"),
        (["book", "run", "book.parquet"], "Wrote"),
        (["analyse", "pusher@a1 pusher@c3", "--no-book"], "wins by 1 line"),
        (["census", "--game", "tictactoe"], "255,168"),
        (["ablation", "--game", "tictactoe"], "549,946"),
        (["play", "--game", "tictactoe", "--side", "second"], "The computer plays"),
    ]
    program = [sys.executable, "-c", COMMANDS, json.dumps([command for command, _ in expectations])]
    done = subprocess.run(program, input="", capture_output=True, text=True, **hidden)
    assert done.returncode == 0 and "Warning" not in done.stderr and "Traceback" not in done.stderr, done.stderr
    for (_, expected), printed in zip(expectations, done.stdout.split("\0")[:-1], strict=True):
        assert expected in printed
    assert sorted(path.name for path in (tmp_path / "run").iterdir()) == ["subtrees.parquet"]


def test_the_locks(hidden):
    program = """
from pathlib import Path
from mijnlieff.jit.cache import compiling_once
from mijnlieff.results.store.folder import DiskFolder
with compiling_once(str(id(Path))), DiskFolder(Path("run")), DiskFolder(Path("run")):
    pass
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, **hidden)
    assert done.stderr.endswith("run is in use by another run; wait for it, or choose another `out`\n")
