"""Checks that Breaker, moving second, stops every line of an m,n,k board. It shares no code with the solver.

Then neither player can win the real game. A position is two sets: the `usable` squares, which aren't Breaker's, and the
`empty` ones among them. A *need* is the empty squares of a line that is all usable. A position's *zone* is some empty
squares, such that Breaker wins even if Maker is given all the others.

An adviser suggests replies, pairs, and an order for Maker's moves. Every suggestion is checked, so a bad one can only
make the check fail. The rules:

1. Breaker can answer each square of some disjoint pairs with the other, and elsewhere play as in a smaller position.
   That wins if each need holds a pair, or a need of the smaller position.
2. A defence to one move is a defence to every move outside its zone.
3. If each need with one square has another too, then Maker does at least as well with the other: swap the two.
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
def needs_of(lines, usable, empty):
    return lines[lines & ~usable == 0] & empty


@numba.njit
def count_within(sets, squares):
    count = 0
    for each in sets:
        count += each & ~squares == 0
    return count


@numba.njit
def least_of(needs):
    """Maker can't complete any other without one of these."""
    distinct = np.unique(needs)
    return distinct[np.array([count_within(distinct, need) == 1 for need in distinct])]


@numba.njit
def zone_of(lines, known, advise, adviser, usable, empty, move, unanswered):
    """After Maker's move, with Breaker's reply."""
    empty &= ~move
    reply, pairs, usable_left, empty_left, moves = advise(adviser, usable, empty, unanswered)
    require(reply != 0 and not without_lowest(reply))
    aside = reply
    for pair in pairs:
        require(not pair & aside and without_lowest(pair) != 0 and not without_lowest(without_lowest(pair)))
        aside |= pair
    require(not aside & empty_left and not (aside | empty_left) & ~empty)
    needs = needs_of(lines, usable_left, empty_left)
    for need in needs_of(lines, usable & ~reply, empty):
        require(count_within(pairs, need) or count_within(needs, need))
    if not len(needs):
        return aside
    if (usable_left, empty_left) not in known:
        require(np.all(without_lowest(needs)))  # or Maker wins at once
        needs, zone, unanswered, settled = least_of(needs), 0, empty_left, 0
        for move in moves:
            require(not without_lowest(move))
            better = empty_left & ~unanswered
            for need in needs:
                better &= need if need & move else -1
            if move & unanswered and better:
                zone |= better & zone or better & -better
            elif move & unanswered:
                used = zone_of(lines, known, advise, adviser, usable_left, empty_left, move, unanswered)
                zone, unanswered = zone | used, unanswered & used
            settled |= move
        require(not unanswered & ~settled)
        known[usable_left, empty_left] = zone
    return aside | known[usable_left, empty_left]


def check(columns, rows, k, advise, adviser):
    """Yields each first move as it is checked, with the positions so far that took more than rule 1. Or raises."""

    def word(cells):
        return np.uint64(sum(1 << y * columns + x for x, y in cells)).astype(np.int64)

    require(k > 1)
    board = {(x, y) for x in range(columns) for y in range(rows)}
    steps = (1, 0), (0, 1), (1, 1), (1, -1)
    runs = [{(x + i * dx, y + i * dy) for i in range(k)} for x, y in board for dx, dy in steps]
    lines = np.array([word(run) for run in runs if run <= board])
    known = numba.typed.Dict.empty(numba.types.UniTuple(numba.int64, 2), numba.int64)
    for x, y in sorted(board):
        if 2 * x < columns and 2 * y < rows and (columns != rows or y <= x):
            zone_of(lines, known, advise, adviser, word(board), word(board), word([(x, y)]), 0)
            yield f"{chr(ord('a') + x)}{y + 1}", len(known)
