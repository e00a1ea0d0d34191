"""Guesses what a job would cost, without running it."""

from typing import NamedTuple

from mijnlieff.jobs.job import Job
from mijnlieff.results.store.tables import no_rows

from .executors.limits import usable_cores
from .executors.on_ray.executor import CORES_TO_COME
from .places import open_folder
from .settings import Settings
from .tasks import WORKER_MB


class Forecast(NamedTuple):
    """The work that is left to do. Each pair is a range from low to high."""

    subtrees: int | None  # This is None for a proof or an audit, which chooses its subtrees as it goes.
    reused: int
    nodes: tuple[int, int]
    core_hours: tuple[float, float]
    worker_mb: tuple[int, int]
    most_cores: int | None  # The job would ask a cluster for up to this many. This is None for a local job.


def forecast(job: Job, settings: Settings) -> Forecast:
    is_local = settings.make_executor().is_local
    cores = settings.workers or (usable_cores() if is_local else CORES_TO_COME)
    folder = open_folder(settings.location(), job.name).read() if settings.out else None
    stored = folder and folder.stored
    job = settings.applied_to(job).settled(stored.job if stored else None, lambda: cores)
    if folder:
        folder.check(job)

    plan = job.plan()
    plan.preview(stored.rows if stored else no_rows(job))
    low, high = plan.cost_left(job.effort_error)
    rate = plan.searching_share * max(game.node_rate for game in job.boards)
    table_mb = max(int(job.table_mb or game.table_mb()) for game in job.boards)
    worker_mb = WORKER_MB // 2, WORKER_MB + table_mb  # A small search touches little of its table.
    nodes = round(low * rate), round(high * rate)
    useful = plan.cores_for(high) if high else 0
    most_cores = None if is_local else min(useful, settings.workers or useful)
    return Forecast(plan.expected or None, plan.reused, nodes, (low / 3600, high / 3600), worker_mb, most_cores)
