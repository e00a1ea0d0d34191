"""The flags that several commands share."""

import argparse
import os
import shlex
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from mijnlieff.base.wording import printable
from mijnlieff.core.game import Game
from mijnlieff.display.status import warn
from mijnlieff.games import GAME_SETTINGS, LAYOUT_NAMES, make_game
from mijnlieff.notation.layouts import RECTANGLE

from .reading import read_text


class _Hand(argparse.Action):
    """People repeat the flag to give each player a hand."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: str | None = None) -> None:
        if namespace.hand is not None:
            both = printable(shlex.quote(f"{namespace.hand}/{value}"))
            warn(f"only the last --hand counts, for both players. For a hand each, write --hand {both}")
        namespace.hand = value


def advise(games: Iterable[Game], given: Container[str]) -> None:
    """Says where a default suits the other settings badly; of many games, for the first."""
    advice = (words for game in games for name, words in game.advice().items() if name not in given)
    if words := next(advice, None):
        warn(words)


def add_game_arguments(parser: argparse.ArgumentParser) -> None:
    """Each defaults to None, so that a command can tell which were given."""
    group = parser.add_argument_group("the game")
    for name, meaning in GAME_SETTINGS.items():
        group.add_argument(f"--{name}", help=meaning, action=_Hand if name == "hand" else "store")


def add_position_argument(parser: argparse.ArgumentParser, more: str = "") -> None:
    parser.add_argument("moves", nargs="*", metavar="MOVES", help=f"the position: moves, a diagram, or both{more}")


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone on standard output")


def add_book_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-book", action="store_true", help="search, even where a shipped book or proof knows")
    parser.add_argument("--book", metavar="FILE", help="use this book, made by `mijnlieff book`, not the shipped one")


def game_from(args: argparse.Namespace, *, is_advised: bool = True) -> Game:
    settings = {name: getattr(args, name) for name in GAME_SETTINGS}
    if args.layout is not None:
        settings["layout"] = layout_text(args.layout)
    game = make_game(**settings)
    if is_advised:
        advise([game], [name for name, value in settings.items() if value is not None])
    return game


def layout_text(value: str, folder: Path = Path()) -> str:
    """A layout as it was typed or, if that names a file (from `folder`), as the file draws it."""
    if value.strip().lower() in LAYOUT_NAMES or RECTANGLE.fullmatch(value.strip()) or not value.strip("xX#./ "):
        return value
    path = folder / os.path.expanduser(value)
    if os.path.exists(path) or (path.suffix[1:].isalnum() and path.suffix.lower().strip(".x")):
        return read_text(path, "layout")
    return value
