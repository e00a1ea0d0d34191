"""The jobs that a program can call. Each returns its finished run; docs/python.md describes the settings."""

import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

from mijnlieff.core.errors import InputError, expect
from mijnlieff.core.interface import Game, State
from mijnlieff.core.notation import Moves
from mijnlieff.games import as_position, make_game
from mijnlieff.results.store.run import Run

from .executors import EXECUTORS, make_executor
from .loop import run_job
from .plans.count import CountPlan
from .plans.interface import Plan
from .plans.prove import ProvePlan
from .plans.solve import AtlasPlan, Depth, SolvePlan
from .progress import Progress

Folder = str | os.PathLike[str] | None


def solve(
    start: State | Game | Moves | None = None,
    depth: Depth = 2,
    out: Folder = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """The exact margin of every position `depth` moves on from `start`: rules, a position, or moves."""
    root = as_position("start", make_game() if start is None else start)
    plan = SolvePlan([root], _depth(depth), _positive("table_mb", table_mb))
    return _launch(plan, out, address, workers, executor, progress)


def prove(
    start: State | Game | Moves | None = None,
    depth: Depth = 1,
    out: Folder = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """The exact margin of one position, as soon as the cores allow. It splits at least `depth` moves deep."""
    root, plies = as_position("start", make_game() if start is None else start), _depth(depth)
    plan = ProvePlan(root, 1 if plies == "auto" else plies, _positive("table_mb", table_mb))
    return _launch(plan, out, address, workers, executor, progress)


def count(
    rules: Game | None = None,
    out: Folder = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """Walks the games of the published search. Their number is the run's `games`."""
    if isinstance(rules, State) and not rules.ply:
        rules = rules.rules
    expect("rules", rules, Game | None, "rules")
    plan = CountPlan(rules or make_game(), _positive("table_mb", table_mb))
    return _launch(plan, out, address, workers, executor, progress)


def atlas(
    boards: Game | Iterable[Game] | None = None,
    depth: Depth = 0,
    out: Folder = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """Solves many sets of rules as one job; by default, every board that the box makes. See the run's `margins`."""
    if boards is None:
        boards = make_game().on_each_board()
    expect("boards", boards, Game | Iterable, "a list of rules")
    games = [boards] if isinstance(boards, Game | str) else list(boards)
    for game in games:
        expect("boards", game, Game, "rules for each board")
    if not games:
        raise InputError("boards: there are none")
    plan = AtlasPlan([game.start() for game in dict.fromkeys(games)], _depth(depth), _positive("table_mb", table_mb))
    return _launch(plan, out, address, workers, executor, progress)


def _launch(plan: Plan, out: Folder, address: str | None, workers: int | None, executor: str, progress: bool) -> Run:
    expect("out", out, str | os.PathLike | None, "the path of a folder")
    expect("address", address, str | None, "HOST:PORT as text")
    expect("executor", executor, str, " or ".join(map(repr, EXECUTORS)))
    if out == "":
        raise InputError("out: it is empty; name a folder, or leave it out for a new one")
    runner = make_executor(executor.strip().lower(), address and address.strip().lower(), _positive("workers", workers))
    folder = None if out is None else Path(os.path.expanduser(out))
    return run_job(plan, runner, folder, Progress(is_shown=progress))


def _depth(depth: Depth) -> Depth:
    return "auto" if depth == "auto" else _whole("depth", depth, 0, ", or 'auto'")


def _positive(name: str, number: int | None) -> int | None:
    return None if number is None else _whole(name, number, 1)


def _whole(name: str, number: Any, least: int, otherwise: str = "") -> int:
    wanted = f"a whole number from {least} up{otherwise}"
    expect(name, number, Integral, wanted)
    if isinstance(number, bool) or number < least:
        raise InputError(f"{name}: {number!r} should be {wanted}")
    return int(number)
