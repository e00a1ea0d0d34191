"""Takes away what surrounds the moves of a pasted game: tags, titles, comments and labels. Lines keep their places."""

import difflib
import re
from collections.abc import Collection
from itertools import takewhile

from mijnlieff.base.errors import InputError

_TAG_OR_COMMENT = re.compile(r'\[ *(\w+) +["“]((?:[^\\\n]|\\.){0,300}?)["”] *\]|\{[^{}]*\}')
_SET_UP_TAGS = ("fen", "position", "diagram", "setup")
_PLAY = re.compile(r"@|[a-z][0-9]|[-._psdlxo]/[-._psdlxo]+(?:/|\s|$)|^ *[-._psdlxo]+\s*(?:$|last)", re.IGNORECASE)
# As `analyse` and `review` print them.
_LABEL = re.compile(r"^ *(?:diagram|a best line|punished by):", re.IGNORECASE)
_REVIEW_ROW = re.compile(r"^ *[0-9]+ +(?:first|second) +(\S+) +[-+0-9?]+ +[-+0-9?]+(?: .*)?$")
_MOVE = re.compile(r"(?<![a-z])[a-z][0-9]+", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"(?<![\w@])[^\W\d]{2,}(?![\w@])")

TAG = "\0"  # stands where a tag was, since one after a move starts another game


def without_annotations(text: str, tile_names: Collection[str]) -> tuple[str, list[str]]:
    """The text that is left, and the values of the tags that set up a position."""
    tags: list[tuple[str, str]] = []

    def note(found: re.Match[str]) -> str:
        if found[1]:
            tags.append((found[1].lower(), found[2].strip()))
        return f" {TAG} " if found[1] else " " + "\n" * found[0].count("\n")

    text = _TAG_OR_COMMENT.sub(note, text.replace(TAG, "?"))
    if "{" in text or "}" in text:
        raise InputError("moves: a comment goes between one { and one }")
    set_ups = [
        value for name, value in tags if name in _SET_UP_TAGS and (name, value) not in [("setup", "0"), ("setup", "1")]
    ]
    if ("setup", "1") in tags and not set_ups:
        raise InputError('moves: the tag SetUp says that a position is set up, and there is no [FEN "diagram"]')
    lines = [_REVIEW_ROW.sub(r"\1", _LABEL.sub("", line)) for line in text.rstrip().splitlines()]
    titles = len(list(takewhile(_is_title, lines[:-1])))
    lines[:titles] = [""] * titles
    if ";" in text:
        is_alone = sum(bool(_MOVE.search(line)) for line in lines) == 1
        lines = [
            line.partition(";")[0] if _has_comment(line, number, tile_names, bool(tags), is_alone) else line
            for number, line in enumerate(lines, 1)
        ]
    return "\n".join(lines), set_ups


def _is_title(line: str) -> bool:
    return not _PLAY.search(line.replace(TAG, " "))


def _has_comment(line: str, number: int, tile_names: Collection[str], is_pgn: bool, is_alone: bool) -> bool:
    """Whether this line's `;` starts a comment, as in PGN, or else stands between moves, as in a list."""
    before, *cells = line.split(";")
    cells = [cell for cell in cells if cell.strip()]
    if not cells:
        return False
    is_spaced = not before[-1:].strip()
    moves_before, moves_after = (len(_MOVE.findall(each)) for each in (before, cells[0]))
    if _has_words(cells[0], tile_names):
        if all(_has_words(cell, tile_names) or not _MOVE.search(cell) for cell in cells):
            return True
    elif len(cells) > 1:
        return False
    elif is_spaced and (is_pgn or not moves_after):
        return True
    elif is_spaced:
        if is_alone and moves_before == moves_after:
            return False
    elif moves_before in (0, moves_after) or not moves_after or (is_alone and moves_before > moves_after):
        return False
    raise InputError(
        f"moves: on line {number} the ; may start a comment or stand between moves, so it is unclear whether "
        f"{cells[0].strip()[:40]!r} was played. Put a comment in braces, and spaces between moves"
    )


def _has_words(text: str, tile_names: Collection[str]) -> bool:
    """Other than those of moves. A tile's name counts as one even if it is mistyped, so that it gets its error."""
    words = _PLAIN_WORD.findall(text.lower())
    return any(not difflib.get_close_matches(word, [*tile_names, "pass", "passes", "last"], 1, 0.75) for word in words)
