"""The jobs that a program can call. docs/python.md describes the settings."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from mijnlieff.analysis.sampling import random_positions, usual_plies
from mijnlieff.base.errors import InputError, TooLarge, expect, whole_number
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.games import make_game
from mijnlieff.results.data import ATLASES
from mijnlieff.results.store.kinds import MAX_ROWS
from mijnlieff.results.store.locations import Where
from mijnlieff.results.store.positions import Entry, Listing, Positions, read_positions
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import Cost, Run
from mijnlieff.results.store.shipped import shipped_proof

from .arguments import Start, depth_of, executor_of, location_of, positive, root_of
from .checking import Source, Verification, examine, full_plan, verify_all
from .executors.interface import usable_cores
from .executors.on_ray.executor import CORES_TO_COME
from .executors.threads import ThreadExecutor
from .forecast import Forecast, forecast
from .loop import run_job
from .places import open_folder
from .plans.count import CountPlan
from .plans.interface import Plan
from .plans.label import LabelPlan
from .plans.match import MatchPlan
from .plans.prove import ProvePlan
from .plans.solve import AtlasPlan, Depth, SolvePlan
from .players import MOVE_SECONDS, Agent, player_of
from .progress import Progress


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


def audit(
    run: Source,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    table_mb: int | None = None,
    progress: bool = True,
) -> Verification:
    """Proves every row of a run or a book again, by the second engine. Raises at a fault. `out` is the audit's own."""
    pool, folder, size = executor_of(executor, address, workers), location_of(out), positive("table_mb", table_mb)
    if isinstance(subject := examine("run", run), Verification):
        return subject
    if folder and str(folder.absolute()) == str(subject.source.path.absolute()):
        raise InputError("out: that is what is being audited, which is never changed; choose another")
    return verify_all(subject, size, lambda plan: run_job(plan, pool, folder, Progress(is_shown=progress)))


