"""What a run stores: its rows, and the description of its job."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from mijnlieff.base.errors import InputError, UnknownGame
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner
from mijnlieff.games import GAME_SETTINGS, make_game
from mijnlieff.notation.positions import moves_in
from mijnlieff.version import __version__

from .kinds import JOB_KINDS, LABEL, MATCH, Kind
from .locations import Location
from .pages import table_of

FORMAT = 1
METADATA_KEY = b"mijnlieff"
_MISREAD = (AttributeError, LookupError, OverflowError, TypeError, ValueError)

Outcome = Literal["answered", "outgrown", "stopped", "saved", "split"]


class Subtree(NamedTuple):
    """One row of `subtrees.parquet`. docs/files.md describes the columns."""

    moves: str
    first_move: str | None
    reply: str | None
    margin: int | None
    winner: Winner | None
    copies: int
    nodes: int
    games: int
    started: datetime
    seconds: float
    host: str
    # Only a proof stores the rest.
    at_least: int | None = None
    at_most: int | None = None
    asked: int | None = None
    outcome: Outcome | None = None
    needed: bool | None = None

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.at_least, self.at_most) if self.outcome else Bounds.of_value(self.margin, self.winner)

    @property
    def is_search(self) -> bool:
        """Whether it took a worker's time."""
        return self.outcome not in ("saved", "split")


def named(moves: str) -> tuple[str, str | None, str | None]:
    """A row's first three cells."""
    first_move, reply, *_ = [*moves_in(moves), None, None]
    return moves, first_move, reply


def probe_row(
    moves: str, outcome: Outcome, started: float, host: str, asked: int | None = None, answer: bool | None = None
) -> Subtree:
    """One that has cost nothing."""
    bounds = Bounds() if asked is None or answer is None else Bounds.of_answer(asked, answer)
    when = datetime.fromtimestamp(started, UTC)
    return Subtree(*named(moves), None, bounds.winner, 1, 0, 0, when, 0.0, host, *bounds, asked, outcome)


SUBTREE_SCHEMA = pa.schema(
    [
        ("moves", pa.string()),
        ("first_move", pa.string()),
        ("reply", pa.string()),
        ("margin", pa.int32()),
        ("winner", pa.string()),
        ("copies", pa.int64()),
        ("nodes", pa.int64()),
        ("games", pa.int64()),
        ("started", pa.timestamp("us", tz="UTC")),
        ("seconds", pa.float64()),
        ("host", pa.string()),
    ]
)
PROBE_SCHEMA = pa.schema(
    [
        *SUBTREE_SCHEMA,
        ("at_least", pa.int32()),
        ("at_most", pa.int32()),
        ("asked", pa.int32()),
        ("outcome", pa.string()),
        ("needed", pa.bool_()),
    ]
)
LABEL_SCHEMA = pa.schema(
    [
        pa.field("index", pa.int64(), nullable=False),
        *((name, pa.string()) for name in ("moves", "diagram", "to_move")),
        ("margin", pa.int32()),
        ("winner", pa.string()),
        ("best", pa.list_(pa.string())),
        ("options", pa.list_(pa.struct([("move", pa.string()), ("margin", pa.int32())]))),
        pa.field("nodes", pa.int64(), nullable=False),
        ("same_as", pa.int64()),
        *((name, pa.string()) for name in ("input", "error")),
    ]
)
MATCH_SCHEMA = pa.schema(
    [
        pa.field("index", pa.int64(), nullable=False),
        pa.field("opening", pa.string(), nullable=False),
        *((name, pa.string()) for name in ("first_move", "reply")),
        *(pa.field(name, pa.int64(), nullable=False) for name in ("copies", "game")),
        pa.field("moves", pa.string(), nullable=False),
        pa.field("final_margin", pa.int32(), nullable=False),
        ("winner", pa.string()),
        ("opening_margin", pa.int32()),
        *(pa.field(name, pa.int64(), nullable=False) for name in ("guesses", "nodes")),
    ]
)

Rows = dict[Game, list[Subtree]]


