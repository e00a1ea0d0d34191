"""What the commands that run a job share: calling a job with the command's settings, and saying how that went."""

import argparse
import json
import shlex
from functools import partial
from typing import Any, TypeVar

from mijnlieff.base.wording import counted, rounded
from mijnlieff.cluster.jobs import dry_run, label, match
from mijnlieff.cluster.loop import ResumeNote
from mijnlieff.display.terminal import table
from mijnlieff.results.store.run import RESULT_FILE, Run

from .config import Settings

_Result = TypeVar("_Result")


def show_forecast(job: partial[Any], settings: Settings, args: argparse.Namespace) -> int:
    guess = dry_run(job.func, *job.args, **job.keywords, **settings.job)
    if args.json:
        print(json.dumps(guess._asdict()))
        return 0
    stored = f"{guess.reused:,} stored already"
    rows = [
        (
            "rows" if job.func in (label, match) else "subtrees",
            f"found as it goes; rows: {stored}" if guess.subtrees is None else f"{guess.subtrees:,}, with {stored}",
        ),
        ("nodes left", " to ".join(map(rounded, guess.nodes))),
        (
            "core-hours left",
            " to ".join(f"{float(f'{hours:.2g}'):,f}".rstrip("0").rstrip(".") for hours in guess.core_hours),
        ),
        ("MB for each worker", " to ".join(f"{size:,}" for size in guess.worker_mb)),
    ]
    print("Nothing was run. The ranges are rough guesses, not limits.", table(rows[0], rows[1:]), sep="\n\n")
    return 0


def launch(job: partial[_Result], settings: Settings, args: argparse.Namespace) -> _Result:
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
    cost = run.cost
    return {
        "subtrees": run.size,
        "reused": cost.reused,
        "nodes": run.nodes,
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
