"""Reads a run, finished or not."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game

from .files import read_parquet
from .schema import Job, Manifest, Rows, Subtree, table_to_rows
from .tree import Tree

RESULT_FILE = "subtrees.parquet"
MANIFEST_FILE = "run.json"
PARTS_FOLDER = "parts"


@dataclass(frozen=True)
class Run:
    folder: Path
    job: Job
    version: str  # of the program that began it
    expected: int  # the number of rows when it is finished
    rows: Rows  # a list for each of the job's games

    @property
    def subtrees(self) -> list[Subtree]:
        return [row for rows in self.rows.values() for row in rows]

    @property
    def is_finished(self) -> bool:
        return sum(map(len, self.rows.values())) >= self.expected

    def tree(self, game: Game | None = None) -> Tree:
        """The values that follow from one game's rows; by default the first game's."""
        game = game or self.job.games[0]
        return Tree(game.parse(self.job.moves), self.rows[game], self.job.depth)


def part_name(data: bytes) -> str:
    """A partial result is named by its content, so that any damage shows."""
    return f"{hashlib.sha256(data).hexdigest()[:24]}.parquet"


def read_run(path: Path | str) -> Run:
    """Reads a run's folder, or its Parquet file."""
    path = Path(path)
    if path.is_file():
        return _read_finished(path)
    try:
        if not (path / RESULT_FILE).exists():
            return _read_unfinished(path)
    except FileNotFoundError:
        if not (path / RESULT_FILE).exists():  # else it finished as we read
            problem = f"is not a run: it has no {RESULT_FILE}" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}") from None
    return _read_finished(path / RESULT_FILE)


def _read_finished(file: Path) -> Run:
    table, description = read_parquet(file)
    job, expected, version = Manifest.from_json(description, file)
    try:
        rows = table_to_rows(job, table)
    except KeyError as error:
        raise InputError(f"{file} is damaged: {error}") from None
    return Run(file.parent, job, version, expected, {game: rows.get(game, []) for game in job.games})


def _read_unfinished(folder: Path) -> Run:
    job, expected, version = Manifest.from_json((folder / MANIFEST_FILE).read_bytes(), folder / MANIFEST_FILE)
    found: dict[Game, dict[str, Subtree]] = {game: {} for game in job.games}
    for part in sorted((folder / PARTS_FOLDER).glob("*.parquet")):
        data = part.read_bytes()
        if part.name == part_name(data):  # a damaged part counts as not done
            for game, rows in table_to_rows(job, read_parquet(part, data)[0]).items():
                found[game].update((row.moves, row) for row in rows)
    return Run(folder, job, version, expected, {game: list(rows.values()) for game, rows in found.items()})
