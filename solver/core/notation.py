"""Reads a list of moves as people and programs write one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .errors import expect

Moves = str | Iterable[str]


def split_moves(moves: Moves) -> list[str]:
    """The words of a written position, without move numbers."""
    if not isinstance(moves, str):
        expect("moves", moves, Sequence | Iterator, "text, or a list of moves")
        moves = list(moves)
        for move in moves:
            expect("moves", move, str, "each move as text")
        moves = " ".join(moves)
    tight = re.sub(r"\s*@\s*", "@", moves.replace("\ufeff", ""))
    return [word for word in re.split(r"[\s,;\"']+", tight) if word and not re.fullmatch(r"\d+[.)]", word)]
