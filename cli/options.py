"""The flags that several commands share."""

import argparse
import codecs
import os
from pathlib import Path

from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game
from mijnlieff.games import GAME_SETTINGS, LAYOUT_NAMES, make_game

MAX_FILE_BYTES = 1 << 20


def add_game_arguments(parser: argparse.ArgumentParser) -> None:
    """Each defaults to None, so that a command can tell which were given."""
    group = parser.add_argument_group("the game")
    for name, meaning in GAME_SETTINGS.items():
        group.add_argument(f"--{name}", help=meaning)


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone on standard output")


def game_from(args: argparse.Namespace) -> Game:
    settings = {name: getattr(args, name) for name in GAME_SETTINGS}
    if args.layout is not None:
        settings["layout"] = layout_text(args.layout)
    return make_game(**settings)


def layout_text(value: str, folder: Path = Path()) -> str:
    """A layout as it was typed or, if that names a file (from `folder`), as the file draws it."""
    if value.strip().lower() in LAYOUT_NAMES or not value.strip("xX#./ "):
        return value
    path = folder / os.path.expanduser(value)
    if os.path.exists(path) or (path.suffix[1:].isalnum() and path.suffix.lower().strip(".x")):
        return read_text(path, "layout")
    return value


def read_text(path: Path, what: str) -> str:
    """A small text file, in whichever encoding an editor saved it, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{what}: can't read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{what}: {path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(start: bytes) -> str:
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
