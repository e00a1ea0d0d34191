"""Makes run folders in this process, without Ray."""

from itertools import groupby

from mijnlieff.cluster.job import plan, rows_of
from mijnlieff.cluster.tasks import run_batch
from mijnlieff.results.store.folder import RunFolder
from mijnlieff.results.store.run import read_run


def make_run(path, job, *, stop_after=None):
    """Runs the job's subtrees one after another. With `stop_after`, the run is left unfinished after so many."""
    pieces = plan(job)
    rows = {}
    with RunFolder(path) as folder:
        folder.begin(job, len(pieces))
        for game, group in groupby(pieces[:stop_after], lambda piece: piece.game):
            batch = list(group)
            done = run_batch(game, job.kind == "count", job.table_mb, [piece.moves for piece in batch])
            rows[game] = rows_of(batch, done)
            folder.add({game: rows[game]})
        if stop_after is None:
            folder.finish(rows)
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
