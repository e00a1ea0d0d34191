"""Which stored answers a command may use."""

import argparse

from mijnlieff.analysis.oracle import Book
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game
from mijnlieff.games import make_game


def add_book_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-book", action="store_true", help="search, even where the opening book has the answer")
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
    if rules != make_game():
        return None
    from mijnlieff.results.store.book import opening_book  # which loads pyarrow

    return opening_book()
