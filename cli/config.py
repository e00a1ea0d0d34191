"""The settings of a command that runs a job: flags, over a config file, over the defaults."""

from __future__ import annotations

import argparse
import re
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import tomli

from mijnlieff.base.errors import InputError, suggest
from mijnlieff.cluster.plans.solve import Depth
from mijnlieff.core.game import Game
from mijnlieff.games import GAME_SETTINGS, make_game

from .options import add_game_arguments, add_json_argument, layout_text
from .reading import read_text

JOB_KEYS = ("workers", "address", "out", "table_mb", "executor")
KEYS = (*GAME_SETTINGS, "depth", *JOB_KEYS)
_PLURALS = {"games": "game", "layouts": "layout", "hands": "hand", "openings": "opening"}
_NUMBERS = ("depth", "workers", "table_mb")
MAX_BOARDS = 10_000


def add_run_arguments(parser: argparse.ArgumentParser, depth_help: str | None = None) -> None:
    if depth_help:
        parser.add_argument("--depth", help=f"{depth_help}; auto suits it to the cluster")
    add_job_arguments(parser)
    add_game_arguments(parser)


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="a TOML file of these settings; flags win over it")
    parser.add_argument(
        "--out", metavar="DIR", help="the run's folder or URL, to resume if it is begun (default: a new one)"
    )
    parser.add_argument("--address", metavar="HOST:PORT", help="a Ray cluster to join (default: RAY_ADDRESS, or none)")
    parser.add_argument("--workers", metavar="N", help="the most tasks to run at once (default: one for each core)")
    parser.add_argument("--table-mb", metavar="MB", help="the most memory for each task's table (default: by game)")
    parser.add_argument("--executor", metavar="NAME", help="ray (the default), or threads for this machine without Ray")
    parser.add_argument("--dry-run", action="store_true", help="guess what the job would cost, and do nothing else")
    add_json_argument(parser)


@dataclass(frozen=True)
class Settings:
    rules: dict[str, list[str]]  # the choices for each game setting that was given
    depth: Depth
    job: dict[str, Any]  # those of the other settings that were given, as the job's function takes them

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
    job: dict[str, Any] = {
        key: (_number if key in _NUMBERS else _text)(key, given[key]) for key in KEYS if key in given.keys() - rules
    }
    return Settings(rules, job.pop("depth", default_depth), job)


def read_config(path: Path) -> dict[str, Any]:
    text = read_text(path, "config").replace("\xa0", " ")
    try:
        table = tomli.loads(text)  # unlike tomllib, it limits a key's dots, on which both take quadratic time
        repr(table)  # which fails for a number that no message could show
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1][:60]
        advice = 'Write key = "text" with straight quotes, and start a comment with #'
        raise InputError(f"config: {path} is not TOML: {error}: {line!r}. {advice}") from None
    except (RecursionError, ValueError):
        raise InputError(f"config: {path} passes the limit on nesting, or on the length of a number") from None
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


def _text(name: str, value: Any) -> str:
    if name == "hand" and isinstance(value, dict):
        return ",".join(f"{tile}={count}" for tile, count in value.items())
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(f"{name}: {value!r} should be some text")
    return value


def _choices(name: str, value: Any) -> list[str]:
    return [_text(name, each) for each in (value if isinstance(value, list) and value else [value])]


def _number(name: str, value: Any) -> Any:
    """The job checks it."""
    text = str(value).strip().lower()
    return int(text) if re.fullmatch("-?[0-9]{1,9}", text) else text if isinstance(value, str) else value
