"""A rough guess at how long a search takes. This module doesn't import numba, so the guess is cheap.

The nodes grow exponentially with the number of lines that one player may still complete. The constants follow timed
searches of about 2,000 random openings on boards of 16 to 49 squares. They err on the slow side, because a quick win
can't be foreseen. Those for five in a row follow the empty boards from 7×7 up; the others are extrapolated beyond a few
seconds.
"""

from math import exp

from mijnlieff.core.masks import Masks

_CALL_SECONDS = 5e-5
_NODE_SECONDS = 2e-7


def seconds_to_solve(masks: Masks, k: int, own: int, other: int) -> float:
    own_lines = [line for line in masks.lines if not line & other]
    lines = max(len(own_lines), sum(not line & own for line in masks.lines))
    plies = (own | other).bit_count()
    narrow_side = min(masks.board.width, masks.board.height)
    wins_at_once = any((line & ~own).bit_count() == 1 for line in own_lines)
    if k <= 3 or narrow_side < k or wins_at_once:  # There is a short win, or the lines are parallel and pair off.
        log_nodes = 0.0
    elif k > 4:
        log_nodes = 0.34 * lines - 3.5
        if k == 5:  # Breaker's search is quicker, but each move played makes it likelier that blocking isn't enough.
            log_nodes = min(log_nodes, 0.26 * lines + (0.4 if narrow_side == 5 else -4) + 0.5 * plies)
    elif narrow_side == 4:  # On a cramped board, wins are long and draws are hard to prove.
        log_nodes = 0.33 * lines + 2 - 0.4 * plies
    else:  # On a roomy board, a win by threats is seldom far.
        log_nodes = 0.11 * lines + 6 - 0.5 * plies
    return _CALL_SECONDS + _NODE_SECONDS * exp(log_nodes)
