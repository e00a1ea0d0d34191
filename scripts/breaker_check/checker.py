"""Check that Breaker, moving second, stops every line of an m,n,k board. It shares no code with the solver.

Then neither player can win the real game. A position is two sets: the `usable` squares, which aren't Breaker's, and the
`empty` ones among them. A line whose squares are all usable is live, and its *remainder* is the set of its empty ones.
A position's *zone* is some empty squares, such that Breaker wins even if Maker is given all the others.

An adviser suggests replies, pairs, and an order for Maker's moves. Every suggestion is checked, so a bad one can only
make the check fail. The rules:

1. Breaker can answer each square of some disjoint pairs with the other, and elsewhere play as in a smaller position.
   That wins if each remainder holds a pair, or a remainder of the smaller position.
2. A defence to one move is a defence to every move outside its zone.
3. If every remainder that contains square a also contains b, then b is at least as good for Maker: swap the two.
4. A mirror image of a first move has the mirror image of its defence.
"""

import numba
import numpy as np


class Unproved(Exception):
    pass


@numba.njit
def require(condition):
    if not condition:
        raise Unproved


@numba.njit
def without_lowest(squares):
    return squares ^ squares & -squares


@numba.njit
def remainders_of(lines, usable, empty):
    return lines[lines & ~usable == 0] & empty


@numba.njit
def count_within(sets, squares):
    """Return how many of the sets lie wholly within these squares."""
    count = 0
    for each in sets:
        count += each & ~squares == 0
    return count


@numba.njit
def minimal(remainders):
    """Return the remainders that contain no other. Maker can't complete any without completing one of these."""
    distinct = np.unique(remainders)
    return distinct[np.array([count_within(distinct, remainder) == 1 for remainder in distinct])]


@numba.njit
def zone_of(lines, known, advise, adviser, usable, empty, move, unanswered):
    """Check that Breaker wins after Maker's `move`, and return the zone, with Breaker's reply in it.

    `known` holds the zones of the positions checked so far. `unanswered` is only passed on to the adviser.
    """
    empty &= ~move
    reply, pairs, usable_left, empty_left, moves = advise(adviser, usable, empty, unanswered)

    # Rule 1: the reply is one square, each pair is two, and they and the smaller position share no empty square.
    require(reply != 0 and not without_lowest(reply))
    reserved = reply
    for pair in pairs:
        require(not pair & reserved and without_lowest(pair) != 0 and not without_lowest(without_lowest(pair)))
        reserved |= pair
    require(not reserved & empty_left and not (reserved | empty_left) & ~empty)
    remainders = remainders_of(lines, usable_left, empty_left)
    for remainder in remainders_of(lines, usable & ~reply, empty):
        require(count_within(pairs, remainder) or count_within(remainders, remainder))
    if not len(remainders):
        return reserved

    # Every move of Maker's in the smaller position must be searched, or be answered by rule 2 or 3.
    if (usable_left, empty_left) not in known:
        require(np.all(without_lowest(remainders)))  # Otherwise Maker wins at once.
        remainders = minimal(remainders)
        unanswered = empty_left
        zone = settled = 0
        for move in moves:
            require(not without_lowest(move))
            better = empty_left & ~unanswered
            for remainder in remainders:
                better &= remainder if remainder & move else -1
            if move & unanswered and better:
                zone |= better & zone or better & -better  # Rule 3.
            elif move & unanswered:
                used = zone_of(lines, known, advise, adviser, usable_left, empty_left, move, unanswered)
                zone |= used
                unanswered &= used  # Rule 2.
            settled |= move
        require(not unanswered & ~settled)
        known[usable_left, empty_left] = zone
    return reserved | known[usable_left, empty_left]


def check(columns, rows, k, advise, adviser):
    """Yield each first move once it is checked, with the number of positions searched so far. Raise `Unproved`."""

    def word(cells):
        return np.uint64(sum(1 << y * columns + x for x, y in cells)).astype(np.int64)

    require(k > 1)
    board = {(x, y) for x in range(columns) for y in range(rows)}
    steps = (1, 0), (0, 1), (1, 1), (1, -1)
    runs = [{(x + i * dx, y + i * dy) for i in range(k)} for x, y in board for dx, dy in steps]
    lines = np.array([word(run) for run in runs if run <= board])
    known = numba.typed.Dict.empty(numba.types.UniTuple(numba.int64, 2), numba.int64)
    for x, y in sorted(board):
        if 2 * x < columns and 2 * y < rows and (columns != rows or y <= x):  # Rule 4.
            zone_of(lines, known, advise, adviser, word(board), word(board), word([(x, y)]), 0)
            yield f"{chr(ord('a') + x)}{y + 1}", len(known)
