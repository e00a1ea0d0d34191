"""Plain text for the terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence


def after(moves: str) -> str:
    """Return " after MOVES" for use in a sentence, or nothing at the start of the game."""
    return f" after {moves}" if moves else ""


def table(header: Sequence[str], rows: Iterable[Sequence[object]], align: str = "") -> str:
    """Lay out rows in columns under a header. `align` has `<` (the default) or `>` for each column."""
    cells = [list(header), *([f"{cell:,}" if type(cell) is int else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = align.ljust(len(widths), "<")
    return "\n".join(
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)).rstrip()
        for row in cells
    )


def wrapped(label: str, pieces: Iterable[str], separator: str = "") -> str:
    """Return the label and then the pieces, wrapped to the terminal's width without splitting a piece."""
    lines = [label]
    for piece in f"{separator}\n".join(pieces).split("\n"):
        if len(lines[-1]) + len(piece) > _width() and len(lines[-1]) > len(label):
            lines.append(" " * len(label))
        lines[-1] += f"{piece} "
    return "\n".join(map(str.rstrip, lines))


def paragraphs(*texts: str, indent: int = 0) -> str:
    wrapper = textwrap.TextWrapper(_width(), break_long_words=False, break_on_hyphens=False)
    wrapper.initial_indent = wrapper.subsequent_indent = " " * indent
    return "\n".join(map(wrapper.fill, texts))


def _width() -> int:
    return min(100, shutil.get_terminal_size((101, 0)).columns - 1)
