"""Small networks that order moves high in the tree, where a poor order costs far more than running them.

They work on any board, since they pass messages along the game's own links. Each empty square has a state, which

1. starts from the square's lines, and from the hands and the lines to gain;
2. takes in the mean state, and those of its *partners*, with which it would complete a line for either player;
3. takes in the best of our moves there, each judged by the squares that it opens; and then the best of the opponent's.

Steps 2 and 3 are a *block*, which the deep network repeats. A legal move is then judged in the same way, together with
the quick ordering's features. `scripts/ordering/` fits the weights, with a second implementation in JAX.
"""

from typing import Any

from numba import int64

from mijnlieff.core.masks import KINDS, MAX_OF_A_KIND
from mijnlieff.jit.bits import highest, lowest, pointer, popcount, row_pointer
from mijnlieff.jit.floats import dot, greater, load, plus, plus_times, rectified, save, zeros
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.lanes import row

from ..features import MOVE_FEATURES, SQUARE_FEATURES
from ..layers import MOST_LEFT, MOVE_INPUTS, OUTPUTS, POSITION_INPUTS, PREFERENCE, SPARE_SQUARES, SQUARE_INPUTS, UNITS
from .cuts import placements_left, room
from .ordering import as_ranks
from .tables import MOVES
from .width import SQUARES, first_move, moves_at

_RANKS_PER_UNIT = 16


@kernel(inline=True)
def _describe_position(
    tables: Any, scratch: Any, own: int, other: int, own_hand: int, other_hand: int, to_gain: int
) -> None:
    empty = tables.everywhere & ~(own | other)
    left = placements_left(tables, own_hand, other_hand, empty)
    sizes = pointer(tables.hand_size)
    inputs = pointer(scratch.position_inputs)
    inputs[0] = 1
    inputs[1] = min(left, MOST_LEFT)
    inputs[SPARE_SQUARES] = popcount(empty) - left
    inputs[3] = left & 1
    inputs[4] = sizes[own_hand] - sizes[other_hand]
    inputs[5] = min(max(to_gain, -4), 5)
    inputs[6] = room(tables, own, empty)
    inputs[7] = room(tables, other, empty)
    for tile in range(KINDS):
        inputs[8 + tile] = own_hand >> 2 * tile & MAX_OF_A_KIND
        inputs[8 + KINDS + tile] = other_hand >> 2 * tile & MAX_OF_A_KIND


@kernel(inline=True)
def _describe_squares(tables: Any, scratch: Any, own: int, other: int, allowed: int) -> None:
    empty = rest = tables.everywhere & ~(own | other)
    partners = pointer(scratch.partners)
    reach = pointer(tables.reach)
    while rest:
        square = lowest(rest)
        rest &= rest - 1
        inputs = row_pointer(scratch.square_inputs, square)
        for feature in range(SQUARE_FEATURES):
            inputs[feature] = pointer(scratch.square_features)[feature * SQUARES + square]
        for tile in range(KINDS):
            inputs[SQUARE_FEATURES + tile] = popcount(reach[tile * SQUARES + square] & empty)
        inputs[SQUARE_FEATURES + KINDS] = allowed >> square & 1
        partners[square] = partners[SQUARES + square] = 0
    for number in range(tables.line_count):
        line = pointer(tables.lines)[number]
        pair = line & empty
        if popcount(pair) == 2:
            side = SQUARES * (line & other != 0)
            partners[side + lowest(pair)] |= pair & pair - 1
            partners[side + highest(pair)] |= pair & -pair


@kernel(inline=True)
def _describe_move(tables: Any, scratch: Any, move: int) -> Any:
    inputs = row_pointer(scratch.move_inputs, move)
    partners = pointer(scratch.partners)
    square = move & SQUARES - 1
    opened = pointer(tables.reach)[move]
    for feature in range(MOVE_FEATURES):
        inputs[feature] = pointer(scratch.move_features)[feature * MOVES + move]
    inputs[MOVE_FEATURES] = popcount(partners[square] & opened)  # The opponent can block these threats at once.
    inputs[MOVE_FEATURES + 1] = popcount(partners[square] & ~opened)
    inputs[MOVE_FEATURES + 2] = popcount(partners[SQUARES + square] & opened)
    return inputs


@kernel(inline=True)
def _weighted(total: Any, weights: Any, first: int, inputs: Any, count: int) -> Any:
    """Return `total` plus the sum of `weights[first + n] * inputs[n]` over the `count` inputs."""
    odd = zeros(UNITS)  # With two sums, an addition doesn't wait for the one before it.
    for each in range(0, count - 1, 2):
        total = plus_times(total, load(weights, first + each), inputs[each])
        odd = plus_times(odd, load(weights, first + each + 1), inputs[each + 1])
    if count & 1:
        total = plus_times(total, load(weights, first + count - 1), inputs[count - 1])
    return plus(total, odd)


@kernel(inline=True)
def _transform(scratch: Any, weights: Any, first: int, results: Any, squares: int) -> None:
    """Multiply each square's hidden vector by the matrix that starts at `weights[first]`, into `results[square]`."""
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        save(results, square, _weighted(zeros(UNITS), weights, first, row_pointer(scratch.states, square), UNITS))


