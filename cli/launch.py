"""What `solve`, `count` and `atlas` share: running a job in its folder, and saying how that went."""

import argparse
import contextlib
import shlex
import signal
import time
from dataclasses import dataclass
from typing import Any

from mijnlieff.cluster.job import Outcome, run_job
from mijnlieff.cluster.plans.split import refuse_too_deep
from mijnlieff.cluster.progress import ProgressBar
from mijnlieff.cluster.runtime import Runtime
from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.core.wording import counted
from mijnlieff.results.store.folder import RunFolder, new_folder
from mijnlieff.results.store.run import RESULT_FILE
from mijnlieff.results.store.schema import Job

from .config import Settings


@dataclass(frozen=True)
class Finished:
    outcome: Outcome
    seconds: float

    def facts(self) -> dict[str, Any]:
        """The JSON keys that all three commands have."""
        outcome, rows = self.outcome, self.outcome.run.subtrees
        return {
            "subtrees": len(rows),
            "reused": outcome.reused,
            "nodes": sum(row.nodes for row in rows),
            "seconds": round(self.seconds, 3),
            "ray_seconds": round(outcome.ray_seconds, 3),
            "search_seconds": round(outcome.search_seconds, 3),
            "worker_mb": round(outcome.worker_mb),
            "out": str(outcome.run.folder),
        }

    def footer(self) -> str:
        facts = self.facts()
        reused = f" ({facts['reused']:,} reused)" if facts["reused"] else ""
        return (
            f"{counted(facts['subtrees'], 'subtree')}{reused}, {facts['nodes']:,} nodes, "
            f"{self.seconds:.1f} s (Ray's start {facts['ray_seconds']:.1f} s, search {facts['search_seconds']:.1f} s)\n"
            f"Results: {self.outcome.run.folder / RESULT_FILE}"
        )


def launch(job: Job, settings: Settings, args: argparse.Namespace) -> Finished:
    began = time.perf_counter()
    if job.depth is not None:
        refuse_too_deep(job.roots(), job.depth)
    runtime = Runtime(settings.address, settings.workers)
    path = settings.out or new_folder(job.kind)
    is_new = not (settings.out and path.exists())
    folder = RunFolder(path)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch system's stop is as good as Ctrl-C
    try:
        with folder, runtime, contextlib.closing(ProgressBar()) as progress:
            outcome = run_job(job, folder, runtime, progress)
    except (KeyboardInterrupt, MijnlieffError, OSError) as error:
        if folder.is_begun and not isinstance(error, InputError):
            again = ["mijnlieff", *args.argv, *([] if settings.out else ["--out", str(path)])]
            error.add_note(f"Whatever finished is stored. To go on: {shlex.join(again)}")
        elif is_new:
            with contextlib.suppress(OSError):
                path.rmdir()  # only if nothing was stored in it
        raise
    return Finished(outcome, time.perf_counter() - began)
