"""The JSON that describes a stored result: its format, its kind, its rules and its settings."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from mijnlieff.base.errors import InputError, UnknownGame
from mijnlieff.core.game import Game
from mijnlieff.core.own import NotLoaded
from mijnlieff.games import make_game
from mijnlieff.jobs import JOBS, Job
from mijnlieff.version import __version__

from .locations import Location

FORMAT = 1
METADATA_KEY = b"mijnlieff"
_MISREAD = (AttributeError, LookupError, OverflowError, TypeError, ValueError)


class Manifest(NamedTuple):
    """The JSON in a finished file's metadata, and in an unfinished folder's `run.json`."""

    job: Job
    subtrees: int  # The finished run has this many rows. An unfinished proof has 0 here.
    version: str = __version__

    def to_json(self) -> str:
        rules = [game.settings() for game in self.job.boards]
        return stamp(
            self.job.name, version=self.version, rules=rules, settings=self.job.settings(), subtrees=self.subtrees
        )

    @classmethod
    def from_json(cls, text: bytes | None, source: Location) -> Manifest:
        stored = read_stamp(text, source, list(JOBS))
        games = games_in(stored, source)
        try:
            job = JOBS[stored["kind"]].from_settings(games, stored["settings"])
            return cls(job, int(stored["subtrees"]), str(stored["version"]))
        except _MISREAD as error:
            raise InputError(f"{source} is damaged: its description can't be read ({error})") from None


def games_in(stored: dict[str, Any], source: Location) -> tuple[Game, ...]:
    try:
        first, *others = (make_game(**rules) for rules in stored["rules"])
    except NotLoaded as error:
        remedy = f"If you trust that code, give `game={error.name}` to the command, or in Python import it first"
        raise InputError(f"{source} is of the game {error.name}, and a run never imports code. {remedy}") from None
    except UnknownGame as error:
        remedy = "read it in the later mijnlieff that wrote it"
        raise InputError(f"{source} is of a game that this install doesn't know ({error}); {remedy}") from None
    except _MISREAD as error:
        raise InputError(f"{source} is damaged: its rules can't be read ({error})") from None
    return first, *others


def stamp(kind: str, **more: Any) -> str:
    """Return the JSON for a stored file's metadata: its format, its kind, the program's version and `more`."""
    return json.dumps({"format": FORMAT, "kind": kind, "version": __version__, **more})


def read_stamp(text: bytes | None, source: Location, kinds: Sequence[str]) -> dict[str, Any]:
    if text is None:
        raise InputError(f"{source} was not written by mijnlieff, or lost its metadata when it was saved again")
    try:
        stored: dict[str, Any] = json.loads(text)
        is_newer = stored["format"] > FORMAT
    except (LookupError, RecursionError, TypeError, ValueError):
        raise InputError(f"{source} is damaged: its description can't be read") from None
    if is_newer:
        raise InputError(f"{source} has format {stored['format']}, and this mijnlieff reads up to {FORMAT}: upgrade it")
    if stored.get("kind") not in kinds:
        raise InputError(f"{source} holds a result of kind {stored.get('kind')!r}, not {' or '.join(kinds)}")
    return stored
