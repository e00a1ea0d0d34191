"""The jobs that a program can call. Each returns its finished run; docs/python.md describes the settings."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from mijnlieff.core.errors import InputError, expect, whole_number
from mijnlieff.core.game import Game
from mijnlieff.core.notation import Moves
from mijnlieff.core.state import State
from mijnlieff.games import as_position, make_game
from mijnlieff.results.data import ATLASES
from mijnlieff.results.store.locations import Location, Url, Where, locate
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import RESULT_FILE, Cost, Run
from mijnlieff.results.store.shipped import shipped_proof

from .executors import EXECUTORS, make_executor
from .executors.interface import Executor, usable_cores
from .executors.on_ray.executor import CORES_TO_COME
from .forecast import Forecast, forecast
from .loop import run_job
from .places import open_folder
from .plans.count import CountPlan
from .plans.interface import Plan
from .plans.prove import ProvePlan
from .plans.solve import AtlasPlan, Depth, SolvePlan
from .progress import Progress

Start = State | Game | Moves | None


def solve(
    start: Start = None,
    depth: Depth = 2,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """The exact margin of every position `depth` moves on from `start`: rules, a position, or moves."""
    return _launch(_solve_plan(start, depth, table_mb), out, address, workers, executor, progress)


def prove(
    start: Start = None,
    depth: Depth = 1,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
    shipped: bool = False,
) -> Run:
    """The exact margin of one position, as soon as the cores allow. It splits at least `depth` moves deep.

    With `shipped`, a new run begins with the rows of the proof that comes with the package.
    """
    return _launch(_prove_plan(start, depth, table_mb, shipped), out, address, workers, executor, progress)


def count(
    rules: Game | None = None,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """Walks the games of the published search. Their number is the run's `games`."""
    return _launch(_count_plan(rules, table_mb), out, address, workers, executor, progress)


def atlas(
    boards: Game | Iterable[Game] | None = None,
    depth: Depth = 0,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """Solves many sets of rules as one job; by default, every board that the box makes. See the run's `margins`."""
    return _launch(_atlas_plan(boards, depth, table_mb), out, address, workers, executor, progress)


def dry_run(job: Callable[..., Run], /, *args: Any, **settings: Any) -> Forecast:
    """What `job(*args, **settings)` would cost. It starts no Ray, and writes nothing."""
    if job not in _PLANS:
        raise InputError(f"job: choose from {', '.join(each.__name__ for each in _PLANS)}")
    call = inspect.signature(job).bind(*args, **settings)
    call.apply_defaults()
    out, address, workers, executor, _ = map(call.arguments.pop, ("out", "address", "workers", "executor", "progress"))
    plan, is_local = _PLANS[job](**call.arguments), _executor(executor, address, workers).is_local
    folder = None if out is None else open_folder(_location(out), plan.job.kind.name)
    return forecast(plan, folder, workers or (usable_cores() if is_local else CORES_TO_COME))


def shipped_atlas(gaps: str = "block", out: Where | None = None) -> Run:
    """Copies the atlas that comes with the package to a run's folder. It searches nothing."""
    source = ATLASES[make_game(gaps=gaps).settings()["gaps"]]
    with open_folder(_location(out), "atlas") as folder:
        if folder.stored:
            raise InputError(f"{folder.path} already holds a run; choose another --out")
        folder.write(RESULT_FILE, source.read_bytes())
    copy = read_run(folder.path)
    return replace(copy, cost=Cost(reused=copy.expected))


def _solve_plan(start: Start, depth: Depth, table_mb: int | None) -> Plan:
    return SolvePlan([_root(start)], _depth(depth), _positive("table_mb", table_mb))


def _prove_plan(start: Start, depth: Depth, table_mb: int | None, shipped: bool) -> Plan:
    root, plies = _root(start), _depth(depth)
    plan = ProvePlan(root, 1 if plies == "auto" else plies, _positive("table_mb", table_mb))
    if shipped:
        if root.ply or (proof := shipped_proof(root.rules)) is None:
            raise InputError("--shipped: no proof of this position and these rules comes with the package")
        plan.inherited = {root.rules: [row._replace(needed=None) for row in proof.run.subtrees]}
    return plan


def _count_plan(rules: Game | None, table_mb: int | None) -> Plan:
    if isinstance(rules, State) and not rules.ply:
        rules = rules.rules
    expect("rules", rules, Game | None, "rules")
    return CountPlan(rules or make_game(), _positive("table_mb", table_mb))


def _atlas_plan(boards: Game | Iterable[Game] | None, depth: Depth, table_mb: int | None) -> Plan:
    if boards is None:
        boards = make_game().on_each_board()
    expect("boards", boards, Game | Iterable, "a list of rules")
    games = [boards] if isinstance(boards, Game | str) else list(boards)
    for game in games:
        expect("boards", game, Game, "rules for each board")
    if not games:
        raise InputError("boards: there are none")
    return AtlasPlan([game.start() for game in dict.fromkeys(games)], _depth(depth), _positive("table_mb", table_mb))


_PLANS: dict[Any, Callable[..., Plan]] = {
    solve: _solve_plan,
    prove: _prove_plan,
    count: _count_plan,
    atlas: _atlas_plan,
}


def _launch(
    plan: Plan, out: Where | None, address: str | None, workers: int | None, executor: str, progress: bool
) -> Run:
    return run_job(plan, _executor(executor, address, workers), _location(out), Progress(is_shown=progress))


def _executor(name: str, address: str | None, workers: int | None) -> Executor:
    expect("address", address, str | None, "HOST:PORT as text")
    expect("executor", name, str, " or ".join(map(repr, EXECUTORS)))
    return make_executor(name.strip().lower(), address and address.strip().lower(), _positive("workers", workers))


def _location(out: Where | None) -> Location | None:
    expect("out", out, str | os.PathLike | Url | None, "the path of a folder")
    if out == "":
        raise InputError("out: it is empty; name a folder, or leave it out for a new one")
    return None if out is None else locate(out)


def _root(start: Start) -> State:
    return as_position("start", make_game() if start is None else start)


def _depth(depth: Depth) -> Depth:
    return "auto" if depth == "auto" else whole_number("depth", depth, 0, ", or 'auto'")


def _positive(name: str, number: int | None) -> int | None:
    return None if number is None else whole_number(name, number, 1)
