"""Reads a position as people and programs write one: perhaps a diagram, and then moves."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mijnlieff.base.errors import InputError, expect, limit_length

from .annotations import TAG, without_annotations

Moves = str | Iterable[str]

MAX_CHARACTERS = 20_000  # room for a long comment on every move
_LONGEST_WORD = 100

_WORD = re.compile(r"[@=()]|[^\s,;\"'@=\[\]()]+")
_RESULT = re.compile(r"\*|(?:[0-9]+|1/2|½)[-–:](?:[0-9]+|1/2|½)")
# A move's number, whose move it is as we print that, and after it marks such as `?!`, `#` or `$2`.
_MOVE = re.compile(
    r"(?:(?P<number>[0-9]{1,9})(?:(?P<stop>[.:…]+)|$))?[.…]*(?:(?:1st|2nd):?$)?(?P<move>.*?)[.…?!]*(?:\$[0-9]+)*",
    re.IGNORECASE,
)
_DIAGRAM = re.compile(r"[^0-9]*[-./_][^0-9]*|[psdlxo]{2,}", re.IGNORECASE)
_STANDARD = re.compile(r"(?:(?:[a-z]{1,20}@)?[a-z][0-9]{1,2}(?: |\Z)){0,100}")
_SQUARE = re.compile(r"[a-z][0-9]+", re.IGNORECASE)
_TILE = re.compile(r"(?!pass)(?:[a-z]+|\+)", re.IGNORECASE)
_FILE = re.compile(r"(?:[\w~./\\:-]*[/\\])?[^\W\d][\w -]*\.[a-z]{2,7}|[\w~./-]*/[\w./-]*", re.IGNORECASE)


class Written(NamedTuple):
    rows: str | None  # of a diagram
    last: str | None  # the square of the diagram's last tile
    moves: list[str]  # with `pass` where it was written
    side_lines: list[list[str]]  # each from the first move, without passes


class _Word(NamedTuple):
    text: str
    line: int


def read_position(text: Moves, tile_names: Collection[str] = ()) -> Written:
    if isinstance(text, str) and _STANDARD.fullmatch(text):  # as we write moves; the rest takes far longer than playing
        return Written(None, None, text.split(), [])
    plain, set_ups = without_annotations(_as_text(text), tile_names)
    words = _words(plain)
    while words and words[0].text == TAG:
        del words[0]
    if len(words) == 1 and looks_like_a_file(words[0].text):
        raise InputError(f"moves: {words[0].text[:60]!r} looks like a file's name, and this takes moves or a diagram")
    rows, last = _take_diagram(words)
    reader = _MoveReader()
    for word in words:
        reader.read(word)
    moves, side_lines = reader.finish()
    if len(set_ups) + bool(rows) > 1:
        raise InputError("moves: the position is set up twice, by tags or a diagram; give it once")
    for value in set_ups:
        rows, last = _take_diagram(rest := _words(value))
        if rest or not rows:
            raise InputError(f"moves: a tag sets up the position {value[:60]!r}, which can't be read as a diagram")
    return Written(rows, last, moves, side_lines)


def looks_like_a_file(word: str) -> bool:
    """Rather than like a diagram with a slip in it."""
    if len(word) > 300 or not _FILE.fullmatch(word):
        return False
    name = word.lower().replace("\\", "/").rpartition("/")[2]
    return sum(mark.isalpha() and mark not in "psdlxo" for mark in name) > ("/" in word)


def one_move(text: str) -> str:
    """A move as people write one. Anything else is left for `play` to refuse."""
    rows, _, moves, _ = read_position(text)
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


def _words(text: str) -> list[_Word]:
    """Spaces may stand round `@` and `=`."""
    words: list[_Word] = []
    for number, line in enumerate(text.split("\n"), 1):
        for word in _WORD.findall(line):
            if words and (word in "@=" or words[-1].text[-1] in "@="):
                word = words.pop().text + word
            words.append(_Word(word, number))
    return words


def _take_diagram(words: list[_Word]) -> tuple[str | None, str | None]:
    rows = words.pop(0).text if words and _is_diagram(words[0].text) else None
    return rows, words.pop(0).text[5:] if rows and words and words[0].text.lower().startswith("last=") else None


def _is_diagram(word: str) -> bool:
    return "@" not in word and _DIAGRAM.fullmatch(word) is not None


class _MoveReader:
    """Takes one game's words in turn. A side line in brackets takes the place of the move before it."""

    def __init__(self) -> None:
        self._open: list[list[str]] = [[]]  # the main line, and each side line that has not been closed
        self._side_lines: list[list[str]] = []
        self._number: int | None = None  # the last in the main line
        self._bare_number: _Word | None = None  # one with no stop, which only a move after it shows to be a number
        self._has_ended = self._follows_number = False

    def read(self, word: _Word) -> None:
        line, is_main, follows_number = self._open[-1], len(self._open) == 1, self._follows_number
        self._follows_number = False
        if self._has_ended or word.text == TAG or (line and "/" in word.text and _is_diagram(word.text)):
            raise _second_game(word)
        if word.text == "(":
            self._open.append([move for move in line if move != "pass"][:-1])
            self._side_lines.append(self._open[-1])
        elif word.text == ")":
            self._close(word, follows_number)
        elif _RESULT.fullmatch(word.text):
            self._has_ended = is_main
        elif len(word.text) > _LONGEST_WORD or not (parts := _MOVE.fullmatch(word.text)):
            line.append(word.text)  # for `play` to refuse
        else:
            if parts["number"] and is_main:
                self._count(word, int(parts["number"]), has_stop=bool(parts["stop"]))
            if parts["move"]:
                self._add(parts["move"])

    def finish(self) -> tuple[list[str], list[list[str]]]:
        if len(self._open) > 1:
            raise InputError("moves: a side line opens with ( and is never closed")
        if self._bare_number:
            raise _stray_number(self._bare_number)
        if any(self._side_lines) and not self._open[0]:
            raise InputError("moves: they are all in brackets, which hold a side line; leave the brackets out")
        return self._open[0], [[move for move in line if move != "pass"] for line in self._side_lines]

    def _close(self, word: _Word, follows_number: bool) -> None:
        if len(self._open) > 1:
            self._open.pop()
        elif follows_number:  # as in `1) a1`
            self._bare_number = None
        else:
            raise InputError(f"moves: on line {word.line} a ) closes no side line")

    def _count(self, word: _Word, number: int, *, has_stop: bool) -> None:
        played = sum(move != "pass" for move in self._open[0])
        if number == 1 and self._number is not None and played > 1:
            raise _second_game(word)
        is_in_turn = not played if self._number is None else number - self._number in (0, 1)
        if not has_stop:
            if self._bare_number or not (is_in_turn or number <= played + 1):
                raise _stray_number(self._bare_number or word)
            self._bare_number, self._follows_number = word, True
        self._number = number

    def _add(self, move: str) -> None:
        line, self._bare_number = self._open[-1], None
        if len(move) > 2 and "@" not in move[-2:]:
            move = move.rstrip("+#")
        if line and _SQUARE.fullmatch(move) and _TILE.fullmatch(line[-1]):  # as in `push a1`
            line[-1] += f"@{move}"
        elif line or move.lower() != "start":
            line.append("pass" if move.lower() in ("pass", "passes") else move)


def _second_game(word: _Word) -> InputError:
    where = "with a tag" if word.text == TAG else f"at {word.text[:40]!r}"
    return InputError(
        f"moves: there are two games here, and the second starts on line {word.line}, {where}; give one at a time"
    )


def _stray_number(word: _Word) -> InputError:
    return InputError(f"moves: {word.text!r} on line {word.line} numbers no move; a square is written as a1")
