"""Reads a position by a grammar that accounts for every character, and refuses any other text.

    position  = blank text | game | "[" game "]"
    game      = {tag | title} [set-up] {turn} [result]       it must have a set-up or a move
    set-up    = "start" | diagram ["last=" square]           or the diagram in a tag: FEN, Position, Diagram or SetUp
    turn      = [number] (move | "pass" | "passes") | "(" {turn} [result] ")"
    move      = [tile ["@"]] square ["+" | "#"] {"?" | "!"} {"."}
    square    = a letter and digits                          squares need no space between them: d3e5f6
    number    = 1. | 1... | 1) | (1) | 1: | 1                numbers don't go back, or skip a move
    result    = 1-0 | 3:2 | 1/2-1/2 | *
    tag       = [Name "value"]
    title     = a line that is a remark, and starts with a letter. It is a capitalised phrase, or else the
                next line is blank or starts with a tag or with "1."
    remark    = text that holds no square, "@" or diagram, and whose first word of three letters or more is not
                like a tile's name, "pass" or "start"

Letter case is free. Turns in round brackets are a side line, which replaces the move before it. These may stand
between any parts: white space, commas, paired quotes, {a comment}, (a remark), 1st, 2nd, $2, marks that hold a "!", and
the labels that `analyse` and `review` print. A row of `review`'s table counts as its number and its move.

The first ";" of a line starts a comment if the rest of the line is a remark. If it has a space before it, and no square
follows a later ";", it is enough that the rest begins with a remark, or that the game has tags. Otherwise it separates
moves; but with a space before it, or in a game with tags, a ";" must then stand between every two moves.
"""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from mijnlieff.base.errors import InputError, expect, limit_length

from .tokens import DIAGRAM, Token, complaint, tokens_of

Moves = str | Iterable[str]

MAX_CHARACTERS = 20_000  # This leaves room for a long comment on every move.

_STANDARD = re.compile(r"(?:(?:[a-z]{1,20}@)?[a-z][0-9]{1,2}(?: |\Z)){0,100}")
_DIAGRAM = re.compile(DIAGRAM, re.IGNORECASE)
_SET_UP_TAGS = ("fen", "position", "diagram", "setup")
_LIST = re.compile(r"""\A(\s*)\[(?! *\w\w+ +["“])([^\[\]]*)\]\s*\Z""")
_REVIEW_ROW = re.compile(r"^ *([0-9]+) +(?:first|second) +(\S+) +[-+0-9?]+ +[-+0-9?]+(?: .*)?$", re.MULTILINE)
_FILE_NAME = re.compile(r"(?:[\w~./\\:-]*[/\\])?[^\W\d][\w -]*\.[a-z]{2,7}|[\w~./-]*/[\w./-]*", re.IGNORECASE)
_OTHER_FORMATS = {
    "SGF": re.compile(r"\s*(?:\(\s*)?;\s*[A-Z]{1,2}\["),
    "PSQ": re.compile(r"\s*Piskvorky +[0-9]+x[0-9]+", re.IGNORECASE),
}


class Written(NamedTuple):
    """The parts of a written position. Nothing here has been checked against a game's rules."""

    rows: str | None  # These are the diagram's rows, between slashes.
    last: str | None  # This is the square of the diagram's last tile.
    moves: list[str]  # These are the moves that were played, with "pass" where it was written.
    side_lines: list[list[str]]  # Each variation starts at the game's first move, and has no passes.


def read_position(text: Moves, tile_names: Collection[str] = ()) -> Written:
    if isinstance(text, str) and _STANDARD.fullmatch(text):  # The full parser is slower than playing the moves.
        return Written(None, None, text.split(), [])
    text = _as_text(text)
    if not text.strip():
        return Written(None, None, [], [])
    refuse_other_formats(text)
    if " " not in text and looks_like_a_file(text):
        raise InputError(f"moves: {text[:60]!r} looks like a file's name, and this takes moves or a diagram")
    text = _LIST.sub(r"\1 \2", _REVIEW_ROW.sub(r"\1. \2", text))
    parser = _Parser()
    for token in tokens_of(text, tile_names):
        parser.read(token)
    return parser.finish()


def refuse_other_formats(text: str) -> None:
    for name, beginning in _OTHER_FORMATS.items():
        if beginning.match(text):
            raise InputError(f"moves: that is a game record in {name}, and {name} is not read; write moves as a1 b2")


def looks_like_a_file(word: str) -> bool:
    """Return whether this word is a file's path, and not a board diagram with one wrong letter in it."""
    if len(word) > 300 or not _FILE_NAME.fullmatch(word):
        return False
    name = word.lower().replace("\\", "/").rpartition("/")[2]
    other_letters = sum(mark.isalpha() and mark not in "psdlxo" for mark in name)
    return other_letters > (1 if "/" in word else 0)


def one_move(text: str) -> str:
    """Return the one move in this text. Return any other text as it is, for `play` to refuse with the legal moves."""
    with contextlib.suppress(InputError):
        written = read_position(text)
        if len(written.moves) == 1 and not written.rows:
            return written.moves[0]
    return text.strip()


def moves_in(text: str) -> list[str]:
    """Return the moves of a position that is known to be in standard notation."""
    words = text.split()
    if words and not words[0][-1].isdigit():  # The text starts with a diagram.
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
    return "\n".join(moves.replace("\ufeff", "").splitlines())


