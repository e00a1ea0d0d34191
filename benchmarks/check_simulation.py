"""Check the simulator against a real Ray with many workers, which sleep for the recorded times in place of searching.

    python -m benchmarks.check_simulation 100

Both run a small proof, slowed down until it is a long one. A worker takes about 80 MB, and even
asleep about a hundredth of a core.
"""

import argparse
import contextlib
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

from mijnlieff import Rules
from mijnlieff.cluster.executors.interface import Failed, Finished
from mijnlieff.cluster.executors.on_ray.executor import RayExecutor
from mijnlieff.cluster.executors.on_ray.link import DriverProcess
from mijnlieff.core.state import State
from mijnlieff.jobs.task import Task
from mijnlieff.proof.probe import Probed

from . import Section
from .proofs import proof_figures, simulate
from .recording import Recording
from .searches import TEN_TILES
from .simulation import measure_overheads, run_proof
from .sleeper import Sleeping
from .summary import as_table

PROOF = Rules("5x4", TEN_TILES).start()
NODE_RATE = 50_000
_SLEEPER_MB = 20  # Each task reserves this much. A search's 300 MB would keep most of the workers from running.
_STARTED_AT_ONCE = 4  # Ray gives up on a worker that is slow to start, as hundreds that share a few cores would be.


class SleepingExecutor(RayExecutor):
    def __init__(self, workers: int, node_rate: float, recording: Recording) -> None:
        super().__init__(DriverProcess(None, workers), None)
        self._node_rate = node_rate
        self._recording = recording
        self._stand_ins: dict[Task, Task] = {}
        self._originals: dict[Task, Task] = {}

    def submit(self, task: Task) -> None:
        naps = [(probed, probed.nodes / self._node_rate) for probed in self._recording.run(task)]
        stand_in = self._stand_ins[task] = replace(task, routine=Sleeping, table_mb=1, questions=naps)
        self._originals[stand_in] = task
        super().submit(stand_in)

    def stop(self, task: Task) -> None:
        super().stop(self._stand_ins[task])

    def next_result(self, timeout: float) -> Finished | Failed | None:
        result = super().next_result(timeout)
        return result and result._replace(task=self._originals[result.task])

    def start_workers(self, rules: Rules) -> None:
        """Start every worker, by holding one more core each time that a short task has shown a worker to be ready."""

        def sleep(seconds: float) -> Task:
            task = Task(Sleeping, rules, 1, [""], [(Probed("answered", True, 0, 0), seconds)])
            RayExecutor.submit(self, task)
            return task

        def wait_for(count: int) -> None:
            while count:
                count -= RayExecutor.next_result(self, 1) is not None

        holding: list[Task] = []
        while count := min(_STARTED_AT_ONCE, self.capacity().cores - len(holding)):
            wait_for(len([sleep(1) for _ in range(count)]))
            holding += [sleep(10**6) for _ in range(count)]
        for task in holding:
            super().stop(task)
        wait_for(len(holding))


def check(root: State, workers: int, node_rate: float, recording: Recording) -> Section:
    overheads = measure_overheads()
    # A probe that is not yet recorded holds up the real driver, so the simulations come first.
    section = {f"SIMULATED, run {run}": simulate(root, workers, overheads, node_rate, recording) for run in (1, 2, 3)}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),  # Ray's workers import nothing from the current folder, and they need `sleeper.py`.
        mock.patch("mijnlieff.cluster.tasks.WORKER_MB", _SLEEPER_MB),
        contextlib.closing(SleepingExecutor(workers, node_rate, recording)) as executor,
    ):
        executor.start_workers(Rules())
        searched_before = recording.searched_nodes
        run = run_proof(root, executor, Path(folder, "run"), node_rate)
        unrecorded = {"unrecorded_nodes": recording.searched_nodes - searched_before}
        return section | {"real Ray": proof_figures(run) | {"seconds": run.cost.search_seconds} | unrecorded}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workers", type=int)
    parser.add_argument("--recording", type=Path, help="a file that keeps the probes for the next run")
    args = parser.parse_args(argv)
    if args.workers < 1:
        parser.error("there must be at least one worker")
    recording = Recording(args.recording and args.recording.absolute())
    print(as_table(f"{args.workers} workers", check(PROOF, args.workers, NODE_RATE, recording)))


if __name__ == "__main__":
    main()
