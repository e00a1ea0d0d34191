"""Draws a board as text, as SVG, and beside a table for a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from .markup import Html, simple_table, tag

EMPTY = "."
LEGAL = "*"  # This marks an empty square on which the player to move may place.
_FILLS = {"first": "#0b5cad", "second": "#b35900", None: "#ece7db"}  # Colour-blind readers can tell these apart.
_SQUARE_PIXELS = 56
_EDGE_PIXELS = 20  # This leaves room for the names of the rows and columns.


class Square(NamedTuple):
    label: str  # This is the square's tile or mark, or `EMPTY` or `LEGAL`.
    owner: str | None  # The owner is "first" or "second".


class BoardView(NamedTuple):
    """What a drawing of a position shows."""

    width: int
    height: int
    squares: Mapping[tuple[int, int], Square]  # A key is a column and a row, from the bottom left. Gaps have none.
    label_width: int  # No label in this game has more characters.
    status: str  # This sentence says whose move it is, or how the game ended.


def board_text(board: BoardView) -> str:
    def line(name: str, labels: Iterable[str]) -> str:
        cells = "".join(label.center(board.label_width + 1) for label in labels)
        return f"{name:>2}  {cells}".rstrip()

    labels = {cell: square.label for cell, square in board.squares.items()}
    rows = [line(str(y + 1), (labels.get((x, y), "") for x in range(board.width))) for y in range(board.height)]
    return "\n".join([*reversed(rows), line("", ascii_lowercase[: board.width])])


def board_svg(board: BoardView) -> Html:
    size = _SQUARE_PIXELS
    width = _EDGE_PIXELS + size * board.width
    height = _EDGE_PIXELS + size * board.height
    columns = [_EDGE_PIXELS + size * x + size // 2 for x in range(board.width)]  # These are their centres.
    rows = [size * y + size // 2 for y in reversed(range(board.height))]

    def text(x: int, y: int, label: str, fill: str = "#777") -> Html:
        return tag("text", label, x=x, y=y, dy=".35em", fill=fill)

    shapes = [tag("title", board.status)]
    shapes += [text(x, height - _EDGE_PIXELS // 2, ascii_lowercase[column]) for column, x in enumerate(columns)]
    shapes += [text(_EDGE_PIXELS // 2, y, str(number)) for number, y in enumerate(rows, 1)]
    for (column, row), (label, owner) in board.squares.items():
        x, y = columns[column], rows[row]
        side = size - 2
        shapes.append(tag("rect", x=x - side // 2, y=y - side // 2, width=side, height=side, rx=5, fill=_FILLS[owner]))
        if label == LEGAL:
            shapes.append(tag("circle", cx=x, cy=y, r=5, fill="#555"))
        elif label != EMPTY:
            shapes.append(text(x, y, label, "#fff"))
    frame = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    font = {"font_family": "sans-serif", "font_size": 15, "text_anchor": "middle"}
    return tag("svg", *shapes, xmlns="http://www.w3.org/2000/svg", role="img", **frame, **font)


def board_with_table(
    board: BoardView, caption: str, header: Iterable[str], rows: Sequence[Iterable[object]], footnote: str = ""
) -> Html:
    """Return HTML for a notebook: the board, and beside it a caption, a table if it has rows, and a footnote."""
    parts = [tag("b", caption)]
    if rows:
        parts.append(simple_table(header, rows))
    if footnote:
        parts.append(tag("p", footnote))
    beside = tag("div", *parts, style="flex: 1 1 20em")
    return tag("div", tag("div", board_svg(board)), beside, style="display: flex; flex-wrap: wrap; gap: 1em")
