"""The jobs as functions. Each checks its arguments and makes a `Job`, and also takes the fields of `Settings`."""

import inspect
import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, update_wrapper
from typing import Any, Literal, TypeVar

from mijnlieff.analysis.sampling import random_positions, usual_plies
from mijnlieff.base.errors import InputError, TooLarge, expect, whole_number
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.games import as_position, make_game
from mijnlieff.jobs import Atlas, Audit, Count, Job, Label, Match, Prove, Solve
from mijnlieff.jobs.listed import MAX_ROWS
from mijnlieff.jobs.players import MOVE_SECONDS, Agent, player_of
from mijnlieff.jobs.prove import rows_from
from mijnlieff.jobs.split import refuse_too_deep
from mijnlieff.notation.positions import Moves
from mijnlieff.results.books import OwnBooks, book_for, opening_book
from mijnlieff.results.data import ATLASES
from mijnlieff.results.store.as_book import shipped_proof
from mijnlieff.results.store.locations import Where
from mijnlieff.results.store.positions import Entry, Listing, Positions, read_positions
from mijnlieff.results.store.reader import read_run
from mijnlieff.results.store.run import Cost, Run

from .checking import Source, Verification, audit_of, examine, verify_all
from .forecast import Forecast, forecast
from .loop import run_job
from .places import open_folder
from .settings import Settings

Start = State | Game | Moves | None
Depth = int | Literal["auto"]
_DRY_RUN_SAMPLE = 2000  # A dry run draws only this many random positions.
_Work = TypeVar("_Work")
_Result = TypeVar("_Result")


def solve_job(start: Start = None, depth: Depth = 2) -> Job:
    """Find the exact margin of every position `depth` moves on from `start`, which is rules, a position or moves."""
    return Solve.starting_at([_root(start)], depth)


def prove_job(
    start: Start = None, depth: Depth = 1, *, every_move: bool = False, shipped: bool = False, book: OwnBooks = None
) -> Prove:
    """Find the exact margin of one position, or with `every_move` of each of its moves, with all cores working on it.

    Its game tree is divided into tasks at least `depth` moves deep. A new run begins with what is known to `book`, and
    with `shipped` to the book or the proof that comes with the package.
    """
    root = _root(start)
    least_depth = 1 if depth == "auto" else whole_number("depth", depth, 0, ", or 'auto'")
    refuse_too_deep([root], least_depth)
    job = Prove((root.rules,), root.text, every_move=bool(every_move), least_depth=least_depth)
    proof = shipped_proof(root.rules) if shipped else None
    if proof and proof.job.roots == [root]:
        return replace(job, inherited=[row._replace(needed=None) for row in proof.subtrees])
    if shipped and not (proof or opening_book(rules=root.rules)):
        raise InputError("shipped: no proof of this game comes with the package")
    known = book_for(root.rules, book, shipped=shipped)
    return replace(job, inherited=rows_from(known, root) if known else ())


def count_job(rules: Game | None = None) -> Job:
    """Repeat Morley's published search of Mijnlieff. The run's `games` is the number of games that it reaches."""
    if isinstance(rules, State) and not rules.ply:
        rules = rules.rules
    expect("rules", rules, Game | None, "rules")
    rules = rules or make_game()
    rules.published_search()  # This refuses a game that has none.
    return Count((rules,))


def atlas_job(boards: Game | Iterable[Game] | None = None, depth: Depth = 0) -> Job:
    """Solve many sets of rules, by default each board that the boxed game can form. The run's `margins` has results."""
    if boards is None:
        boards = make_game().on_each_board()
    expect("boards", boards, Game | Iterable, "a list of rules")
    games = [boards] if isinstance(boards, Game | str) else list(boards)
    for game in games:
        expect("boards", game, Game, "rules for each board")
    if not games:
        raise InputError("boards: there are none")
    return Atlas.starting_at([game.start() for game in dict.fromkeys(games)], depth)


def audit_call(run: Source, *, hints: bool = True) -> Callable[[Settings], Verification]:
    """Check every row of a run or a book by a new search, and raise at a fault. `out` stores the audit's searches.

    Without `hints` for its move ordering, the second engine works alone, and takes longer.
    """
    return partial(verify_all, run, hints=hints)


def audit_job(run: Source, *, hints: bool = True) -> Audit:
    if isinstance(subject := examine("run", run), Verification):
        raise InputError("run: that is a certificate, which is checked without a job")
    return audit_of(subject, subject.facts, hints=hints)


def label_job(
    positions: Listing | None = None,
    rules: Game | None = None,
    *,
    column: str | None = None,
    brief: bool = False,
    random: int | None = None,
    plies: tuple[int, int] | None = None,
    seed: int | None = None,
    book: OwnBooks = None,
    shipped: bool = True,
    is_dry_run: bool = False,
) -> Job:
    """Find the exact values of `positions` (a list, a table or a file), or of `random` randomly drawn positions.

    `plies` gives the fewest and the most tiles on the board in a random position. What is known to `book`, and with
    `shipped` to the book or the proof that comes with the package, is not searched for.
    """
    expect("rules", rules, Game | None, "rules")
    sampled_from = 0
    if positions is None and random is not None and column is None:
        if whole_number("random", random, 1) > MAX_ROWS:
            raise TooLarge(f"random: the limit is {MAX_ROWS:,} positions")
        sampled_from = random if is_dry_run and random > _DRY_RUN_SAMPLE else 0
        listed = _drawn(rules or make_game(), _DRY_RUN_SAMPLE if sampled_from else random, plies, seed or 0)
    elif positions is None or (random, plies, seed) != (None, None, None):
        raise InputError("give positions, perhaps with `column`; or else `random=N`, perhaps with `plies` and `seed`")
    else:
        listed = read_positions(positions, rules, column)
    job = Label((listed.rules,), sha256=listed.sha256, brief=bool(brief), positions=listed, sampled_from=sampled_from)
    return replace(job, book=book_for(listed.rules, book, shipped=shipped))


