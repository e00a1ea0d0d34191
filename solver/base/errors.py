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
    """A move that can't be played, with its number, the reason and what is legal."""


class UnknownGame(InputError):
    """A game or a rule that this install doesn't have."""


class TooLarge(InputError):
    """Work that would pass a stated limit."""


class WrongType(InputError, TypeError):
    """An argument from a program that is not of a type that we take."""


def suggest(word: str, known: Iterable[str]) -> str:
    """What to append to a complaint about an unknown word: the nearest known one, or all of them."""
    choices = list(known)
    close = difflib.get_close_matches(word[:100].lower(), choices, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"


def limit_length(name: str, text: str, most: int) -> None:
    """Before any pattern is tried on it."""
    if len(text) > most:
        raise TooLarge(f"{name}: the text passes the limit of {most:,} characters")


def expect(name: str, value: object, kinds: type | UnionType, wanted: str) -> None:
    """Names an argument of the wrong type, before it fails somewhere deep."""
    if not isinstance(value, kinds):
        raise WrongType(f"{name}: expected {wanted}, not {type(value).__name__} {reprlib.repr(value)}")


def whole_number(name: str, number: Any, least: int, otherwise: str = "") -> int:
    wanted = f"a whole number from {least} up{otherwise}"
    expect(name, number, Integral, wanted)
    if isinstance(number, bool) or not least <= number < 10**9:
        raise InputError(f"{name}: {reprlib.repr(number)} should be {wanted}")
    return int(number)
