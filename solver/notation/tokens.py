"""Splits a written position into the tokens of the grammar in `positions`."""

import difflib
import re
from collections.abc import Collection, Iterator

from mijnlieff.base.errors import InputError

Token = re.Match[str]  # A token's `lastgroup` is its kind.

# Rows between slashes may hold any letter, so that the game can say which one is wrong.
DIAGRAM = r"(?P<rows>[-._a-z]*/[-._/a-z]*|[-._psdlxo]{2,})(?![\w@/.-])(?:[\s,]+last\s*=\s*(?P<last>\w+))?"

_TOKENS = {
    "comment": r"""\{(?!\s*["'][^"'{}]*["']\s*:)[^{}]*\}""",  # A JSON object is not a comment.
    "label": r"(?:diagram|a best line|punished by):|player +move +before +after",
    "space": r"[\s,]+",
    "quote": r"""["'“”‘’]""",
    "semicolon": r";",
    "tag": r"""\[ *(?P<name>[a-z]{2}\w*) +["“](?P<value>(?:[^"”\\\n]|\\.)*)["”] *\]""",
    "result": r"\*|(?:1/2|½|[0-9]+)[-–:](?:1/2|½|[0-9]+)(?!\w)",
    "player": r"(?:1st|2nd)\b:?",
    "number": r"\(?[0-9]{1,4}\)|[0-9]{1,4}(?::|[.…]+(?: [.…]+)?)",
    "bare_number": r"""[0-9]{1,4}(?=[\s,;"]+(?:[a-z+]|1st|2nd))""",
    "open": r"\(",
    "close": r"\)",
    "mark": r"\$[0-9]+|\?*![?!]*",  # A lone ? could stand for a move that is not known.
    "start": r"\bstart\b",
    "pass": r"\bpass(?:es)?\b\.?",
    "diagram": rf"(?<!\w){DIAGRAM}",
    "move": r"(?:(?<!\w)(?P<tile>[a-z]+|\+)(?:\s*@\s*|[ ,\t\xa0]+))?(?P<square>[a-z][0-9]+)[+#]?[?!]*[.…]*",
    "unknown": r"\S[^\s,;]*",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKENS.items()), re.IGNORECASE)
_REST_OF_LINE = re.compile(r".*")
_BRACKETED = re.compile(r"\([^()]*\)")
_SQUARE = re.compile(r"[a-z][0-9]+", re.IGNORECASE)
_PART_OF_A_POSITION = re.compile(r"@|[a-z][0-9]|[-._psdlxo]/[-._psdlxo]", re.IGNORECASE)
_LONG_WORD = re.compile(r"[^\W\d_]{3,}")
_OPENING_WORDS = re.compile(r"[^;{(\[]*?(?=\S*[0-9]|\w+\s*@|[;{(\[]|$)")
_BEGINNING_OF_A_GAME = re.compile(r"\n *(?:\n|\[|1\.)")


def tokens_of(text: str, tile_names: Collection[str]) -> Iterator[Token]:
    """Yield the tokens that affect the position, and skip the rest. Text that is no token has the kind "unknown"."""
    scanner = _Scanner(text, tile_names)
    offset = 0
    while token := _TOKEN.match(text, offset):
        skipped = scanner.skipped_at(token)
        offset = (skipped or token).end()
        if not skipped:
            yield token


def complaint(token: Token, cause: str) -> InputError:
    """Return the error for a fault at this token. It gives the line, or the column if the text has only one line."""
    text = token.string
    line = 1 + text.count("\n", 0, token.start())
    place = f"line {line}" if "\n" in text.rstrip() else f"column {token.start() + 1}"
    return InputError(f"moves: at {place}, {cause}")


class _Scanner:
    """Finds the prose in a game record (titles, notes and comments), which only its context tells from moves."""

    def __init__(self, text: str, tile_names: Collection[str]) -> None:
        self._text = text
        self._notation_words = [*tile_names, "pass", "passes", "start"]
        self._has_tags = False
        self._has_begun = False
        self._separators_end = 0  # Up to this offset, every semicolon separates moves.

    def skipped_at(self, token: Token) -> re.Match[str] | None:
        """Return the text to skip from the start of this token, or None if the token counts."""
        kind = token.lastgroup
        if kind in ("space", "comment", "label", "player", "mark"):
            return token
        if kind == "semicolon":
            return self._comment_or_separator(token)
        if kind == "open":
            bracketed = _BRACKETED.match(self._text, token.start())
            return bracketed if bracketed and self._is_remark(bracketed[0]) else None
        if kind == "tag":
            self._has_tags = True
        elif not self._has_begun:
            line = self._rest_of_line(token)
            if self._is_title(line):
                return line
            self._has_begun = True
        return None

    def _comment_or_separator(self, semicolon: Token) -> re.Match[str]:
        if semicolon.start() < self._separators_end:
            return semicolon
        line = self._rest_of_line(semicolon)
        rest = line[0][1:]
        is_spaced = not self._text[: semicolon.start()][-1:].strip()
        if is_spaced and not _SQUARE.search(rest.partition(";")[2]):
            opening = _OPENING_WORDS.match(rest)
            is_comment = self._has_tags or bool(opening and self._is_remark(opening[0]))
        else:
            is_comment = self._is_remark(rest)
        if is_comment:
            return line
        could_be_comment = (is_spaced or self._has_tags) and _SQUARE.search(rest)
        if could_be_comment and any(len(_SQUARE.findall(cell)) > 1 for cell in self._text.split(";")):
            raise complaint(
                semicolon,
                "the ; may start a comment or stand between moves, so it is unclear whether "
                f"{rest.strip()[:40]!r} was played. Put a comment in braces, and spaces between moves",
            )
        self._separators_end = line.end()
        return semicolon

    def _is_title(self, line: re.Match[str]) -> bool:
        """Say whether this line is a title. A mistyped first move must never pass for one."""
        text = line[0]
        if not (text[0].isalpha() and line.end() < len(self._text) and self._is_remark(text)):
            return False
        is_phrase = text[0].isupper() and len(text.split()) > 1
        return is_phrase or bool(_BEGINNING_OF_A_GAME.match(self._text, line.end()))

    def _is_remark(self, text: str) -> bool:
        word = _LONG_WORD.search(text)
        if not word or _PART_OF_A_POSITION.search(text):
            return False
        return not difflib.get_close_matches(word[0].lower(), self._notation_words, n=1, cutoff=0.75)

    def _rest_of_line(self, token: Token) -> re.Match[str]:
        return next(_REST_OF_LINE.finditer(self._text, token.start()))
