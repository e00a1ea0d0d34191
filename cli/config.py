"""Reads the settings of a command that runs a job. Flags win over a config file, which wins over the defaults."""

import argparse
import re
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import tomli

from mijnlieff.base.errors import InputError, suggest
from mijnlieff.cluster.settings import Settings
from mijnlieff.core.game import Game
from mijnlieff.core.own import import_game, is_own_name
from mijnlieff.core.state import State
from mijnlieff.games import GAME_SETTINGS, make_game

from .options import add_game_arguments, add_json_argument, advise, layout_text
from .reading import read_text

SETTINGS_KEYS = ("workers", "address", "out", "table_mb", "executor")
_NUMBERS = ("depth", "workers", "table_mb", "games", "seed")
_PLURALS = {"games": "game", "layouts": "layout", "hands": "hand", "openings": "opening", "reaches": "reach"}
_ALL_KEYS = (*GAME_SETTINGS, *SETTINGS_KEYS, *_NUMBERS, *_PLURALS, "first", "second")
_MAX_BOARDS = 10_000


def add_run_arguments(parser: argparse.ArgumentParser, depth_help: str | None = None) -> None:
    if depth_help:
        parser.add_argument("--depth", help=depth_help)
    add_job_arguments(parser)
    add_game_arguments(parser)


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--config", type=Path, metavar="FILE", help="a TOML file of these settings; flags win over it")
    add("--out", metavar="DIR", help="the run's folder or URL; a run that is there resumes (default: a new folder)")
    add("--address", metavar="HOST:PORT", help="a Ray cluster to join (default: RAY_ADDRESS, or else this machine)")
    add("--workers", metavar="N", help="the most tasks to run at once (default: one for each core)")
    add("--table-mb", metavar="MB", help="the most memory for each task's table (default: to suit the game)")
    add("--executor", metavar="NAME", help="ray (the default), or threads to run on this machine without Ray")
    add(
        "--resume",
        action="store_true",
        help="say that your own game is unchanged, so that its --out resumes",
    )
    add("--dry-run", action="store_true", help="guess what the job would cost, and do nothing else")
    add_json_argument(parser)


@dataclass(frozen=True)
class Config:
    """A command's settings, merged from its flags and its config file."""

    rules: dict[str, list[str]]  # An atlas may list several choices for each rule.
    own: dict[str, Any]  # These are the arguments of this kind of job alone, such as its depth.
    settings: Settings

    def games(self) -> tuple[Game, ...]:
        """Return a game for each distinct combination of the values that are listed for the rules."""
        limit_boards(prod(map(len, self.rules.values())))
        combinations = (dict(zip(self.rules, each, strict=True)) for each in product(*self.rules.values()))
        return tuple(dict.fromkeys(make_game(**each) for each in combinations))

    def game(self) -> Game:
        for name, choices in self.rules.items():
            if len(choices) > 1:
                raise InputError(f"{name}: only `mijnlieff atlas` takes a list; give one {name}")
        return self.games()[0]

    def position(self, words: list[str]) -> State:
        position = self.game().parse(" ".join(words))
        advise([position.rules], self.rules)
        return position


def limit_boards(count: int) -> None:
    if count > _MAX_BOARDS:
        raise InputError(f"config: its lists make {count:,} games, and the limit is {_MAX_BOARDS:,}")


def read_config(args: argparse.Namespace, *more_keys: str) -> Config:
    """Combine the flags with the config file. `more_keys` are the flags of this command alone that a file may set."""
    own_keys = ("depth", *more_keys)
    keys = (*GAME_SETTINGS, *own_keys, *SETTINGS_KEYS)
    flags = {key: value for key in keys if (value := getattr(args, key, None)) is not None}
    given = (_read_file(args.config, keys) if args.config else {}) | flags
    rules = {name: _choices(name, given[name]) for name in GAME_SETTINGS if name in given}
    for name in filter(is_own_name, rules.get("game", ())):
        import_game(name)
    if "layout" in rules:
        folder = Path() if "layout" in flags else args.config.parent
        rules["layout"] = [layout_text(each, folder) for each in rules["layout"]]

    own = {key: _value(key, given[key]) for key in own_keys if key in given}
    settings = {key: _value(key, given[key]) for key in SETTINGS_KEYS if key in given}
    return Config(rules, own, Settings(**settings, resume=getattr(args, "resume", False)))


def _read_file(path: Path, keys: tuple[str, ...]) -> dict[str, Any]:
    text = read_text(path, "config").replace("\xa0", " ")
    try:
        table = tomli.loads(text)  # Unlike tomllib it limits a key's dots, on which both take quadratic time.
        repr(table)  # This fails for a number that no message could show.
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1][:60]
        advice = 'Write key = "text" with straight quotes, and start a comment with #'
        raise InputError(f"config: {path} is not TOML: {error}: {line!r}. {advice}") from None
    except (RecursionError, ValueError):
        raise InputError(f"config: {path} passes the limit on nesting, or on the length of a number") from None
    config: dict[str, Any] = {}
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_")
        is_number = isinstance(_number(value), int | float)
        if key in _PLURALS and not is_number:  # A number of `games` is a match's, and not a list of rules.
            key = _PLURALS[key]
        if key in _PLURALS and key not in keys:
            raise InputError(f"config: {path} sets {written} to a number, which this command doesn't take")
        if key not in keys:
            is_section = isinstance(value, dict) and any(each.lower() in keys for each in value)
            advice = f"remove the line [{written}]; only reach is a section" if is_section else suggest(key, keys)
            raise InputError(f"config: {path} has the unknown key {written!r}; {advice}")
        if key in config:
            raise InputError(f"config: {path} sets {key} twice")
        config[key] = value
    return config


def _value(name: str, value: Any) -> Any:
    return _number(value) if name in _NUMBERS else _text(name, value)


def _text(name: str, value: Any) -> str:
    if name == "hand" and isinstance(value, dict):
        return ",".join(f"{tile}={count}" for tile, count in value.items())
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise InputError(f"{name}: {value!r} should be some text")
    return value


def _choices(name: str, value: Any) -> list[str]:
    if name == "reach":
        return [text for each in _listed(value) for text in _reaches(each)]
    return [_text(name, each) for each in _listed(value)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) and value else [value]


def _reaches(value: Any) -> list[str]:
    """Return the text of each reach that a value gives. A table may list several patterns for a kind."""
    if not isinstance(value, dict):
        return [value if value == "" else _text("reach", value)]
    if strays := [key for key in value if key.lower().replace("-", "_") in _ALL_KEYS]:
        raise InputError(f"reach: the table has the key {strays[0]}; put the config's other keys above [reach]")
    limit_boards(prod(len(_listed(patterns)) for patterns in value.values()))
    entries = [[f"{kind}={_text('reach', each)}" for each in _listed(patterns)] for kind, patterns in value.items()]
    return list(map(",".join, product(*entries)))


def _number(value: Any) -> Any:
    """Turn digits into a number. Anything else is left for the job to refuse or, like `auto`, to accept."""
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    return int(text) if re.fullmatch("-?[0-9]{1,9}", text) else text
