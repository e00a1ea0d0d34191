"""Opens the books for a game. pyarrow is slow to import, so it is loaded only to read one."""

import os
from functools import cache

from mijnlieff.analysis.book import Book, Books
from mijnlieff.base.errors import expect
from mijnlieff.core.game import Game
from mijnlieff.games import make_game

from .data import OPENING_BOOK

Place = str | os.PathLike[str]
OwnBooks = Book | Place | list[Book | Place] | None

_LARGE_SECONDS = 1  # A game that can be solved faster than this is not worth the time to look for its proof.


def opening_book(path: Place | None = None, rules: Game | None = None) -> Book | None:
    """Return the book or the run at `path` as a book. It must be for `rules`, if those are given.

    Without a path, return the book or the proof that ships for `rules`, by default the standard game's, or else None.
    """
    expect("path", path, str | os.PathLike | None, "the path of a book or a run (give rules as rules=...)")
    expect("rules", rules, Game | None, "rules")
    if not path:
        return _shipped_book((rules or make_game()).after_first_move)
    from .store.as_book import read_book

    return read_book(path, rules)


def book_for(rules: Game, own: OwnBooks = None, *, shipped: bool = True) -> Book | None:
    """Return one look-up for the caller's `own` books and runs, and after them for the one that ships."""
    expect("book", own, Book | str | os.PathLike | list | None, "a book, a path, or a list of those")
    given = own if isinstance(own, list) else [own] if own else []
    opened = [each if isinstance(each, Book) else opening_book(each, rules) for each in given if each]
    books = list(filter(None, [*opened, opening_book(rules=rules) if shipped else None]))
    return Books(books) if len(books) > 1 else next(iter(books), None)


@cache
def _shipped_book(rules: Game) -> Book | None:
    is_standard = rules == make_game().after_first_move
    if not is_standard and rules.start().effort() <= _LARGE_SECONDS:
        return None
    from .store.as_book import book_of_run, shipped_proof
    from .store.book import OpeningBook

    if is_standard:
        return OpeningBook(OPENING_BOOK, name="the opening book")
    proof = shipped_proof(rules)
    return book_of_run(proof, proof.job.game, "the shipped proof") if proof else None
