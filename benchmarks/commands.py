"""Time whole commands, each in a fresh process with no stored results."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median_low
from typing import Any

import psutil

from mijnlieff import MijnlieffError, Rules
from mijnlieff.analysis.sampling import random_positions

from . import CLONE, Figures, Section
from .searches import TEN_TILES

ON_RAY = ["--address", "local"]
ON_THREADS = ["--executor", "threads"]
ONE_WORKER = ["--workers", "1"]
ANALYSE = ["analyse", "", "--brief", "--no-book"]
SOLVE = ["solve", *ON_RAY]
COUNT = ["count", *ON_RAY]

# These small commands compile the kernels that the first `solve` doesn't need.
WARM_UPS = [
    ["count", "--layout", "xx/xx", *ON_THREADS],
    ["census", "--layout", "xxx/xxx"],
    [*ANALYSE, "--game", "tictactoe"],
    [*ANALYSE, "--layout", "5x4", "--hand", "pusher=1"],
]
# Each entry is a number of rounds, and the commands that take turns in them.
TIMED = [
    (5, {"analyse": ANALYSE}),
    (5, {"solve": SOLVE, "solve_one_worker": [*SOLVE, *ONE_WORKER], "solve_threads": ["solve", *ON_THREADS]}),
    (3, {"count": COUNT, "count_one_worker": [*COUNT, *ONE_WORKER]}),
    (1, {"analyse_5x4": [*ANALYSE, "--layout", "5x4", "--hand", TEN_TILES]}),
    (1, {"atlas": ["atlas", *ON_RAY], "census": ["census"]}),
    (1, {"analyse_mnk_5_5_4": [*ANALYSE, "--game", "mnk:5,5,4"], "solve_mnk_6_5_4": [*SOLVE, "--game", "mnk:6,5,4"]}),
]
BASELINE_ROUNDS = 3
BASELINE_COMMANDS = {
    "solve": SOLVE,
    "count": COUNT,
    "prove": ["prove", "--layout", "5x4", "--hand", TEN_TILES, *ON_RAY],
}

LABELLED_POSITIONS = 100_000
ANALYSED_POSITIONS = 4000  # `analyse` would take many minutes over all of them
MATCH_GAMES = 1000  # This many are played from each opening.

_JOB_KEYS = ("subtrees", "nodes", "games", "positions", "ray_seconds", "search_seconds", "worker_mb")


def announce(work: str) -> None:
    print(f"Timing {work} ...", file=sys.stderr, flush=True)


def run_timed(command: list[str], stdin: Any = subprocess.DEVNULL, **options: Any) -> tuple[str, Figures]:
    """Run a program. Return its output, with its wall time and its peak memory, not counting its children's."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        peak_bytes = 0
        began = time.perf_counter()
        try:
            process = psutil.Popen(command, stdin=stdin, stdout=output, stderr=errors, **options)
        except OSError as error:
            raise MijnlieffError(f"can't run {command[0]}: {error.strerror}") from None
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):  # The process may have just ended.
                peak_bytes = max(peak_bytes, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise MijnlieffError(f"{' '.join(command)} failed with status {process.returncode}: {errors.read()[-300:]}")
        return output.read(), {"seconds": seconds, "peak_mb": peak_bytes / 2**20}


def time_command(args: list[str], cache: str | None = None, python: str = sys.executable, **options: Any) -> Figures:
    """Time `mijnlieff ARGS` in an empty folder, and add the costs that it reports. `cache` holds its compiled code."""
    environment = {**os.environ, "MIJNLIEFF_CACHE": cache} if cache else None
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-m", "mijnlieff.cli", *args, "--json"]
        output, figures = run_timed(command, env=environment, cwd=folder, **options)
    reported = json.loads(output.splitlines()[-1])
    return figures | {key: reported[key] for key in _JOB_KEYS if key in reported}


def time_in_turn(commands: dict[str, list[str]], rounds: int, cache: str | None = None) -> Section:
    """Return each command's median figures. The commands take turns, because a machine's speed drifts."""
    announce(" and ".join(commands))
    runs = defaultdict(list)
    for _ in range(rounds):
        for name, args in commands.items():
            runs[name].append(time_command(args, cache))
    return {name: {key: median_low(run[key] for run in runs[name]) for key in runs[name][0]} for name in commands}


def time_commands() -> Section:
    announce("the first runs, which compile")
    with tempfile.TemporaryDirectory() as cache:
        section = {"first_analyse": _time_first_analyse(sys.executable), "first_solve": time_command(SOLVE, cache)}
        for args in WARM_UPS:
            time_command(args, cache)
        for rounds, commands in TIMED:
            section |= time_in_turn(commands, rounds, cache)
    return section


def time_bulk() -> Section:
    """Time `label` beside `analyse -` on the same positions, and time `match`."""
    announce("label and match")
    positions = list(random_positions(Rules(), LABELLED_POSITIONS, (6, 12), seed=0))
    time_command(ANALYSE)  # This run compiles, so that no timed command has to.
    time_command(["label", "--random", "1", *ON_THREADS])
    with tempfile.TemporaryDirectory() as folder:
        labelled = Path(folder, "labelled.txt")
        labelled.write_text("\n".join(positions))
        analysed = Path(folder, "analysed.txt")
        analysed.write_text("\n".join(positions[:ANALYSED_POSITIONS]))
        with analysed.open() as lines:
            section = {"analyse_lines": time_command(["analyse", "-"], stdin=lines)}
        section["label_one_core"] = time_command(["label", str(labelled), *ON_THREADS, *ONE_WORKER])
        section["label_two_threads"] = time_command(["label", str(labelled), *ON_THREADS, "--workers", "2"])
        section["label"] = time_command(["label", str(labelled), *ON_RAY])
    section["match"] = time_command(["match", "--games", str(MATCH_GAMES), *ON_RAY])
    for figures in section.values():
        figures["rows"] = figures.pop("subtrees", ANALYSED_POSITIONS)  # A job reports its rows as `subtrees`.
        figures["rows_per_second"] = figures["rows"] / figures["seconds"]
    return section


def time_baseline(baseline_python: str) -> Section:
    """Return the least seconds of each search and of the main commands, here and in another install, run in turn."""
    announce("this version and the baseline")
    section: Section = defaultdict(dict)
    for _ in range(BASELINE_ROUNDS):
        for side, python in {"ours": sys.executable, "baseline": baseline_python}.items():
            output, _ = run_timed([python, "-m", "benchmarks.searches"], cwd=CLONE)
            timed = json.loads(output)
            timed["first_analyse"] = _time_first_analyse(python)
            timed |= {name: time_command(args, python=python) for name, args in BASELINE_COMMANDS.items()}
            for name, figures in timed.items():
                section[name][side] = min(figures["seconds"], section[name].get(side, figures["seconds"]))
    return section


def _time_first_analyse(python: str) -> Figures:
    with tempfile.TemporaryDirectory() as empty_cache:
        return time_command(ANALYSE, empty_cache, python)
