"""Times `prove` against our sequential search: on two real cores, and on more in a simulation."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import StopToken
from mijnlieff.cluster.engines import PROBING
from mijnlieff.cluster.executors import make_executor
from mijnlieff.cluster.executors.interface import Executor
from mijnlieff.cluster.executors.simulation import Overheads, SimulatedExecutor
from mijnlieff.cluster.loop import run_job
from mijnlieff.cluster.plans.prove import ProvePlan
from mijnlieff.cluster.plans.sizing import FixedSizing
from mijnlieff.cluster.progress import Progress
from mijnlieff.cluster.tasks import Task
from mijnlieff.core.state import State
from mijnlieff.games import make_game
from mijnlieff.proof.probe import Question
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import Run

from .commands import time_short_proof
from .searches import TEN_TILES

HALF_A_MINUTE = {"layout": "7x3", "hand": TEN_TILES}, ""
A_BILLION_NODES = {"layout": "5x5", "hand": TEN_TILES}, "straight@a1"
SIMULATED_CORES = (8, 64, 1024)
DRIVER_ROWS = (10_000, 100_000)
_INSTANT_TASKS = 1000

Figures = dict[str, float]


def time_proofs(scratch: Path, say: Callable[[str], None]) -> dict[str, Any]:
    say("the driver, with many rows")
    figures: dict[str, Any] = {"driver": time_driver(scratch / "rows", DRIVER_ROWS)}
    say("a short proof, and Ray's costs")
    charges = measure_overheads()
    figures |= {"short": time_short_proof(scratch), "charges": charges._asdict(), "jobs": {}}
    for name, (rules, moves), simulated in (("7x3", HALF_A_MINUTE, (2,)), ("5x5", A_BILLION_NODES, SIMULATED_CORES)):
        root = make_game(**rules).parse(moves)
        say(f"{name} by the sequential search")
        runs = figures["jobs"][name] = {"sequential": _sequential(root)}
        if 2 in simulated:
            say(f"{name} on two cores")
            runs["real_2"] = time_proof(root, make_executor("ray", "local", 2), scratch / name)
        for cores in simulated:
            say(f"{name} on {cores:,} simulated cores")
            runs[f"simulated_{cores}"] = time_proof(
                root, SimulatedExecutor(cores, charges), scratch / f"{name}-{cores}"
            )
        if len({each["margin"] for each in runs.values()}) > 1:
            raise MijnlieffError(f"the searches of {name} DISAGREE: this is a bug")
    return figures


def measure_overheads() -> Overheads:
    """On a private Ray with one worker, from probes that end at once and from one that would not end for hours."""
    game = make_game(**A_BILLION_NODES[0])
    instant = Task(PROBING, game, None, [""], question=Question(-99, 1, True))
    endless = replace(instant, question=Question(1, 10**12, True))
    with contextlib.closing(make_executor("ray", "local", 1)) as executor:

        def timed(tasks: list[Task], stop_after: float | None = None) -> float:
            for task in tasks:
                executor.submit(task)
            time.sleep(stop_after or 0)
            began = time.perf_counter()
            for task in tasks:
                if stop_after:
                    executor.stop(task)
                while executor.next_result(1) is None:
                    pass
            return time.perf_counter() - began

        executor.capacity()
        timed([instant])
        before = _cpu_outside_workers()
        timed([replace(instant) for _ in range(_INSTANT_TASKS)])
        return Overheads(
            dispatch=(_cpu_outside_workers() - before) / _INSTANT_TASKS,
            round_trip=median(timed([instant]) for _ in range(100)),
            stop=median(timed([endless], 0.2 + turn / 300) for turn in range(7)),
        )


def time_driver(folder: Path, sizes: tuple[int, ...]) -> dict[int, Figures]:
    """The driver's time and added memory when a proof in tiny tasks has so many rows, and the time to read them."""
    root = make_game(layout="5x4", hand=TEN_TILES).start()
    root.rules.searcher()
    process, executor = psutil.Process(), SimulatedExecutor(64, Overheads(0, 0, 0))
    found: dict[int, Figures] = {}
    before = process.memory_info().rss

    class Watch(Progress):
        def show(self, nodes_in_flight: int = 0) -> None:
            if (rows := self.plan.status.rows) >= sizes[len(found)]:
                megabytes = (process.memory_info().rss - before) / 2**20
                found[sizes[len(found)]] = {"rows": rows, "seconds": executor.driver_seconds, "mb": megabytes}
                if len(found) == len(sizes):
                    raise StopIteration

    with contextlib.suppress(StopIteration):
        run_job(ProvePlan(root, sizing=FixedSizing(root.rules, 2000)), executor, folder, Watch(is_shown=False))
    began = time.perf_counter()
    read_run(folder).tree()
    found[sizes[-1]]["read_seconds"] = time.perf_counter() - began
    return found


def _cpu_outside_workers() -> float:
    """In seconds. The time that passes would measure the one worker, whose share a cluster spreads over its cores."""
    caller = psutil.Process()
    processes = [each for each in (caller, *caller.children(recursive=True)) if not each.name().startswith("ray::")]
    return float(sum(used.user + used.system for used in map(psutil.Process.cpu_times, processes)))


def _sequential(root: State) -> Figures:
    searcher, began = root.rules.searcher(), time.perf_counter()
    margin, nodes, _ = StopToken().run(lambda: searcher.solve(root))
    return {"margin": margin, "nodes": nodes, "seconds": time.perf_counter() - began}


def time_proof(root: State, executor: Executor, folder: Path) -> Figures:
    run: Run = run_job(ProvePlan(root), executor, folder, Progress(is_shown=False))
    rows = run.subtrees
    figures = {
        "margin": run.tree().value(),
        "nodes": sum(row.nodes for row in rows),
        "needed_nodes": sum(row.nodes for row in rows if row.needed),
        "busy_seconds": sum(row.seconds for row in rows),
    }
    if isinstance(executor, SimulatedExecutor):
        return {**figures, "seconds": executor.now, "driver_seconds": executor.driver_seconds}
    return {**figures, "seconds": run.cost.search_seconds}
