"""What a job would cost, guessed without running it. The scales follow the shipped proofs and atlases."""

from typing import NamedTuple

from mijnlieff.results.store.folder import RunFolder

from .plans.interface import Plan
from .tasks import WORKER_MB

_SECONDS = 0.8  # for each second of `State.effort`, in the middle of the range


class Forecast(NamedTuple):
    """Each pair is from low to high. The work is what is left to do."""

    subtrees: int | None  # None in a proof, which finds them as it goes
    reused: int
    nodes: tuple[int, int]
    core_hours: tuple[float, float]
    worker_mb: tuple[int, int]


def forecast(plan: Plan, folder: RunFolder | None, cores: int) -> Forecast:
    stored = folder.read().stored if folder else None
    plan.settle(stored, lambda: cores)
    if folder:
        folder.check(plan.job)
    status = plan.preview(stored.rows if stored else plan.inherited)
    error = max(game.effort_error for game in plan.job.games)
    low, high = status.effort / error, status.effort * error
    rate = _SECONDS * max(game.node_rate for game in plan.job.games)
    # A proof's guess is of the whole, and it isn't over whatever it has spent.
    if not status.expected and status.effort:
        spent = status.nodes / rate
        low, high = max(0, low - spent), max(high - spent, spent)
    tables = [int(plan.job.table_mb or game.table_mb()) for game in plan.job.games]
    rate *= plan.searching_share
    return Forecast(
        status.expected or None,
        status.rows,
        (round(low * rate), round(high * rate)),
        (low * _SECONDS / 3600, high * _SECONDS / 3600),
        (WORKER_MB // 2, WORKER_MB + max(tables)),  # a small search touches little of its table
    )
