"""Times whole commands, each in a fresh process, with no stored results."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median_low
from typing import Any

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.jit.cache import CACHE_VARIABLE

from .searches import GRADES, TEN_TILES

OURS = [sys.executable, "-m", "mijnlieff.cli"]
_BASELINE_ROUNDS = 5
_ANALYSE = ["analyse", "", "--brief", "--no-book"]
_LOCAL, _THREADS = ["--address", "local"], ["--executor", "threads"]
_SOLVE, _COUNT = ["solve", *_LOCAL], ["count", *_LOCAL]
# How many rounds, and each name's arguments. Commands that are compared take turns, as a machine's speed drifts.
_WARM = [
    (5, {"analyse": _ANALYSE}),
    (5, {"solve": _SOLVE, "solve_one_worker": [*_SOLVE, "--workers", "1"], "solve_threads": [*_SOLVE, *_THREADS]}),
    (3, {"count": _COUNT, "count_one_worker": [*_COUNT, "--workers", "1"]}),
    (1, {"analyse_5x4": [*_ANALYSE, "--layout", "5x4", "--hand", TEN_TILES]}),
    (1, {"atlas": ["atlas", *_LOCAL], "census": ["census"]}),
    (1, {"analyse_mnk_5_5_4": [*_ANALYSE, "--game", "mnk:5,5,4"], "solve_mnk_6_5_4": [*_SOLVE, "--game", "mnk:6,5,4"]}),
]
# Small commands that compile the kernels which the first solve doesn't need.
_WARM_UPS = (
    [*_COUNT, "--layout", "xx/xx"],
    ["census", "--layout", "xxx/xxx"],
    [*_ANALYSE, "--game", "tictactoe"],
    [*_ANALYSE, "--layout", "5x4", "--hand", "pusher=1"],
)
_KEPT = ("nodes", "games", "ray_seconds", "search_seconds", "worker_mb")


def run_timed(command: list[str], stdin: Any = subprocess.DEVNULL, **options: Any) -> tuple[str, dict[str, float]]:
    """What it printed, its wall time, and the most memory that the process itself held."""
    import psutil

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began, peak = time.perf_counter(), 0
        try:
            process = psutil.Popen(command, stdin=stdin, stdout=output, stderr=errors, **options)
        except OSError as error:
            raise MijnlieffError(f"can't run {command[0]}: {error.strerror}") from None
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.Error:
                continue
            time.sleep(0.01)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise MijnlieffError(f"{' '.join(command)} failed with status {process.returncode}: {errors.read()[-300:]}")
        return output.read(), {"seconds": seconds, "peak_mb": peak / 2**20}


def time_peer(binary: Path) -> dict[str, float]:
    printed, figures = run_timed([str(binary)])
    if not (games := re.search(r"Analysed (\d+) games", printed)):
        raise MijnlieffError(f"peer: {binary} didn't say how many games it analysed; is it Kate Morley's solver?")
    return {**figures, "games": int(games[1])}


def time_baseline(program: Path) -> dict[str, dict[str, float]]:
    """The least seconds of each standard search, and of a first `analyse`, here and in another version, by turns."""
    seconds: dict[str, dict[str, float]] = {"ours": {}, "baseline": {}}
    for _, (side, command) in product(range(_BASELINE_ROUNDS), {"ours": OURS, "baseline": [str(program)]}.items()):
        searches = json.loads(run_timed([*command, "bench", "--quick", "--json"])[0])["searches"]
        found = {name: searches[name]["seconds"] for name in ("who_wins", "margin", *GRADES)}
        with tempfile.TemporaryDirectory() as empty:
            _, first = run_timed([*command, *_ANALYSE], env={**os.environ, CACHE_VARIABLE: empty})
        found["first_analyse"] = first["seconds"]
        seconds[side] = {name: min(each, seconds[side].get(name, each)) for name, each in found.items()}
    return seconds


def time_short_proof(scratch: Path) -> dict[str, float]:
    """The medians of a `prove` that is too short to gain from cores, and of `analyse`, by turns."""
    game, rounds = ["--game", "mnk:7,7,5", "--json"], []
    for _ in range(3):
        printed, proof = run_timed([*OURS, "prove", *_LOCAL, *game], cwd=scratch)
        analysis = run_timed([*OURS, *_ANALYSE, *game])[1]
        rounds.append((proof["seconds"], json.loads(printed)["ray_seconds"], analysis["seconds"]))
    return dict(
        zip(("seconds", "ray_seconds", "analyse_seconds"), map(median_low, zip(*rounds, strict=True)), strict=True)
    )


def time_commands(scratch: Path, say: Callable[[str], None]) -> dict[str, dict[str, float]]:
    def ours(args: list[str], cache: str = "cache") -> dict[str, float]:
        environment = {**os.environ, CACHE_VARIABLE: str(scratch / cache)}
        printed, figures = run_timed([*OURS, *args, "--json"], env=environment, cwd=scratch)
        return {**figures, **{key: value for key, value in json.loads(printed).items() if key in _KEPT}}

    say("the first runs, which compile")
    timed = {"first_analyse": ours(_ANALYSE, "another-cache"), "first_solve": ours(_SOLVE)}
    for args in _WARM_UPS:
        ours(args)
    for rounds, commands in _WARM:
        say(" and ".join(commands))
        runs = [{name: ours(args) for name, args in commands.items()} for _ in range(rounds)]
        for name in commands:
            timed[name] = {key: median_low(each[name][key] for each in runs) for key in runs[0][name]}
    timed["first_analyse"]["compile_seconds"] = timed["first_analyse"]["seconds"] - timed["analyse"]["seconds"]
    return timed