def match_job(
    start: Start = None,
    first: str | Agent = "casual",
    second: str | Agent = "casual",
    games: int = 100,
    depth: int = 2,
    *,
    seed: int = 0,
    move_seconds: float = MOVE_SECONDS,
    book: OwnBooks = None,
    shipped: bool = True,
) -> Job:
    """Play `games` games from each position that is `depth` moves after `start`.

    A player is a computer level, or a function that returns a move within `move_seconds`. A function's stored games are
    reused only with `resume=True`, which promises that it is unchanged. The levels use `book`, and with `shipped` the
    book or the proof that comes with the package.
    """
    root = _root(start)
    players = player_of("first", first, move_seconds), player_of("second", second, move_seconds)
    if root.is_over:
        raise InputError(f"that game is already over: {root.rules.in_words(root.lead)}")
    known = book_for(root.rules, book, shipped=shipped)
    job = Match.starting_at(
        [root],
        whole_number("depth", depth, 0),
        first=players[0].name,
        second=players[1].name,
        games=whole_number("games", games, 1),
        seed=whole_number("seed", seed, 0),
        books="" if shipped and not book else known.name if known else "none",
        players=players,
        book=known,
    )
    if (total := job.games * len(job.openings)) > MAX_ROWS:
        raise TooLarge(f"games: that makes {total:,} in all, and the limit is {MAX_ROWS:,}")
    return job


def _root(start: Start) -> State:
    return as_position("start", make_game() if start is None else start)


def _drawn(rules: Game, count: int, plies: tuple[int, int] | None, seed: int) -> Positions:
    plies = usual_plies(rules) if plies is None else plies
    expect("plies", plies, tuple | list, "the fewest and the most tiles down, as a pair")
    numbers = [whole_number("plies", each, 0) for each in plies]
    if len(numbers) != 2 or not numbers[0] <= numbers[1] < len(rules.board):
        raise InputError(f"plies: give the fewest and the most tiles down, from 0 to {len(rules.board) - 1}")
    drawn = random_positions(rules, count, plies, whole_number("seed", seed, 0))
    return Positions((Entry(text, row) for row, text in enumerate(drawn, 1)), rules)


def _with_settings(
    make_job: Callable[..., _Work], then: Callable[[_Work, Settings], _Result]
) -> Callable[..., _Result]:
    """Return a function with the parameters of both `make_job` and `Settings`, which calls `then(job, settings)`."""
    own = {name: each for name, each in inspect.signature(make_job).parameters.items() if name != "is_dry_run"}
    parameters = [*own.values(), *inspect.signature(Settings).parameters.values()]
    signature = inspect.Signature(sorted(parameters, key=lambda parameter: parameter.kind))

    def function(*args: Any, **keywords: Any) -> _Result:
        given = signature.bind(*args, **keywords).arguments
        settings = Settings(**{name: value for name, value in given.items() if name not in own})
        return then(make_job(**{name: value for name, value in given.items() if name in own}), settings)

    function.__name__ = function.__qualname__ = make_job.__name__.partition("_")[0]
    function.__doc__ = make_job.__doc__
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


solve = _with_settings(solve_job, run_job)
prove = _with_settings(prove_job, run_job)
count = _with_settings(count_job, run_job)
atlas = _with_settings(atlas_job, run_job)
label = _with_settings(label_job, run_job)
match = _with_settings(match_job, run_job)
audit = _with_settings(audit_call, operator.call)

_MAKERS: dict[object, Callable[..., Job]] = {
    solve: solve_job,
    prove: prove_job,
    count: count_job,
    atlas: atlas_job,
    audit: audit_job,
    label: update_wrapper(partial(label_job, is_dry_run=True), label_job),
    match: match_job,
}


def dry_run(job: Callable[..., object], /, *args: Any, **keywords: Any) -> Forecast:
    """Guess what `job(*args, **keywords)` would cost. This starts no Ray, and writes nothing."""
    if job not in _MAKERS:
        raise InputError("job: choose from solve, prove, count, atlas, audit, label and match")
    return _with_settings(_MAKERS[job], forecast)(*args, **keywords)


def shipped_atlas(gaps: str = "block", out: Where | None = None) -> Run:
    """Copy the atlas that comes with the package to a run's folder. This searches nothing."""
    source = ATLASES[make_game(gaps=gaps).settings()["gaps"]]
    with open_folder(Settings(out).location(), Atlas.name) as folder:
        folder.copy_finished(source.read_bytes())
    copy = read_run(folder.path)
    return replace(copy, cost=Cost(reused=copy.expected))
