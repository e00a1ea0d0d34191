"""Defines and reads the flags that several commands share."""

import argparse
import os
import shlex
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from mijnlieff.analysis.book import Book
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import printable
from mijnlieff.core.game import Game
from mijnlieff.core.own import import_game, is_own_name
from mijnlieff.display.status import warn
from mijnlieff.games import GAME_SETTINGS, LAYOUT_NAMES, make_game
from mijnlieff.notation.layouts import RECTANGLE
from mijnlieff.results.books import book_for

from .reading import read_text


class _Hand(argparse.Action):
    """Stores --hand, and warns those who repeat the flag in the hope of giving each player a hand."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: str | None = None) -> None:
        if namespace.hand is not None:
            both = printable(shlex.quote(f"{namespace.hand}/{value}"))
            warn(f"only the last --hand counts, for both players. For a hand each, write --hand {both}")
        namespace.hand = value


class _Reach(argparse.Action):
    """Stores --reach. If the flag is repeated, each adds its tiles."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: str | None = None) -> None:
        namespace.reach = value if namespace.reach is None else f"{namespace.reach},{value}"


class _Game(argparse.Action):
    """Stores --game, and imports its module if it is a game of the user's own."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: str | None = None) -> None:
        if is_own_name(value):
            import_game(value)
        namespace.game = value


class _OwnGame(argparse.Action):
    """Imports the game of a run that is to be read. The run itself says which rules it has."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: str | None = None) -> None:
        if not is_own_name(value):
            raise InputError("--game: a run says which game it is of; give the flag only as module:Class, for your own")
        import_game(value)


def add_own_game_argument(parser: argparse.ArgumentParser) -> None:
    meaning = "a game of your own to import, since a run of one can't be read without it"
    parser.add_argument("--game", action=_OwnGame, metavar="MODULE:CLASS", help=meaning)


def advise(games: Iterable[Game], given: Container[str]) -> None:
    """Warn, at most once, if a rule that the user left out has a default that fits the chosen rules badly."""
    advice = (f"--{name}: {words}" for game in games for name, words in game.advice().items() if name not in given)
    if words := next(advice, None):
        warn(words)


def add_game_arguments(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each rule. Each defaults to None, so that a command can tell which were given."""
    group = parser.add_argument_group("the game")
    actions: dict[str, Any] = {"game": _Game, "hand": _Hand, "reach": _Reach}
    for name, meaning in GAME_SETTINGS.items():
        group.add_argument(f"--{name}", help=meaning, action=actions.get(name, "store"))


def add_position_argument(parser: argparse.ArgumentParser, more: str = "") -> None:
    parser.add_argument("moves", nargs="*", metavar="MOVES", help=f"the position: moves, a diagram, or both{more}")


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON on standard output")


def add_book_argument(parser: argparse.ArgumentParser) -> None:
    meaning = "a book, or any run with these rules, whose results are not searched for again; it may be repeated"
    parser.add_argument("--book", action="append", metavar="RUN", help=meaning)


def add_book_arguments(parser: argparse.ArgumentParser) -> None:
    add_book_argument(parser)
    parser.add_argument("--no-book", action="store_true", help="always search; use no stored book or proof")


def book_settings(args: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments that tell a job which books to use."""
    return {"shipped": False} if args.no_book else {"book": args.book}


def book_from(args: argparse.Namespace, rules: Game) -> Book | None:
    return None if args.no_book else book_for(rules, args.book)


def game_from(args: argparse.Namespace, *, is_advised: bool = True) -> Game:
    settings = {name: getattr(args, name) for name in GAME_SETTINGS}
    if args.layout is not None:
        settings["layout"] = layout_text(args.layout)
    game = make_game(**settings)
    if is_advised:
        advise([game], [name for name, value in settings.items() if value is not None])
    return game


def layout_text(value: str, folder: Path = Path()) -> str:
    """Return the text of the file that `value` names, relative to `folder`, or else `value` itself."""
    is_drawing = not value.strip("xX#./ ")
    if is_drawing or value.strip().lower() in LAYOUT_NAMES or RECTANGLE.fullmatch(value.strip()):
        return value
    path = folder / os.path.expanduser(value)
    # A value that looks like a file's name is read even if there is no such file, so that a typo is reported.
    has_extension = path.suffix[1:].isalnum() and path.suffix.lower().strip(".x")
    return read_text(path, "layout") if has_extension or os.path.exists(path) else value