class _Parser:
    """Takes the tokens of one game in turn, and checks their order."""

    def __init__(self) -> None:
        self._set_up: re.Match[str] | None = None  # This is a diagram, or the word "start".
        self._set_up_promise: Token | None = None  # This is the tag [SetUp "1"].
        self._moves: list[str] = []
        self._side_lines: list[list[str]] = []
        self._open_lines: list[tuple[Token, list[str]]] = []  # Each unclosed side line is here, with its bracket.
        self._number: int | None = None  # This is the main line's latest move number.
        self._moves_since_number = 0
        self._open_quote: Token | None = None
        self._quoted_moves: list[int] = []  # This counts the moves in each pair of quotes.
        self._has_ended = False

    def read(self, token: Token) -> None:
        kind = token.lastgroup
        is_stray_word = kind == "diagram" and self._moves and "/" not in token[0]  # A word like "oops" matches too.
        if kind == "unknown" or is_stray_word:
            raise complaint(token, _why_unknown(token[0]))
        if kind == "quote":
            self._read_quote(token)
        elif self._has_ended:
            raise complaint(token, f"{token[0][:40]!r} follows the result; if it starts a second game, leave that out")
        elif self._moves and kind in ("tag", "start", "diagram"):
            raise _second_game(token)
        elif kind == "move":
            self._add(f"{token['tile']}@{token['square']}" if token["tile"] else token["square"])
        elif kind == "pass":
            self._add("pass")
        elif kind in ("number", "bare_number"):
            self._read_number(token)
        elif kind == "tag":
            self._read_tag(token)
        elif kind in ("start", "diagram"):
            self._set_up_with(token, token)
        elif kind == "open":
            self._side_lines.append(_without_passes(self._line)[:-1])
            self._open_lines.append((token, self._side_lines[-1]))
        elif kind == "close":
            if not self._open_lines:
                raise complaint(token, "a ) closes no side line")
            self._open_lines.pop()
        elif kind == "result":
            self._has_ended = not self._open_lines

    def finish(self) -> Written:
        if self._open_lines:
            raise complaint(self._open_lines[-1][0], "a side line opens with ( and is never closed")
        if self._open_quote:
            raise complaint(self._open_quote, "a quote opens and is never closed")
        if self._set_up_promise and not self._set_up:
            raise complaint(self._set_up_promise, 'the tag SetUp promises a position, and there is no [FEN "diagram"]')
        if len(self._quoted_moves) > 1 and max(self._quoted_moves) > 1:
            raise InputError("moves: the quotes hold several positions; give one at a time")
        if any(self._side_lines) and not self._moves:
            raise InputError("moves: they are all in brackets, which hold a side line; leave the brackets out")
        if not (self._moves or self._set_up):
            raise InputError("moves: the text holds no move and no diagram; write the empty board as start")
        rows, last = self._set_up.group("rows", "last") if self._set_up else (None, None)
        return Written(rows, last, self._moves, list(map(_without_passes, self._side_lines)))

    @property
    def _line(self) -> list[str]:
        return self._open_lines[-1][1] if self._open_lines else self._moves

    def _add(self, move: str) -> None:
        self._line.append(move)
        if not self._open_lines:
            self._moves_since_number += 1
        if self._open_quote:
            self._quoted_moves[-1] += 1

    def _read_quote(self, token: Token) -> None:
        self._open_quote = None if self._open_quote else token
        if self._open_quote:
            self._quoted_moves.append(0)

    def _read_number(self, token: Token) -> None:
        """Check a move number of the main line. Numbers may count single moves or pairs of them."""
        if self._open_lines:
            return
        number = int(token[0].strip("():.… "))
        if self._number is None:
            is_in_turn = token.lastgroup == "number" or not self._moves
        elif number < self._number or (number == self._number and self._moves_since_number > 1):
            raise _second_game(token)
        else:
            is_in_turn = number <= self._number + self._moves_since_number
        if not is_in_turn:
            raise complaint(token, f"the number {number} is out of turn; is a move missing or mistyped?")
        self._number = number
        self._moves_since_number = 0

    def _read_tag(self, token: Token) -> None:
        name = token["name"].lower()
        value = token["value"].strip()
        if name == "setup" and value == "1":
            self._set_up_promise = token
        elif name in _SET_UP_TAGS and (name, value) != ("setup", "0"):
            if not (diagram := _DIAGRAM.fullmatch(value)):
                raise complaint(token, f"a tag sets up the position {value[:60]!r}, which can't be read as a diagram")
            self._set_up_with(diagram, token)

    def _set_up_with(self, set_up: re.Match[str], token: Token) -> None:
        if self._set_up:
            raise complaint(token, "the position is set up twice; give one diagram")
        self._set_up = set_up


def _without_passes(moves: list[str]) -> list[str]:
    return [move for move in moves if move != "pass"]


def _second_game(token: Token) -> InputError:
    return complaint(token, f"a second game starts with {token[0][:40]!r}; give one at a time")


def _why_unknown(word: str) -> str:
    if re.match(r"""\{["']""", word):
        return "that is a JSON object; give only its moves"
    if word[0] in "{}":
        return "a comment goes between one { and one }"
    return f"{word[:40]!r} is not a move, which is tile@square or a square; put a title or a comment in braces"
