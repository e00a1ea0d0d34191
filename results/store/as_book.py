"""Reads a book, a run or a shipped proof as a book."""

from functools import cache

import pyarrow.parquet as pq

from mijnlieff.analysis.book import Book, Entries, Found
from mijnlieff.base.errors import IllegalMove, InputError
from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.base.wording import printable
from mijnlieff.core.game import Game
from mijnlieff.display.status import Say, with_status
from mijnlieff.games import rules_in_words

from ..data import PROOFS
from .book import OpeningBook, is_book
from .locations import Where, locate
from .manifest import METADATA_KEY, Manifest
from .reader import load_run, read_run
from .run import Run


def read_book(where: Where, rules: Game | None) -> Book:
    """Read the book or the run at this path or URL. Raise `InputError` if it has no results for `rules`."""
    path = locate(where)
    stored = OpeningBook(path) if path.is_file() and is_book(path) else load_run(path)
    games = stored.job.boards if isinstance(stored, Run) else (stored.rules,)
    if rules is None and len(games) > 1:
        raise InputError(f"rules: {path} has {len(games):,} boards, so say which is wanted")
    game = rules if rules in games else _serving(games, rules or games[0])
    if game is None:
        theirs = rules_in_words(games[0]) if len(games) == 1 else f"{len(games):,} other boards"
        raise InputError(f"book: {path} is for other rules: {theirs}")
    return book_of_run(stored, game, printable(f"the run in {path}")) if isinstance(stored, Run) else stored


def book_of_run(run: Run, game: Game, name: str) -> Book:
    """Return what a run proves about one of its games."""

    def read(say: Say) -> Book:
        say(f"reading {name}")
        entries = []
        for position, bounds in run.job.proved(run, game):
            raise_if_stopped()
            entries.append((position, Found(bounds, (name,))))
        return Entries(name, game, entries)

    try:
        return with_status(read)
    except IllegalMove as error:
        raise InputError(printable(f"{run.path} is damaged: in one of its rows, {error}")) from None


@cache
def shipped_proof(rules: Game) -> Run | None:
    """Return the shipped proof of a game that is the same as this one after the first move, if there is one."""
    for path in PROOFS:
        if _serving(Manifest.from_json(pq.read_metadata(path).metadata[METADATA_KEY], path).job.boards, rules):
            return read_run(path)
    return None


def _serving(games: tuple[Game, ...], rules: Game) -> Game | None:
    return next((game for game in games if game.after_first_move == rules.after_first_move), None)
