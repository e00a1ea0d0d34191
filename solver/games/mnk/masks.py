"""An m,n,k game as sets of squares."""

from mijnlieff.core.layout import Layout
from mijnlieff.core.masks import Masks


def masks_of(board: Layout, k: int) -> Masks:
    """Each player has one kind of tile, which leaves the opponent free to go anywhere."""
    anywhere = (board.everywhere,) * len(board)
    return Masks(board, board.lines(k), (anywhere,), board.everywhere, (1, 1), is_sudden_death=True)
