"""Whether the player to move can end `goal` lines ahead: yes if some legal move gets there, and no if none does.

It takes three shortcuts.

1. A tile never lowers its owner's score. So a player who falls short even with every square that is still to be had
   has failed, whatever is played.
2. So a square is *decisive* for a player if, once it is taken, the opponent has failed in that way. Taking one
   succeeds, and a move that allows the opponent one fails.
3. A position that it has answered before has the same answer. The table holds whole positions, not hashes of them.

A *hint* names moves to try first. Those that aren't legal are ignored, and the other legal moves follow.

A move is `32 * tile + square`, and a hand has two bits for each tile's count.
"""

import ctypes
from typing import Any, Protocol

import numba
import numpy as np
from numba import int64

from .rules import TILES, Board, Position

NO, YES, STOPPED = 0, 1, -1
_HALF = 13  # of the 25 squares at most
_TABLE_ROWS = 1_048_573  # a prime
_REMEMBERED_FROM = 9  # placements left; below it the table costs more than it saves
_FLAG = np.dtype([("is_set", np.int64)])

# Given the hint's two words, the position and the lines still to gain. It returns four moves, a byte each.
HINT_FUNCTION = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 9)
_MEMORY = np.dtype(
    [
        ("spared", np.int64, (2, 1 << _HALF)),  # for each half of a set, the lines with no other square in that half
        ("reach", np.int64, (128,)),
        ("sizes", np.int64, (256,)),  # of each hand
        ("table", np.int64, (_TABLE_ROWS, 2)),
        ("moves", np.int64, (26, 100)),  # for each number of placements left, the moves that are yet to be tried
        *((name, np.int64) for name in ("everywhere", "hinted_from", "hint_first", "hint_second", "nodes")),
    ]
)
_compiled = numba.njit(nogil=True, inline="always")