@kernel(inline=True)
def _plus_messages(total: Any, messages: Any, squares: int) -> Any:
    while squares:
        total = plus(total, load(messages, lowest(squares)))
        squares &= squares - 1
    return total


@kernel(inline=True)
def _move_state(tables: Any, net: Any, scratch: Any, round_: int, hand: int, move: int, empty: int) -> Any:
    tile = move // SQUARES
    bias = load(net.move_tile, (round_ * KINDS + tile) * (MAX_OF_A_KIND + 1) + (hand >> 2 * tile & MAX_OF_A_KIND))
    own_square = plus(bias, load(scratch.kept, move & SQUARES - 1))
    return _plus_messages(own_square, scratch.sent, pointer(tables.reach)[move] & empty)


@kernel(inline=True)
def _start_states(net: Any, scratch: Any, squares: int) -> None:
    shared = _weighted(zeros(UNITS), net.position, 0, pointer(scratch.position_inputs), POSITION_INPUTS)
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        inputs = row_pointer(scratch.square_inputs, square)
        save(scratch.states, square, rectified(_weighted(shared, net.square, 0, inputs, SQUARE_INPUTS)))


@kernel(inline=True)
def _follow_lines(net: Any, scratch: Any, block: int, squares: int) -> None:
    partners = pointer(scratch.partners)
    first = block * UNITS
    mean = plus_times(zeros(UNITS), _plus_messages(zeros(UNITS), scratch.states, squares), 1 / popcount(squares))
    save(scratch.kept, 0, mean)
    shared = _weighted(load(net.line_bias, block), net.line_all, first, pointer(scratch.kept), UNITS)
    _transform(scratch, net.line_self, first, scratch.kept, squares)
    _transform(scratch, net.line_own, first, scratch.sent, squares)
    _transform(scratch, net.line_other, first, scratch.states, squares)
    rest = squares
    while rest:
        square = lowest(rest)
        rest &= rest - 1
        state = _plus_messages(plus(load(scratch.kept, square), shared), scratch.sent, partners[square])
        save(scratch.kept, square, rectified(_plus_messages(state, scratch.states, partners[SQUARES + square])))
    while squares:
        save(scratch.states, lowest(squares), load(scratch.kept, lowest(squares)))
        squares &= squares - 1


@kernel(inline=True)
def _follow_moves(tables: Any, net: Any, scratch: Any, round_: int, hand: int, empty: int) -> None:
    _transform(scratch, net.move_self, round_ * UNITS, scratch.kept, empty)
    _transform(scratch, net.move_reply, round_ * UNITS, scratch.sent, empty)
    squares = empty
    while squares:
        square = lowest(squares)
        squares &= squares - 1
        best = zeros(UNITS)
        for tile in range(KINDS):
            if hand >> 2 * tile & MAX_OF_A_KIND:
                best = greater(best, _move_state(tables, net, scratch, round_, hand, tile * SQUARES + square, empty))
        save(scratch.states, square, plus(load(scratch.states, square), best))


@kernel(inline=True)
def rank_by_network(
    tables: Any,
    net: Any,
    scratch: Any,
    moves: Any,
    own: int,
    other: int,
    own_hand: int,
    other_hand: int,
    allowed: int,
    to_gain: int,
) -> Any:
    """Rank the moves with a neural network, in the encoding of `as_ranks`. Call `find_features` first.

    The network's outputs for each move are left in `scratch.outputs`.
    """
    empty = tables.everywhere & ~(own | other)
    last_round = 2 * net.depth
    _describe_position(tables, scratch, own, other, own_hand, other_hand, to_gain)
    _describe_squares(tables, scratch, own, other, allowed)
    _start_states(net, scratch, empty)
    for round_ in range(last_round):
        if not round_ & 1:
            _follow_lines(net, scratch, round_ >> 1, empty)
        _follow_moves(tables, net, scratch, round_, other_hand if round_ & 1 else own_hand, empty)
    _transform(scratch, net.move_self, last_round * UNITS, scratch.kept, allowed)
    _transform(scratch, net.move_reply, last_round * UNITS, scratch.sent, empty)
    rest = moves
    while rest:
        move = first_move(rest)
        rest &= moves_at(tables.all_but, move)
        state = _move_state(tables, net, scratch, last_round, own_hand, move, empty)
        state = _weighted(state, net.move_inputs, 0, _describe_move(tables, scratch, move), MOVE_INPUTS)
        save(scratch.states, 0, rectified(state))
        last = rectified(_weighted(load(net.last_bias, 0), net.last, 0, pointer(scratch.states), UNITS))
        outputs = row_pointer(scratch.outputs, move)
        for output in range(OUTPUTS):
            outputs[output] = dot(last, load(net.outputs, output))
        pointer(scratch.ranks)[move] = int64(outputs[PREFERENCE] * _RANKS_PER_UNIT)
    return as_ranks(tables, moves, row(scratch.ranks, 0))
