"""Which stored answers a command may use."""

import argparse

from mijnlieff.analysis.oracle import Book
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game
from mijnlieff.games import make_game

_LARGE_SECONDS = 1


def add_book_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-book", action="store_true", help="search, even where a shipped book or proof knows")
    parser.add_argument("--book", metavar="FILE", help="use this book, made by `mijnlieff book`, not the shipped one")


def book_from(rules: Game, args: argparse.Namespace) -> Book | None:
    if args.no_book or args.book is None:
        return None if args.no_book else shipped_book(rules)
    from mijnlieff.results.store.book import opening_book

    book = opening_book(args.book)
    if book.rules != rules:
        raise InputError(f"book: {args.book} is for other rules: {' '.join(book.rules.settings().values())}")
    return book


def shipped_book(rules: Game) -> Book | None:
    """Loading one takes pyarrow, so a game that can have none is spared that."""
    if rules == make_game():
        from mijnlieff.results.store.book import opening_book

        return opening_book()
    if rules.tiles and rules.start().effort() > _LARGE_SECONDS:
        from mijnlieff.results.store.shipped import shipped_proof

        return shipped_proof(rules)
    return None
