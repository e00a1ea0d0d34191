"""The second engine's search. It asks whether the player to move can end at least `target` lines ahead.

The answer is yes if some legal move gets there, and no if none does. It takes three shortcuts:

1. A tile never lowers its owner's score. So a player who falls short even with every empty square has failed.
2. A square is *decisive* for a player if, once it is taken, the opponent has failed in that way. Taking one succeeds,
   and a move that allows the opponent one fails.
3. A position that it has answered before has the same answer. The table holds whole positions, not hashes of them.

A *hint* names moves to try first. Those that aren't legal are ignored, and the other legal moves follow.

A move is `32 * tile + square`, and a hand has two bits for each tile's count.
"""

import ctypes
from typing import Any, Protocol

import numba
import numpy as np
from numba import int64
from numba.extending import intrinsic

from .rules import TILES, Board, Hand, Position

NO, YES, STOPPED = 0, 1, -1

# A hint function takes the two `Hints.words`; own, other, own_hand, other_hand and allowed; and the lines still to
# gain on the opponent. It returns four moves, a byte each, with the most promising in the lowest byte.
HINT_FUNCTION = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 9)
_NO_HINTS = -1
_BEYOND_ANY_RANK = 1 << 40

_MAX_SQUARES = 25
_HALF_BITS = 13  # A set of squares is scored in two halves, so that the look-up tables stay small.
_LOW_HALF = (1 << _HALF_BITS) - 1
_TABLE_ROWS = 1_048_573  # This is a prime.
_TABLE_FROM = 9  # With fewer placements left, the table costs more than it saves.

_MEMORY = np.dtype(
    [
        ("everywhere", np.int64),
        ("reach", np.int64, 32 * len(TILES)),  # Each move lets the opponent go on these squares.
        ("hand_sizes", np.int64, 256),
        ("covered", np.int64, (2, 1 << _HALF_BITS)),  # These lines lack no square in the given half of a set.
        ("table", np.int64, (_TABLE_ROWS, 2)),
        ("ranks", np.int64, (_MAX_SQUARES + 1, _MAX_SQUARES * len(TILES))),  # The placements left choose a row.
        ("hint_words", np.int64, 2),
        ("hints_from", np.int64),  # Hints are asked for with at least so many placements left.
        ("nodes", np.int64),
    ]
)
_STOP_FLAG = np.dtype([("is_set", np.int64)])
_inlined = numba.njit(nogil=True, inline="always")
_index = np.uint64  # An unsigned index spares numba's test for a negative one.


