"""Makes run folders in this process, by the real job loop on one thread."""

import contextlib
from collections import Counter
from unittest import mock

import pytest

from mijnlieff.cluster.executors.threads import ThreadExecutor
from mijnlieff.cluster.loop import run_job
from mijnlieff.cluster.plans import listed
from mijnlieff.cluster.plans.count import CountPlan
from mijnlieff.cluster.plans.prove import ProvePlan
from mijnlieff.cluster.plans.sizing import FixedSizing
from mijnlieff.cluster.plans.solve import AtlasPlan, SolvePlan
from mijnlieff.cluster.progress import Progress
from mijnlieff.results.store.kinds import ATLAS, COUNT
from mijnlieff.results.store.reader import read_run


def plan_of(job):
    if job.kind == COUNT:
        return CountPlan(job.games[0], job.table_mb)
    plan = AtlasPlan if job.kind == ATLAS else SolvePlan
    return plan([game.parse(job.moves) for game in job.games], job.depth, job.table_mb)


class CtrlC(Progress):
    def __init__(self, after_rows):
        super().__init__(is_shown=False)
        self.after_rows = after_rows

    def show(self, *_):
        if self.plan.status.rows >= self.after_rows:
            raise KeyboardInterrupt


def make_run(path, job, *, stop_after=None):
    """With `stop_after`, the run is interrupted once it has stored so many subtrees, as one part."""
    if stop_after is None:
        run_job(plan_of(job), ThreadExecutor(1), path, Progress(is_shown=False))
    else:
        with (
            mock.patch.object(listed, "make_batches", lambda leaves, _: [leaves[:stop_after]]),
            pytest.raises(KeyboardInterrupt),
        ):
            run_job(plan_of(job), ThreadExecutor(1), path, CtrlC(stop_after))
    return read_run(path)


def interrupted(job, path, after_rows):
    """The run that a call leaves, if Ctrl-C comes once it has so many rows."""
    with mock.patch("mijnlieff.cluster.jobs.Progress", lambda **_: CtrlC(after_rows)), pytest.raises(KeyboardInterrupt):
        job()
    return read_run(path)


def without_timing(run):
    """What must be the same however a job is run."""
    return [row._replace(started=None, seconds=None, host=None) for row in run.subtrees]


def make_runs(folder, jobs, to_stop):
    """A run of each named job, with `unfinished` and `empty` runs of the job `to_stop`, and an `empty-count`."""
    for name, job in jobs.items():
        make_run(folder / name, job)
    make_run(folder / "unfinished", jobs[to_stop], stop_after=30)
    make_run(folder / "empty", jobs[to_stop], stop_after=0)
    make_run(folder / "empty-count", jobs["count"], stop_after=0)
    return folder


def make_proof(path, position, nodes, *, workers=1, executor=None, patience=3, stop_after=None):
    """With tasks of so many nodes. `stop_after` interrupts it once it has at least so many rows."""
    plan = ProvePlan(position, sizing=FixedSizing(position.rules, nodes, patience))
    progress = Progress(is_shown=False) if stop_after is None else CtrlC(stop_after)
    with contextlib.nullcontext() if stop_after is None else pytest.raises(KeyboardInterrupt):
        run_job(plan, executor or ThreadExecutor(workers), path, progress)
    return read_run(path)


def repeated_probes(run):
    ended = (row for row in run.subtrees if row.outcome in ("answered", "outgrown"))
    asked = Counter((run.job.games[0].parse(row.moves).key, row.asked) for row in ended)
    return [probe for probe, times in asked.items() if times > 1]
