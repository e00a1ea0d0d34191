"""Errors whose message is meant for the user."""

import difflib
import reprlib
from collections.abc import Iterable
from numbers import Integral
from types import UnionType
from typing import Any


class MijnlieffError(Exception):
    """A failure that its message explains; the commands print it without a traceback."""


class InputError(MijnlieffError, ValueError):
    """Rules, moves, settings or a file that can't be accepted."""


class IllegalMove(InputError):
    """A move that can't be played. The message gives its number, the reason and the legal moves."""


class UnknownGame(InputError):
    """A game or a rule that this install doesn't have."""


class Contradiction(MijnlieffError):
    """Results that can't all be true."""


class SubtreeFailed(MijnlieffError):
    """A search raised an exception on a worker, as opposed to crashing it."""


class TooLarge(InputError):
    """A request that would exceed a documented limit on size."""


class WrongType(InputError, TypeError):
    """An argument of the wrong type, passed to the Python API."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return advice for an error about an unknown word: the nearest known word, or else all of them."""
    choices = list(known)
    close = difflib.get_close_matches(word[:100].lower(), choices, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"


def limit_length(name: str, text: str, most: int) -> None:
    """Raise `TooLarge` if the text has more than `most` characters. Call this before matching a pattern on it."""
    if len(text) > most:
        raise TooLarge(f"{name}: the text passes the limit of {most:,} characters")


def expect(name: str, value: object, kinds: type | UnionType, wanted: str) -> None:
    """Raise `WrongType` unless the argument called `name` is one of these kinds. `wanted` describes them."""
    if not isinstance(value, kinds):
        raise WrongType(f"{name}: expected {wanted}, not {type(value).__name__} {reprlib.repr(value)}")


def whole_number(name: str, number: Any, least: int, otherwise: str = "") -> int:
    """Return `number` if it is an integer from `least` up, or raise. The message offers `otherwise` as a choice."""
    wanted = f"a whole number from {least} up{otherwise}"
    expect(name, number, Integral, wanted)
    if isinstance(number, bool) or not least <= number < 10**9:
        raise InputError(f"{name}: {reprlib.repr(number)} should be {wanted}")
    return int(number)
