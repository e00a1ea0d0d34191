"""Guesses how long a search takes, without loading numba.

The constants follow a regression on the nodes of 1,190 random positions on wide boards, with the growth raised to fit
whole boards of 18 to 25 squares too. Two guesses in three are within a factor of 2.5.
Beyond a minute they are an extrapolation.
"""

from .widths import width_for

ONE_CALL_SECONDS = 0.005  # Up to this effort, one compiled call solves all of a position's moves.
_CALL_SECONDS = 2e-5
_NODES_A_SECOND = {"narrow": 10e6, "wide": 5e6}


def seconds_to_solve(squares: int, empties: int, own_tiles: int, other_tiles: int, allowed: int) -> float:
    """Estimate the time to solve a position from its numbers of squares, and of tiles in each hand."""
    fewer, more = sorted((own_tiles, other_tiles))
    tiles = fewer + min(more, fewer + 2)  # The game ends soon after the smaller hand runs out.
    left = min(empties, tiles)
    nodes = 100_000 * 3.15 ** (left - 14) * (1 + empties - left) ** 1.4 * (allowed / 6) ** 0.5
    return float(_CALL_SECONDS + nodes / _NODES_A_SECOND[width_for(squares)])
