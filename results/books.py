"""Which stored answers serve a game. Loading any takes pyarrow, so a game that can have none is spared that."""

import os
from pathlib import Path

from mijnlieff.analysis.oracle import Book
from mijnlieff.base.errors import InputError, expect
from mijnlieff.core.game import Game
from mijnlieff.games import make_game

from .data import OPENING_BOOK

_LARGE_SECONDS = 1  # a game that is solved sooner needs no shipped proof


def opening_book(path: Game | Path | str | None = None, rules: Game | None = None) -> Book | None:
    """The book in a file, which must suit any `rules`. Or what ships for these rules, by default the standard game."""
    if isinstance(path, Game):
        path, rules = None, path
    expect("path", path, str | os.PathLike | None, "rules, or the path of a book")
    expect("rules", rules, Game | None, "rules")
    if path or rules in (None, make_game()):
        from .store.book import read_book

        book = read_book(Path(path or OPENING_BOOK))
        if rules not in (None, book.rules):
            raise InputError(f"book: {path} is for other rules: {' '.join(book.rules.settings().values())}")
        return book
    if rules and rules.start().effort() > _LARGE_SECONDS:
        from .store.shipped import shipped_proof

        return shipped_proof(rules)
    return None
