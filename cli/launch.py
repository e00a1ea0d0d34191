"""Runs a job for a command, or guesses its cost, and prints the outcome."""

import argparse
import contextlib
import json
import shlex
from collections.abc import Callable, Iterator
from typing import Any

from mijnlieff.base.wording import counted, rounded
from mijnlieff.cluster.forecast import forecast
from mijnlieff.cluster.loop import ResumeNote, run_job
from mijnlieff.cluster.settings import Settings
from mijnlieff.core.cost import CostGuess
from mijnlieff.display.status import warn
from mijnlieff.display.terminal import table
from mijnlieff.jobs.job import Job
from mijnlieff.results.store.run import RESULT_FILE, Run


def launch(
    job: Job, settings: Settings, args: argparse.Namespace, in_words: Callable[[Run], str] | None = None, **facts: Any
) -> int:
    """Run the job and print its summary. `in_words` replaces the summary's text, and `facts` go into its JSON."""
    if args.dry_run:
        return show_forecast(job, settings, args)
    with resumable(settings, args):
        run = run_job(job, settings)
    summary = run.job.summary(run)
    for warning in summary.warnings:
        warn(warning)
    if args.json:
        print(json.dumps({**summary.facts, **facts, **job_facts(run)}))
    else:
        print(in_words(run) if in_words else summary.text, footer(run), sep="\n\n")
    if summary.error:
        raise summary.error
    return 0


def show_forecast(job: Job, settings: Settings, args: argparse.Namespace) -> int:
    guess = forecast(job, settings)
    if args.json:
        print(json.dumps(guess._asdict()))
        return 0
    size = "found as it goes" if guess.subtrees is None else f"{guess.subtrees:,}"
    cost = CostGuess(*(3600 * hours for hours in guess.core_hours))
    rows = [
        (f"{job.row_name}s", f"{size}, with {guess.reused:,} stored already"),
        ("nodes left", " to ".join(map(rounded, guess.nodes))),
        ("core-hours left", cost.hours_in_words()),
        ("MB for each worker", " to ".join(f"{each:,}" for each in guess.worker_mb)),
    ]
    if guess.most_cores is not None:
        rows.append(("cores to ask for", f"up to {guess.most_cores:,}, or the cluster's maximum"))
    print("Nothing was run. The ranges are rough guesses, not limits.", table(rows[0], rows[1:]), sep="\n\n")
    return 0


@contextlib.contextmanager
def resumable(settings: Settings, args: argparse.Namespace) -> Iterator[None]:
    """If a job fails or is interrupted, put the command line that resumes it in the exception's note."""
    try:
        yield
    except BaseException as error:
        notes = getattr(error, "__notes__", [])
        for index, note in enumerate(notes):
            if isinstance(note, ResumeNote):
                again = ["mijnlieff", *args.argv, *([] if settings.out else ["--out", str(note.path)])]
                again += ["--resume"] if note.has_own_code and not settings.resume else []
                condition = ", if your game is unchanged" if note.has_own_code else ""
                notes[index] = f"Whatever finished is stored. To go on{condition}: {shlex.join(again)}"
        raise


def job_facts(run: Run) -> dict[str, Any]:
    """Return the JSON keys that every job has."""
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
    cost = run.cost
    reused = f" ({cost.reused:,} reused)" if cost.reused else ""
    start = f"Ray's start {cost.ray_seconds:.1f} s, " if cost.ray_seconds else ""
    return (
        f"{counted(run.size, run.job.row_name)}{reused}, {counted(run.nodes, 'node')}, "
        f"{cost.seconds:.1f} s ({start}search {cost.search_seconds:.1f} s)\n"
        f"Results: {run.path.absolute() / RESULT_FILE}"
    )
