"""The jobs that a program can call. Each returns its finished run; docs/python.md describes the settings."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mijnlieff.core.errors import InputError, expect, whole_number
from mijnlieff.core.game import Game
from mijnlieff.core.notation import Moves
from mijnlieff.core.state import State
from mijnlieff.games import as_position, make_game
from mijnlieff.results.data import ATLASES
from mijnlieff.results.store.files import write_atomically
from mijnlieff.results.store.folder import RunFolder
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import RESULT_FILE, Cost, Run
from mijnlieff.results.store.shipped import shipped_proof

from .executors import EXECUTORS, make_executor
from .loop import run_job
from .places import run_folder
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
    shipped: bool = False,
) -> Run:
    """The exact margin of one position, as soon as the cores allow. It splits at least `depth` moves deep.

    With `shipped`, a new run begins with the rows of the proof that comes with the package.
    """
    root, plies = as_position("start", make_game() if start is None else start), _depth(depth)
    plan = ProvePlan(root, 1 if plies == "auto" else plies, _positive("table_mb", table_mb))
    if shipped:
        if root.ply or (proof := shipped_proof(root.rules)) is None:
            raise InputError("--shipped: no proof of this position and these rules comes with the package")
        plan.inherited = {root.rules: [row._replace(needed=None) for row in proof.run.subtrees]}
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


def shipped_atlas(gaps: str = "block", out: Folder = None) -> Run:
    """Copies the atlas that comes with the package to a run's folder. It searches nothing."""
    source = ATLASES[make_game(gaps=gaps).settings()["gaps"]]
    with RunFolder(run_folder(_folder(out), "atlas")) as folder:
        if folder.stored:
            raise InputError(f"{folder.path} already holds a run; choose another --out")
        write_atomically(folder.path / RESULT_FILE, source.read_bytes())
    copy = read_run(folder.path)
    return replace(copy, cost=Cost(reused=copy.expected))


def _launch(plan: Plan, out: Folder, address: str | None, workers: int | None, executor: str, progress: bool) -> Run:
    expect("address", address, str | None, "HOST:PORT as text")
    expect("executor", executor, str, " or ".join(map(repr, EXECUTORS)))
    runner = make_executor(executor.strip().lower(), address and address.strip().lower(), _positive("workers", workers))
    return run_job(plan, runner, _folder(out), Progress(is_shown=progress))


def _folder(out: Folder) -> Path | None:
    expect("out", out, str | os.PathLike | None, "the path of a folder")
    if out == "":
        raise InputError("out: it is empty; name a folder, or leave it out for a new one")
    return None if out is None else Path(os.path.expanduser(out))


def _depth(depth: Depth) -> Depth:
    return "auto" if depth == "auto" else whole_number("depth", depth, 0, ", or 'auto'")


def _positive(name: str, number: int | None) -> int | None:
    return None if number is None else whole_number(name, number, 1)
