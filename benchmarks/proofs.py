"""Time `prove` against the sequential search: on two real cores, and on more in a simulation."""

import tempfile
import time
from pathlib import Path

from mijnlieff import MijnlieffError, Rules
from mijnlieff.base.stopping import StopToken
from mijnlieff.cluster import prove
from mijnlieff.core.state import State
from mijnlieff.results import Run

from . import Figures, Section
from .commands import ANALYSE, ON_RAY, announce, time_in_turn
from .recording import Recording
from .searches import TEN_TILES
from .simulation import Overheads, SimulatedExecutor, measure_driver, measure_overheads, run_proof

SMALL_PROOF = Rules("7x3", TEN_TILES).start()
LARGE_PROOF = Rules("5x5", TEN_TILES).parse("straight@a1")
SIMULATED_CORES = (8, 64)
DRIVER_ROWS = (10_000, 100_000)
# This proof is too short to gain from more cores, so it shows what `prove` costs beyond the search.
SHORT_PROOF = {"prove": ["prove", "--game", "mnk:7,7,5", *ON_RAY], "analyse": [*ANALYSE, "--game", "mnk:7,7,5"]}


def time_proofs() -> dict[str, Section]:
    announce("the driver, with many rows")
    sections = {"driver": measure_driver(Rules("5x4", TEN_TILES).start(), DRIVER_ROWS)}
    announce("Ray's overheads")
    overheads = measure_overheads()
    sections["overheads"] = {name: {"ms": 1000 * seconds} for name, seconds in overheads._asdict().items()}
    sections["short_proof"] = time_in_turn(SHORT_PROOF, rounds=3)
    sections["small_proof"] = time_beside_sequential(SMALL_PROOF, (2,), overheads)
    sections["small_proof"]["2 real cores"] = time_on_two_cores(SMALL_PROOF)
    sections["large_proof"] = time_beside_sequential(LARGE_PROOF, SIMULATED_CORES, overheads)
    for name in ("small_proof", "large_proof"):
        if len({figures["margin"] for figures in sections[name].values()}) > 1:
            raise MijnlieffError(f"the searches disagree on a margin, which is a bug: {sections[name]}")
    return sections


def time_beside_sequential(root: State, simulated_cores: tuple[int, ...], overheads: Overheads) -> Section:
    """Time the sequential search, and simulate a proof on each number of cores that search at its rate."""
    section = {"sequential": time_sequential(root)}
    node_rate = section["sequential"]["nodes"] / section["sequential"]["seconds"]
    recording = Recording()
    for cores in simulated_cores:
        section[f"{cores:,} SIMULATED cores"] = simulate(root, cores, overheads, node_rate, recording)
    return section


def time_sequential(root: State) -> Figures:
    announce("a sequential search")
    searcher = root.rules.searcher()
    began = time.perf_counter()
    solved = StopToken().run(lambda: searcher.solve(root))  # The token lets Ctrl-C stop compiled code.
    return {"margin": solved.margin, "seconds": time.perf_counter() - began, "nodes": solved.nodes}


def time_on_two_cores(root: State) -> Figures:
    announce("a proof on two cores")
    with tempfile.TemporaryDirectory() as folder:
        run = prove(root, out=folder, address="local", workers=2, progress=False)
        return proof_figures(run) | {"seconds": run.cost.search_seconds}


def simulate(root: State, cores: int, overheads: Overheads, node_rate: float, recording: Recording) -> Figures:
    announce(f"a proof on {cores:,} simulated cores")
    executor = SimulatedExecutor(cores, overheads, node_rate, recording)
    searched_before = recording.searched_nodes
    with tempfile.TemporaryDirectory() as folder:
        run = run_proof(root, executor, Path(folder), node_rate)
        return proof_figures(run) | {
            "seconds": run.cost.search_seconds,
            "driver_seconds": executor.driver_seconds,
            "unrecorded_nodes": recording.searched_nodes - searched_before,
        }


def proof_figures(run: Run) -> Figures:
    assert run.margin is not None
    rows = run.table.to_pylist()
    return {
        "margin": run.margin,
        "nodes": sum(row["nodes"] for row in rows),
        "needed_nodes": sum(row["nodes"] for row in rows if row["needed"]),
        "rows": len(rows),
    }
