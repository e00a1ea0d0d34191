"""Makes run folders in this process, by the real job loop on one thread."""

import contextlib
from collections import Counter
from unittest import mock

import numpy as np
import pytest

from benchmarks.simulation import proof_in_tasks_of
from mijnlieff.cluster.loop import run_job
from mijnlieff.cluster.places import open_folder
from mijnlieff.cluster.progress import Progress
from mijnlieff.cluster.settings import Settings
from mijnlieff.cluster.tasks import Worker
from mijnlieff.results.store.folder import DiskFolder
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.tables import no_rows


class CtrlC(Progress):
    def __init__(self, after_rows):
        super().__init__(is_shown=False)
        self.after_rows = after_rows

    def show(self, *_):
        if self.plan.size >= self.after_rows:
            raise KeyboardInterrupt


def make_run(path, job, *, stop_after=None):
    """With `stop_after`, the run is left unfinished, with so many more subtrees as one part."""
    if stop_after is None:
        run_job(job, Settings(path, executor="threads", workers=1, progress=False))
        return read_run(path)
    plan = job.plan()
    worker = Worker()
    with open_folder(path, job.name) as folder:
        plan.begin(no_rows(job), lambda: None)
        folder.begin(job, plan.expected)
        held = folder.stored.rows if folder.stored else {}
        stored = {(game, row.moves) for game, rows in held.items() for row in rows}
        missing = [item for item, leaf in enumerate(plan.leaves) if (leaf.game, leaf.moves) not in stored]
        plan.line_up(np.array(missing[:stop_after], int), np.ones(plan.expected))
        while batch := plan.next_batch(1000, 0):
            plan.record(batch, worker.run(batch.task))
        folder.add(plan.take_new_rows())
    return read_run(path)


def add_rows(path, rows):
    """Adds a part to an unfinished run."""
    with DiskFolder(path) as folder:
        run = folder.stored
        folder.begin(run.job, run.expected)
        folder.add({run.job.game: rows})


def interrupted(job, path, after_rows):
    """The run that a call leaves, if Ctrl-C comes once it has so many rows."""
    with mock.patch("mijnlieff.cluster.loop.Progress", lambda **_: CtrlC(after_rows)), pytest.raises(KeyboardInterrupt):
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
    job = proof_in_tasks_of(nodes, position, patience)
    progress = Progress(is_shown=False) if stop_after is None else CtrlC(stop_after)
    with contextlib.nullcontext() if stop_after is None else pytest.raises(KeyboardInterrupt):
        run_job(job, Settings(path, executor="threads", workers=workers), executor, progress)
    return read_run(path)


def repeated_probes(run):
    ended = (row for row in run.subtrees if row.outcome in ("answered", "outgrown"))
    asked = Counter((run.job.game.parse(row.moves).key, row.asked) for row in ended)
    return [probe for probe, times in asked.items() if times > 1]