@dataclass(frozen=True)
class Job:
    """All that decides a run's rows. Two commands with equal jobs may share a folder."""

    kind: Kind
    games: tuple[Game, ...]  # one, except in an atlas
    moves: str = ""  # where the split starts
    depth: int | None = None  # plies from there to the subtrees, if the kind is exhaustive
    table_mb: float | None = None  # None for each game's own choice
    sha256: str | None = None  # of what an audit checks, or of the positions to label
    terms: Mapping[str, Any] = field(default_factory=dict, hash=False)  # those that its kind names

    @property
    def schema(self) -> pa.Schema:
        usual = PROBE_SCHEMA if self.kind.has_probes else SUBTREE_SCHEMA
        return {LABEL: LABEL_SCHEMA, MATCH: MATCH_SCHEMA}.get(self.kind, usual)

    def settings(self) -> dict[str, Any]:
        subject = {"sha256": self.sha256} if self.sha256 else {}
        return {"moves": self.moves, "depth": self.depth, "table_mb": self.table_mb, **subject, **self.terms}


class Manifest(NamedTuple):
    """The JSON in a finished file's metadata, and in an unfinished folder's `run.json`."""

    job: Job
    subtrees: int  # how many rows the finished run has; in a proof, 0 until then
    version: str = __version__

    def to_json(self) -> str:
        rules = [game.settings() for game in self.job.games]
        return stamp(
            self.job.kind.name, version=self.version, rules=rules, settings=self.job.settings(), subtrees=self.subtrees
        )

    @classmethod
    def from_json(cls, text: bytes | None, source: Location) -> Manifest:
        stored = read_stamp(text, source, list(JOB_KINDS))
        games = games_in(stored, source)
        try:
            moves, depth, table_mb = (stored["settings"][name] for name in ("moves", "depth", "table_mb"))
            games[0].parse(moves)
            kind = JOB_KINDS[stored["kind"]]
            terms = {name: stored["settings"][name] for name in kind.terms}
            depth = int(depth) if kind.is_exhaustive else None
            job = Job(kind, games, moves, depth, table_mb, stored["settings"].get("sha256"), terms)
            return cls(job, int(stored["subtrees"]), str(stored["version"]))
        except _MISREAD as error:
            raise InputError(f"{source} is damaged: its description can't be read ({error})") from None


def games_in(stored: dict[str, Any], source: Location) -> tuple[Game, ...]:
    try:
        first, *others = (make_game(**rules) for rules in stored["rules"])
    except UnknownGame as error:
        remedy = "read it in the program that defines its game, or in the later mijnlieff that wrote it"
        raise InputError(f"{source} is of a game that this install doesn't know ({error}); {remedy}") from None
    except _MISREAD as error:
        raise InputError(f"{source} is damaged: its rules can't be read ({error})") from None
    return first, *others


def stamp(kind: str, **more: Any) -> str:
    """The description that every stored file carries."""
    return json.dumps({"format": FORMAT, "kind": kind, "version": __version__, **more})


def read_stamp(text: bytes | None, source: Location, kinds: Sequence[str]) -> dict[str, Any]:
    if text is None:
        raise InputError(f"{source} was not written by mijnlieff, or lost its metadata when it was saved again")
    try:
        stored: dict[str, Any] = json.loads(text)
        is_newer = stored["format"] > FORMAT
    except (LookupError, RecursionError, TypeError, ValueError):
        raise InputError(f"{source} is damaged: its description can't be read") from None
    if is_newer:
        raise InputError(f"{source} has format {stored['format']}, and this mijnlieff reads up to {FORMAT}: upgrade it")
    if stored.get("kind") not in kinds:
        raise InputError(f"{source} holds a result of kind {stored.get('kind')!r}, not {' or '.join(kinds)}")
    return stored


def rows_to_table(job: Job, rows: Rows) -> pa.Table:
    """An atlas has the rules as its first columns."""
    table = table_of(job.schema, [row for game in job.games for row in rows.get(game, ())])
    if job.kind.has_many_games:
        settings = [each for game in job.games if game in rows for each in [game.settings()] * len(rows[game])]
        for index, name in enumerate(GAME_SETTINGS):
            table = table.add_column(index, name, pa.array([each.get(name) for each in settings], pa.string()))
    return table


def table_to_rows(job: Job, table: pa.Table) -> Rows:
    """Raises KeyError for a missing column, or for rules that the job doesn't have."""
    flat = list(map(Subtree, *(table[name].to_pylist() for name in job.schema.names)))
    if not job.kind.has_many_games:
        return {job.games[0]: flat}
    names = [name for name in GAME_SETTINGS if name in table.column_names]  # it may be older than some of them
    games = {tuple(map(game.settings().get, names)): game for game in job.games}
    rows: Rows = {}
    for row, *settings in zip(flat, *(table[name].to_pylist() for name in names), strict=True):
        rows.setdefault(games[tuple(settings)], []).append(row)
    return rows
