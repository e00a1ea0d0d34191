"""Reads a position as people and programs write one: perhaps a diagram, and then moves."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from .errors import InputError, expect, limit_length

Moves = str | Iterable[str]

MAX_CHARACTERS = 20_000  # room for a long comment on every move

_WORD = re.compile(r"[@=]|[^\s,;\"'@=\[\]]+")
_NUMBER = re.compile(r"[0-9]+[.)…]+|(?:1st|2nd):?$", re.IGNORECASE)  # or whose move it is, as we print that
_RESULT = re.compile(r"\*|(?:[0-9]+|1/2|½)[-–:](?:[0-9]+|1/2|½)")
_DIAGRAM = re.compile(r"[^0-9]*[-./_][^0-9]*|[psdlxo]{2,}", re.IGNORECASE)
_SQUARE = re.compile(r"[a-z][0-9]+", re.IGNORECASE)
_TAG = re.compile(r' *\[\w+ "')
_PLAY = re.compile(r"@|[a-z][0-9]|[-._psdlxo]/[-._psdlxo]+(?:/|\s|$)|^ *[-._psdlxo]+\s*(?:$|last)", re.IGNORECASE)
_TILE = re.compile(r"(?!pass)(?:[a-z]+|\+)", re.IGNORECASE)


class Written(NamedTuple):
    rows: str | None  # of a diagram
    last: str | None  # the square of the diagram's last tile
    moves: list[str]  # with `pass` where it was written


def read_position(text: Moves) -> Written:
    words = _words(_without_titles(_without_comments(_as_text(text))))
    rows = words.pop(0) if words and "@" not in words[0] and _DIAGRAM.fullmatch(words[0]) else None
    last = words.pop(0)[5:] if rows and words and words[0].lower().startswith("last=") else None
    if words and _RESULT.fullmatch(words[-1]):
        words.pop()
    moves: list[str] = []
    for word in filter(None, map(_bare, words)):
        if moves and _SQUARE.fullmatch(word) and _TILE.fullmatch(moves[-1]):  # as in `push a1`
            moves[-1] += f"@{word}"
        elif moves or word.lower() != "start":
            moves.append("pass" if word.lower() in ("pass", "passes") else word)
    return Written(rows, last, moves)


def one_move(text: str) -> str:
    """A move as people write one. Anything else is left for `play` to refuse."""
    rows, _, moves = read_position(text)
    return moves[0] if len(moves) == 1 and not rows else text.strip()


def moves_in(text: str) -> list[str]:
    """Of a position in standard notation, which is quicker to take apart."""
    words = text.split()
    if words and _DIAGRAM.fullmatch(words[0]):
        return [word for word in words[1:] if "=" not in word]
    return words


def _as_text(moves: Moves) -> str:
    if not isinstance(moves, str):
        expect("moves", moves, Sequence | Iterator, "text, or a list of moves")
        moves = list(moves)
        for move in moves:
            expect("moves", move, str, "each move as text")
        moves = " ".join(moves)
    limit_length("moves", moves, MAX_CHARACTERS)
    return moves.replace("\ufeff", "")


def _without_comments(text: str) -> str:
    before, *commented = text.split("{")
    if "}" in before or any(each.count("}") != 1 for each in commented):
        raise InputError("moves: a comment goes between one { and one }")
    return " ".join([before, *(each.partition("}")[2] for each in commented)])


def _without_titles(text: str) -> str:
    """Drops the first lines of several if they are tags in brackets, or words with nothing like a move in them."""
    *heading, rest = text.strip().split("\n")
    return "\n".join([*dropwhile(lambda line: _TAG.match(line) or not _PLAY.search(line), heading), rest])


def _words(text: str) -> list[str]:
    """Spaces may stand round `@` and `=`."""
    words: list[str] = []
    for word in _WORD.findall(text):
        if words and (word in "@=" or words[-1][-1] in "@="):
            words[-1] += word
        else:
            words.append(word)
    return words


def _bare(word: str) -> str:
    """Without its move number, and marks such as `?!`."""
    number = _NUMBER.match(word)
    word = word[number.end() if number else 0 :].strip(".…").rstrip("?!")
    return word.rstrip("+#") if len(word) > 2 and "@" not in word[-2:] else word