@intrinsic
def _count(typing: Any, bits: Any) -> Any:
    """Return the number of bits that are set, with the processor's own instruction."""
    return int64(int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@_inlined
def _score(memory: Any, squares: int) -> int:
    """Return the number of lines of three within a set of squares, by looking up its low and high bits separately."""
    low = squares & _LOW_HALF
    high = _index(squares >> _HALF_BITS)
    return int(_count(memory.covered[0, low] & memory.covered[1, high]))


@_inlined
def _priority(move: int, square: int, replies: int, urgent: int, hints: int) -> int:
    """Guess how good a move is. This decides only the order in which moves are tried."""
    priority = 2 * (urgent & square != 0) - 3 * (urgent & replies != 0) - _count(replies) + 4 * (replies == 0)
    if hints != _NO_HINTS:
        for place in range(4):
            if (hints >> 8 * place) & 255 == move:
                priority += 1000 >> place
    return priority


@_inlined
def _next_rank(ranks: Any, count: int, last: int) -> int:
    """Return the highest of the first `count` ranks that is below `last`."""
    highest = -_BEYOND_ANY_RANK
    for place in range(count):
        rank = ranks[_index(place)]
        highest = max(highest, rank if rank < last else -_BEYOND_ANY_RANK)
    return highest


# numba compiles `search` when it is first called, unless the caller has compiled or loaded it for these types already.
SIGNATURE = int64(numba.from_dtype(_MEMORY), numba.typeof(HINT_FUNCTION()), numba.from_dtype(_STOP_FLAG), *[int64] * 6)


@numba.njit(nogil=True, error_model="numpy")
def search(
    memory: Any, hint: Any, stop: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, target: int
) -> int:
    """Return YES if the mover can end at least `target` lines ahead, NO if not, or STOPPED once `stop` is set.

    The mover must have a tile and an allowed square.
    """
    memory.nodes += 1
    empty = memory.everywhere & ~(own | other)
    own_score = _score(memory, own)
    other_score = _score(memory, other)

    # Shortcut 1: even every empty square would not be enough.
    if _score(memory, own | empty) - other_score < target:
        return NO

    # Shortcut 2: find each player's decisive squares.
    dangers = 0  # These are the opponent's decisive squares.
    urgent = 0  # These squares make or block a line.
    rest = empty
    while rest:
        square = rest & -rest
        rest &= rest - 1
        own_score_there = _score(memory, own | square)
        other_score_there = _score(memory, other | square)
        left_to_other = empty - square if other_hand else 0
        if allowed & square and own_score_there - _score(memory, other | left_to_other) >= target:
            return YES
        if _score(memory, own | (empty - square)) - other_score_there < target:
            dangers |= square
        if own_score_there > own_score or other_score_there > other_score:
            urgent |= square
    # At most this many placements remain.
    left = min(_count(empty), memory.hand_sizes[own_hand] + memory.hand_sizes[other_hand])
    if not other_hand or left == 1:
        return NO  # This placement is the last, and no square was decisive.

    # Shortcut 3: a row of the table holds these two words, with the answer in a bit below the second.
    first_word = own | other << 25
    second_word = allowed | own_hand << 25 | other_hand << 33 | (target + 128) << 41
    row = 0
    if left >= _TABLE_FROM:
        if stop.is_set:
            return STOPPED
        row = (first_word + 1009 * second_word) % _TABLE_ROWS
        if memory.table[row, 0] == first_word and memory.table[row, 1] >> 1 == second_word:
            return int(memory.table[row, 1] & 1)

    hints = _NO_HINTS
    if left >= memory.hints_from:
        gain = target - own_score + other_score
        hints = hint(memory.hint_words[0], memory.hint_words[1], own, other, own_hand, other_hand, allowed, gain)

    # List the legal moves, but for those that allow the opponent a decisive square. A move's rank is its priority,
    # with the move itself in the low bits, so no two are equal.
    ranks = memory.ranks[_index(left)]
    count = 0
    for tile in range(len(TILES)):
        is_in_hand = (own_hand >> 2 * tile) & 3
        rest = allowed if is_in_hand else 0
        while rest:
            square = rest & -rest
            rest &= rest - 1
            move = 32 * tile + _count(square - 1)
            replies = memory.reach[_index(move)] & empty
            ranks[_index(count)] = 128 * _priority(move, square, replies, urgent, hints) + move
            count += not replies & dangers  # Otherwise the next move overwrites it, which is quicker than a branch.

    answer = NO
    rank = _BEYOND_ANY_RANK
    for _ in range(count):
        rank = _next_rank(ranks, count, rank)
        move = rank & 127
        tile = move >> 5
        square = 1 << (move & 31)
        hand_after = own_hand - (1 << 2 * tile)
        replies = memory.reach[_index(move)] & empty
        if replies:  # The player reaches the target unless the opponent can end at least `1 - target` ahead.
            reply = search(memory, hint, stop, other, own | square, other_hand, hand_after, replies, 1 - target)
            answer = STOPPED if reply == STOPPED else 1 - reply
        elif hand_after:  # The opponent passes, and the player may place anywhere.
            answer = search(memory, hint, stop, own | square, other, hand_after, other_hand, empty - square, target)
        else:  # The opponent passes, and the player has no tile left, so the game is over.
            answer = YES if _score(memory, own | square) - other_score >= target else NO
        if answer != NO:
            break

    if left >= _TABLE_FROM and answer != STOPPED:
        memory.table[row, 0] = first_word
        memory.table[row, 1] = second_word << 1 | answer
    return answer


class Hints(Protocol):
    """Compiled code that suggests which moves to try first."""

    address: int  # A HINT_FUNCTION is at this address.
    words: tuple[int, int]  # These are its first two arguments.
    least_left: int  # It is not asked about a position with fewer placements left.


class SecondEngine:
    """Searches the positions of one board. Its table lasts from one search to the next."""

    def __init__(self, board: Board, hints: Hints | None = None) -> None:
        self._memory = memory = np.zeros(1, _MEMORY)[0]
        memory["everywhere"] = board.everywhere
        for tile, reach in enumerate(board.reach):
            memory["reach"][32 * tile : 32 * tile + len(reach)] = reach
        memory["hand_sizes"] = [sum((hand >> 2 * tile) & 3 for tile in range(len(TILES))) for hand in range(256)]
        halves = np.arange(1 << _HALF_BITS)
        for number, line in enumerate(board.lines):
            for half, part in enumerate((line & _LOW_HALF, line >> _HALF_BITS)):
                memory["covered"][half, halves & part == part] |= 1 << number

        self._hints = hints  # This keeps alive the memory that their words point to.
        if hints:
            self._hint = HINT_FUNCTION(hints.address)
            memory["hint_words"] = hints.words
            memory["hints_from"] = hints.least_left
        else:
            self._hint = HINT_FUNCTION(lambda *_: _NO_HINTS)
            memory["hints_from"] = _MAX_SQUARES + 1

    @property
    def nodes(self) -> int:
        return int(self._memory["nodes"])

    def probe(self, position: Position, target: int, stop_address: int = 0) -> bool | None:
        """Return whether the first player's margin is at least `target`, or None if `stop_address`'s flag is set."""
        is_beyond_any_margin = abs(target) > len(position.board.lines)
        if not position.allowed or is_beyond_any_margin:
            return position.lead >= target
        word = ctypes.c_int64.from_address(stop_address) if stop_address else ctypes.c_int64()
        stop = np.frombuffer(memoryview(word), _STOP_FLAG)[0]
        hands = _packed(position.own_hand), _packed(position.other_hand)
        is_first = position.to_move == "first"
        own_target = target if is_first else 1 - target
        answer = search(
            self._memory, self._hint, stop, position.own, position.other, *hands, position.allowed, own_target
        )
        if answer == STOPPED:
            return None
        return bool(answer == (YES if is_first else NO))


def _packed(hand: Hand) -> int:
    return sum(count << 2 * tile for tile, count in enumerate(hand))
