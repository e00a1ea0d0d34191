"""The board shapes that can be built from the four 2×2 board pieces that come with the game."""

from functools import cache
from itertools import product

from mijnlieff.core.layout import ORTHOGONALS, Cell, Layout

NAMED_LAYOUTS = {
    "square": "xxxx/xxxx/xxxx/xxxx",
    "line": "xxxxxxxx/xxxxxxxx",
    "ell": "xxxxxx/xxxxxx/xx..../xx....",
    "tee": "xxxxxx/xxxxxx/..xx../..xx..",
    "zigzag": "xxxx../xxxx../..xxxx/..xxxx",
    "slant": "xxxx./xxxx./.xxxx/.xxxx",
    "stairs": "xx....../xxxx..../..xxxx../....xxxx/......xx",
    "ring": ".xx../.xxxx/xx.xx/xxxx./..xx.",
    "diamond": "..xx../..xx../xx..xx/xx..xx/..xx../..xx..",
}

PIECES = 4
_PIECE = ((0, 0), (1, 0), (0, 1), (1, 1))


def upright(layout: Layout) -> Layout:
    """Return a shape's standard orientation: wide rather than tall, with its squares towards the top left."""
    return max(layout.orientations(), key=lambda each: (each.width, str(each)))


@cache
def boxed_layouts() -> tuple[Layout, ...]:
    """Return each board made of four 2×2 pieces, up to rotation and reflection, with the most compact first.

    The pieces must connect along at least one square's side.
    """
    shapes = {Layout.of(_PIECE)}
    for _ in range(PIECES - 1):
        shapes = {upright(Layout.of([*shape.cells, *piece])) for shape in shapes for piece in pieces_beside(shape)}
    return tuple(sorted(shapes, key=lambda each: (each.width + each.height, each.width, str(each))))


def pieces_beside(shape: Layout) -> list[list[Cell]]:
    """Return the cells of each 2×2 piece that would touch the shape along a side and not overlap it."""
    border = {(x + dx, y + dy) for x, y in shape.cells for dx, dy in ORTHOGONALS}
    corners = product(range(-2, shape.width + 1), range(-2, shape.height + 1))
    pieces = ([(x + dx, y + dy) for dx, dy in _PIECE] for x, y in corners)
    return [piece for piece in pieces if border.intersection(piece) and shape.numbers.keys().isdisjoint(piece)]


@cache
def shape_names() -> dict[Layout, str]:
    """Return the name of each named layout, by its standard orientation."""
    return {upright(Layout.parse(rows)): name for name, rows in NAMED_LAYOUTS.items()}
