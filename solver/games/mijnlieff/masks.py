"""Mijnlieff's rules as sets of squares, all derived from the board's shape and the tiles' patterns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mijnlieff.core.layout import ORTHOGONALS, Layout, mask_of, squares_in
from mijnlieff.core.masks import Masks

from .reach import allowed_by

LINE = 3  # A run of n tiles scores n − 2, which is the number of lines of three in it.


def masks_of(
    board: Layout, hands: tuple[int, int], patterns: Sequence[str], *, cross_gaps: bool, opens_anywhere: bool
) -> Masks:
    """Return the rules as masks. Their board keeps only the symmetries that every tile's reach has too."""
    squares = range(len(board))
    outside = mask_of(each for each in squares if board.neighbours(each, ORTHOGONALS).bit_count() < 4)
    first_squares = board.everywhere if opens_anywhere else outside
    reach = tuple(allowed_by(pattern, board, cross_gaps=cross_gaps) for pattern in patterns)
    return Masks(replace(board, reach=reach), board.lines(LINE), reach, first_squares, hands)


def completing_pairs(masks: Masks) -> Iterator[tuple[int, int, int]]:
    """For each line through each square, yield that square and the line's other two, the lower one first."""
    for square, lines in enumerate(masks.lines_through):
        for line in lines:
            low, high = squares_in(line & ~(1 << square))
            yield square, low, high