@_compiled
def _count(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@_compiled
def _score(memory: Any, squares: int) -> int:
    """A line is within a set if its part in each half is."""
    return int(_count(memory.spared[0, squares & (1 << _HALF) - 1] & memory.spared[1, np.uint64(squares >> _HALF)]))


@numba.njit(
    int64(numba.from_dtype(_MEMORY), numba.typeof(HINT_FUNCTION()), numba.from_dtype(_FLAG), *[int64] * 6),
    nogil=True,
    error_model="numpy",
)
def _search(
    memory: Any, hint: Any, stop: Any, own: int, other: int, own_hand: int, other_hand: int, allowed: int, goal: int
) -> int:
    """The player must have a tile and an allowed square. It gives up once `stop` is set."""
    memory.nodes += 1
    empty = memory.everywhere & ~(own | other)
    ours, theirs = _score(memory, own), _score(memory, other)
    if _score(memory, own | empty) - theirs < goal:
        return NO
    dangers, urgent, rest = 0, 0, empty  # the opponent's decisive squares; and those that make or block a line
    while rest:
        bit, rest = rest & -rest, rest & rest - 1
        ours_there, theirs_there = _score(memory, own | bit), _score(memory, other | bit)
        if allowed & bit and ours_there - _score(memory, other | (empty - bit if other_hand else 0)) >= goal:
            return YES
        dangers |= bit if _score(memory, own | empty - bit) - theirs_there < goal else 0
        urgent |= bit if ours_there > ours or theirs_there > theirs else 0
    left = min(_count(empty), memory.sizes[own_hand] + memory.sizes[other_hand])
    if not other_hand or left == 1:
        return NO  # this placement is the last, and no square was decisive

    position, details, row = own | other << 25, allowed | own_hand << 25 | other_hand << 33 | (goal + 128) << 41, 0
    if left >= _REMEMBERED_FROM:
        if stop.is_set:
            return STOPPED
        row = (position + 1009 * details) % _TABLE_ROWS
        if memory.table[row, 0] == position and memory.table[row, 1] >> 1 == details:
            return int(memory.table[row, 1] & 1)

    hints = -1
    if left >= memory.hinted_from:
        need = goal - ours + theirs
        hints = hint(memory.hint_first, memory.hint_second, own, other, own_hand, other_hand, allowed, need)
    count, rest = 0, allowed
    while rest:
        bit, rest = rest & -rest, rest & rest - 1
        for tile in range(len(TILES)):
            move = 32 * tile + _count(bit - 1)
            replies = memory.reach[move] & empty
            if own_hand >> 2 * tile & 3 and not replies & dangers:  # its worth decides only the order
                worth = 2 * (urgent & bit != 0) - 3 * (urgent & replies != 0) - _count(replies) + 4 * (replies == 0)
                if hints != -1:
                    for place in range(4):
                        worth += 1000 >> place if hints >> 8 * place & 255 == move else 0
                memory.moves[left, count], count = 128 * worth + move, count + 1

    answer = NO
    while count and answer == NO:
        best = 0
        for each in range(1, count):
            best = each if memory.moves[left, each] > memory.moves[left, best] else best
        move, count = memory.moves[left, best] & 127, count - 1
        memory.moves[left, best] = memory.moves[left, count]
        bit, hand, replies = 1 << (move & 31), own_hand - (1 << 2 * (move >> 5)), memory.reach[move] & empty
        if replies:
            answer = _search(memory, hint, stop, other, own | bit, other_hand, hand, replies, 1 - goal)
            answer = STOPPED if answer == STOPPED else 1 - answer
        elif hand:  # the opponent passes
            answer = _search(memory, hint, stop, own | bit, other, hand, other_hand, empty - bit, goal)
        else:
            answer = int(_score(memory, own | bit) - theirs >= goal)
    if left >= _REMEMBERED_FROM and answer != STOPPED:
        memory.table[row, 0], memory.table[row, 1] = position, details << 1 | answer
    return answer


class Hints(Protocol):
    address: int  # of a HINT_FUNCTION
    words: tuple[int, int]
    least_left: int  # placements: it is asked about no position with fewer


class Engine:
    def __init__(self, board: Board, hints: Hints | None = None) -> None:
        self.memory = memory = np.zeros(1, _MEMORY)[0]
        halves = np.arange(1 << _HALF)
        for number, line in enumerate(board.lines):
            for half, part in enumerate((line & (1 << _HALF) - 1, line >> _HALF)):
                memory["spared"][half, halves & part == part] |= 1 << number
        for tile, reach in enumerate(board.reach):
            memory["reach"][32 * tile : 32 * tile + len(reach)] = reach
        memory["sizes"] = [sum(hand >> 2 * tile & 3 for tile in range(len(TILES))) for hand in range(256)]
        memory["everywhere"], memory["hinted_from"] = board.everywhere, hints.least_left if hints else 99
        memory["hint_first"], memory["hint_second"] = hints.words if hints else (0, 0)
        self._hints, self._hint = hints, HINT_FUNCTION(hints.address if hints else lambda *_: -1)  # its words must live

    @property
    def nodes(self) -> int:
        return int(self.memory["nodes"])

    def probe(self, position: Position, target: int, stop: int = 0) -> bool | None:
        """Whether the first player's margin is at least `target`. None once the word at `stop` is set."""
        if not position.allowed or abs(target) > len(position.board.lines):  # beyond any margin
            return position.lead >= target
        hands = (sum(n << 2 * tile for tile, n in enumerate(hand)) for hand in (position.own_hand, position.other_hand))
        goal = 1 - target if position.side else target
        flag = (np.frombuffer(memoryview(ctypes.c_int64.from_address(stop)), _FLAG) if stop else np.zeros(1, _FLAG))[0]
        answer = _search(self.memory, self._hint, flag, position.own, position.other, *hands, position.allowed, goal)
        return None if answer == STOPPED else answer != position.side
