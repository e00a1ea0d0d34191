"""Chooses the book or the shipped proof for a game. pyarrow is slow to import, so it is loaded only to read one."""

import os
from functools import cache
from pathlib import Path

from mijnlieff.analysis.oracle import Book
from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.game import Game
from mijnlieff.games import make_game

from .data import OPENING_BOOK

_LARGE_SECONDS = 1  # A game that can be solved faster than this has no shipped proof.


def opening_book(path: Path | str | None = None, rules: Game | None = None) -> Book | None:
    """Return the book in the file `path`, which must be for `rules` if those are given.

    Without a path, return the book or the proof that ships for `rules`, by default the standard game's, or else None.
    """
    expect("path", path, str | os.PathLike | None, "the path of a book (give rules as rules=...)")
    expect("rules", rules, Game | None, "rules")
    if not path:
        return _shipped_book(rules or make_game())
    from .store.book import OpeningBook

    book = OpeningBook(Path(path))
    if rules not in (None, book.rules):
        raise InputError(f"book: {path} is for other rules: {' '.join(book.rules.settings().values())}")
    return book


@cache
def _shipped_book(rules: Game) -> Book | None:
    if rules == make_game():
        return opening_book(OPENING_BOOK)
    if rules.start().effort() <= _LARGE_SECONDS:
        return None
    from .store.shipped import shipped_proof

    return shipped_proof(rules)
