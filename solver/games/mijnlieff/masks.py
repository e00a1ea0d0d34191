"""Mijnlieff's rules as sets of squares, all derived from the board's shape."""

from collections.abc import Iterator

from mijnlieff.core.layout import DIAGONALS, ORTHOGONALS, Layout, mask_of, squares_in
from mijnlieff.core.masks import Masks

LINE = 3  # A run of n tiles scores n − 2, which is the number of lines of three in it.


def masks_of(board: Layout, hands: tuple[int, int], *, cross_gaps: bool, opens_anywhere: bool) -> Masks:
    squares = range(len(board))
    outside = mask_of(each for each in squares if board.neighbours(each, ORTHOGONALS).bit_count() < 4)
    first_squares = board.everywhere if opens_anywhere else outside
    return Masks(board, board.lines(LINE), reach_of(board, cross_gaps=cross_gaps), first_squares, hands)


def reach_of(board: Layout, *, cross_gaps: bool) -> tuple[tuple[int, ...], ...]:
    """Return a table whose entry `[tile][square]` is the set of squares on which the opponent may reply."""
    squares = range(len(board))
    return (
        tuple(board.everywhere & ~board.neighbours(each) & ~(1 << each) for each in squares),
        tuple(board.rays(each, ORTHOGONALS, cross_gaps=cross_gaps) for each in squares),
        tuple(board.rays(each, DIAGONALS, cross_gaps=cross_gaps) for each in squares),
        tuple(board.neighbours(each) for each in squares),
    )


def completing_pairs(masks: Masks) -> Iterator[tuple[int, int, int]]:
    """For each line through each square, yield that square and the line's other two, the lower one first."""
    for square, lines in enumerate(masks.lines_through):
        for line in lines:
            low, high = squares_in(line & ~(1 << square))
            yield square, low, high
