"""The settings of a command that runs a job: flags, over a config file, over the defaults."""

from __future__ import annotations

import argparse
import os
import re
import tomllib
from dataclasses import dataclass
from itertools import accumulate, product
from math import prod
from pathlib import Path
from typing import Any

from mijnlieff.cluster.plans.solve import Depth
from mijnlieff.core.errors import InputError, suggest
from mijnlieff.core.interface import Game
from mijnlieff.games import GAME_SETTINGS, make_game

from .options import add_game_arguments, add_json_argument, layout_text
from .reading import read_text

KEYS = (*GAME_SETTINGS, "depth", "workers", "address", "out", "table_mb", "executor")
_PLURALS = {"games": "game", "layouts": "layout", "hands": "hand", "openings": "opening"}
MAX_BOARDS = 10_000
_MAX_NESTING, _MAX_DOTS, _MAX_WORD = 5, 200, 100
_STRINGS_AND_COMMENTS = re.compile(
    r'"{3}(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})?|"(?:[^"\\\n]|\\.)*+"?'  # basic strings, long and short
    r"|'{3}.*?(?:'{3,5}|$)|'[^'\n]*'?|#[^\n]*",  # literal ones, and comments
    re.DOTALL,
)


def add_run_arguments(parser: argparse.ArgumentParser, depth_help: str | None = None) -> None:
    if depth_help:
        parser.add_argument("--depth", help=f"{depth_help}; auto suits it to the cluster")
    parser.add_argument("--config", type=Path, metavar="FILE", help="a TOML file of these settings; flags win over it")
    parser.add_argument("--out", metavar="DIR", help="the run's folder, to resume if it is begun (default: a new one)")
    parser.add_argument("--address", metavar="HOST:PORT", help="a Ray cluster to join (default: RAY_ADDRESS, or none)")
    parser.add_argument("--workers", metavar="N", help="the most tasks to run at once (default: one for each core)")
    parser.add_argument("--table-mb", metavar="MB", help="the most memory for each task's table (default: by game)")
    parser.add_argument("--executor", metavar="NAME", help="ray (the default), or threads for this machine without Ray")
    add_json_argument(parser)
    add_game_arguments(parser)


@dataclass(frozen=True)
class Settings:
    rules: dict[str, list[str]]  # the choices for each game setting that was given
    depth: Depth
    workers: int | None
    address: str | None
    out: Path | None
    table_mb: int | None
    executor: str

    def game(self) -> Game:
        for name, choices in self.rules.items():
            if len(choices) > 1:
                raise InputError(f"{name}: only `mijnlieff atlas` takes a list; give one {name}")
        return self.games()[0]

    def games(self) -> tuple[Game, ...]:
        """Every combination of the choices, once."""
        if (count := prod(map(len, self.rules.values()))) > MAX_BOARDS:
            raise InputError(f"config: its lists make {count:,} games, and the limit is {MAX_BOARDS:,}")
        combinations = (dict(zip(self.rules, each, strict=True)) for each in product(*self.rules.values()))
        return tuple(dict.fromkeys(make_game(**each) for each in combinations))


def settings_from(args: argparse.Namespace, default_depth: int = 0) -> Settings:
    flags = {key: value for key in KEYS if (value := getattr(args, key, None)) is not None}
    given = {**(read_config(args.config) if args.config else {}), **flags}
    rules = {name: _choices(name, given[name]) for name in GAME_SETTINGS if name in given}
    if "layout" in rules:
        folder = Path() if "layout" in flags else args.config.parent
        rules["layout"] = [layout_text(each, folder) for each in rules["layout"]]
    depth = given.get("depth", default_depth)
    return Settings(
        rules,
        "auto" if str(depth).strip().lower() == "auto" else _whole_number("depth", depth, 0, ", or auto") or 0,
        _whole_number("workers", given.get("workers"), 1),
        _text("address", given["address"]) if "address" in given else None,
        Path(os.path.expanduser(_text("out", given["out"]))) if "out" in given else None,
        _whole_number("table_mb", given.get("table_mb"), 1),
        _text("executor", given.get("executor", "ray")),
    )


def read_config(path: Path) -> dict[str, Any]:
    text = read_text(path, "config").replace("\xa0", " ")
    _refuse_extremes(path, text)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"config: {path} is not TOML: {error}{_offending_line(text, error)}") from None
    config: dict[str, Any] = {}
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_")
        key = _PLURALS.get(key, key)
        if key not in KEYS:
            is_section = isinstance(value, dict) and any(each.lower() in KEYS for each in value)
            advice = f"remove the line [{written}], as there are no sections" if is_section else suggest(key, KEYS)
            raise InputError(f"config: {path} has the unknown key {written!r}; {advice}")
        if key in config:
            raise InputError(f"config: {path} sets {key} twice")
        config[key] = value
    return config


def _refuse_extremes(path: Path, text: str) -> None:
    """What no config needs, and would take the parser all its stack, time or memory."""
    bare = _STRINGS_AND_COMMENTS.sub("", text)
    nesting = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", bare))
    if max(nesting, default=0) > _MAX_NESTING or bare.count(".") > _MAX_DOTS:
        limits = f"{_MAX_NESTING} brackets deep and {_MAX_DOTS} dots outside quotes"
        raise InputError(f"config: {path} is nested beyond the limits of {limits}")
    if max(map(len, re.findall(r"\w+", bare)), default=0) > _MAX_WORD:
        raise InputError(f"config: {path} has a number or a key that passes the limit of {_MAX_WORD} characters")


def _offending_line(text: str, error: Exception) -> str:
    number = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
    return f': {line[:60]!r}. Write key = "text" with straight quotes, and start a comment with #'


def _text(name: str, value: Any) -> str:
    if name == "hand" and isinstance(value, dict):
        return ",".join(f"{tile}={count}" for tile, count in value.items())
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(f"{name}: {value!r} should be some text")
    return value


def _choices(name: str, value: Any) -> list[str]:
    return [_text(name, each) for each in (value if isinstance(value, list) and value else [value])]


def _whole_number(name: str, value: Any, least: int, otherwise: str = "") -> int | None:
    if value is None:
        return None
    if not re.fullmatch("[0-9]{1,9}", str(value).strip()) or int(value) < least:
        raise InputError(f"{name}: {value!r} should be a whole number from {least} up{otherwise}")
    return int(value)
