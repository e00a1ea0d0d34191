"""What the commands that run a job share: calling a job with the command's settings, and saying how that went."""

import argparse
import shlex
from collections.abc import Callable
from typing import Any

from mijnlieff.cluster.loop import ResumeNote
from mijnlieff.core.wording import counted
from mijnlieff.results.store.run import RESULT_FILE, Run

from .config import Settings


def launch(job: Callable[..., Run], settings: Settings, args: argparse.Namespace) -> Run:
    try:
        return job(**settings.job)
    except BaseException as error:
        notes = getattr(error, "__notes__", [])
        for index, note in enumerate(notes):
            if isinstance(note, ResumeNote):
                again = ["mijnlieff", *args.argv, *([] if "out" in settings.job else ["--out", str(note.path)])]
                notes[index] = f"Whatever finished is stored. To go on: {shlex.join(again)}"
        raise


def job_facts(run: Run) -> dict[str, Any]:
    """The JSON keys that all these commands have."""
    cost, rows = run.cost, run.subtrees
    return {
        "subtrees": len(rows),
        "reused": cost.reused,
        "nodes": sum(row.nodes for row in rows),
        "seconds": round(cost.seconds, 3),
        "ray_seconds": round(cost.ray_seconds, 3),
        "search_seconds": round(cost.search_seconds, 3),
        "worker_mb": round(cost.worker_mb),
        "out": str(run.path),
    }


def footer(run: Run) -> str:
    cost, facts = run.cost, job_facts(run)
    reused = f" ({cost.reused:,} reused)" if cost.reused else ""
    start = f"Ray's start {cost.ray_seconds:.1f} s, " if cost.ray_seconds else ""
    return (
        f"{counted(facts['subtrees'], run.job.kind.row_name)}{reused}, {counted(facts['nodes'], 'node')}, "
        f"{cost.seconds:.1f} s ({start}search {cost.search_seconds:.1f} s)\n"
        f"Results: {run.path.absolute() / RESULT_FILE}"
    )