def label(
    positions: Listing | None = None,
    rules: Game | None = None,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    column: str | None = None,
    brief: bool = False,
    random: int | None = None,
    plies: tuple[int, int] | None = None,
    seed: int | None = None,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """Exact values for a list, a table or a file of positions; or for `random` ones, with so many tiles down."""
    pool, folder = executor_of(executor, address, workers), location_of(out)
    plan = _label_plan(positions, rules, column, brief, random, plies, seed, table_mb)
    return run_job(plan, pool, folder, Progress(is_shown=progress))


def match(
    start: Start = None,
    first: str | Agent = "casual",
    second: str | Agent = "casual",
    games: int = 100,
    depth: int = 2,
    out: Where | None = None,
    address: str | None = None,
    workers: int | None = None,
    executor: str = "ray",
    *,
    seed: int = 0,
    resume: bool = False,
    move_seconds: float = MOVE_SECONDS,
    table_mb: int | None = None,
    progress: bool = True,
) -> Run:
    """Plays `games` games from each opening `depth` moves on. A player is a level, or a function that gives a move.

    A function has `move_seconds` for each move. Its stored games are reused only if `resume` says that it is unchanged.
    """
    plan, pool = (
        _match_plan(start, first, second, games, depth, seed, resume, move_seconds, table_mb),
        executor_of(executor, address, workers),
    )
    if not isinstance(pool, ThreadExecutor):
        plan.pack_players()
    return run_job(plan, pool, location_of(out), Progress(is_shown=progress))


def dry_run(job: Callable[..., object], /, *args: Any, **settings: Any) -> Forecast:
    """What `job(*args, **settings)` would cost. It starts no Ray, and writes nothing."""
    if job not in _PLANS:
        raise InputError(f"job: choose from {', '.join(each.__name__ for each in _PLANS)}")
    call = inspect.signature(job).bind(*args, **settings)
    call.apply_defaults()
    out, address, workers, executor, _ = map(call.arguments.pop, ("out", "address", "workers", "executor", "progress"))
    plan, is_local = _PLANS[job](**call.arguments), executor_of(executor, address, workers).is_local
    folder = None if out is None else open_folder(location_of(out), plan.job.kind.name)
    return forecast(plan, folder, workers or (usable_cores() if is_local else CORES_TO_COME))


def shipped_atlas(gaps: str = "block", out: Where | None = None) -> Run:
    """Copies the atlas that comes with the package to a run's folder. It searches nothing."""
    source = ATLASES[make_game(gaps=gaps).settings()["gaps"]]
    with open_folder(location_of(out), "atlas") as folder:
        folder.copy_finished(source.read_bytes())
    copy = read_run(folder.path)
    return replace(copy, cost=Cost(reused=copy.expected))


def _solve_plan(start: Start, depth: Depth, table_mb: int | None) -> Plan:
    return SolvePlan([root_of(start)], depth_of(depth), positive("table_mb", table_mb))


def _prove_plan(start: Start, depth: Depth, table_mb: int | None, shipped: bool) -> Plan:
    root, plies = root_of(start), depth_of(depth)
    plan = ProvePlan(root, 1 if plies == "auto" else plies, positive("table_mb", table_mb))
    if shipped:
        if root.ply or (proof := shipped_proof(root.rules)) is None:
            raise InputError("--shipped: no proof of this position and these rules comes with the package")
        plan.inherited = {root.rules: [row._replace(needed=None) for row in proof.run.subtrees]}
    return plan


def _count_plan(rules: Game | None, table_mb: int | None) -> Plan:
    if isinstance(rules, State) and not rules.ply:
        rules = rules.rules
    expect("rules", rules, Game | None, "rules")
    return CountPlan(rules or make_game(), positive("table_mb", table_mb))


def _atlas_plan(boards: Game | Iterable[Game] | None, depth: Depth, table_mb: int | None) -> Plan:
    if boards is None:
        boards = make_game().on_each_board()
    expect("boards", boards, Game | Iterable, "a list of rules")
    games = [boards] if isinstance(boards, Game | str) else list(boards)
    for game in games:
        expect("boards", game, Game, "rules for each board")
    if not games:
        raise InputError("boards: there are none")
    return AtlasPlan([game.start() for game in dict.fromkeys(games)], depth_of(depth), positive("table_mb", table_mb))


def _audit_plan(run: Source, table_mb: int | None) -> Plan:
    if isinstance(subject := examine("run", run), Verification):
        raise InputError("run: that is a certificate, which is checked without a job")
    return full_plan(subject, positive("table_mb", table_mb))


def _label_plan(
    positions: Listing | None,
    rules: Game | None,
    column: str | None,
    brief: bool,
    random: int | None,
    plies: tuple[int, int] | None,
    seed: int | None,
    table_mb: int | None,
) -> Plan:
    expect("rules", rules, Game | None, "rules")
    size = positive("table_mb", table_mb)
    if positions is None and random is not None and column is None:
        return LabelPlan(_drawn(rules or make_game(), random, plies, seed or 0), bool(brief), size)
    if positions is None or (random, plies, seed) != (None, None, None):
        raise InputError("give positions, perhaps with --column; or else --random N, perhaps with --plies and --seed")
    return LabelPlan(read_positions(positions, rules, column), bool(brief), size)


def _drawn(rules: Game, count: int, plies: tuple[int, int] | None, seed: int) -> Positions:
    if whole_number("random", count, 1) > MAX_ROWS:
        raise TooLarge(f"random: the limit is {MAX_ROWS:,} positions")
    plies = usual_plies(rules) if plies is None else plies
    expect("plies", plies, tuple | list, "the fewest and the most tiles down, as a pair")
    if len(plies) != 2 or not whole_number("plies", plies[0], 0) <= whole_number("plies", plies[1], 0) < len(
        rules.board
    ):
        raise InputError(f"plies: give the fewest and the most tiles down, from 0 to {len(rules.board) - 1}")
    drawn = random_positions(rules, count, plies, whole_number("seed", seed, 0))
    return Positions((Entry(text, row) for row, text in enumerate(drawn, 1)), rules)


def _match_plan(
    start: Start,
    first: str | Agent,
    second: str | Agent,
    games: int,
    depth: int,
    seed: int,
    resume: bool,
    move_seconds: float,
    table_mb: int | None,
) -> MatchPlan:
    expect("resume", resume, bool, "True or False")
    root = root_of(start)
    players = player_of("first", first, move_seconds), player_of("second", second, move_seconds)
    if root.is_over:
        raise InputError(f"that game is already over: {root.rules.in_words(root.lead)}")
    plies, each, size = whole_number("depth", depth, 0), whole_number("games", games, 1), positive("table_mb", table_mb)
    return MatchPlan(root, plies, players, each, whole_number("seed", seed, 0), size, resume)


_PLANS: dict[Any, Callable[..., Plan]] = {
    solve: _solve_plan,
    prove: _prove_plan,
    count: _count_plan,
    atlas: _atlas_plan,
    audit: _audit_plan,
    label: _label_plan,
    match: _match_plan,
}


def _launch(
    plan: Plan, out: Where | None, address: str | None, workers: int | None, executor: str, progress: bool
) -> Run:
    return run_job(plan, executor_of(executor, address, workers), location_of(out), Progress(is_shown=progress))
