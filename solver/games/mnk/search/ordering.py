"""Which moves to try, and in what order."""

from mijnlieff.jit.bits import lowest, popcount, without_lowest
from mijnlieff.jit.kernel import kernel

from .memory import COMPANIONS, EVERYWHERE, OTHER_LINES, OWN_LINES, PROMISE, SIZES, WEIGHTS, Words


@kernel(inline=True)
def _weigh(memory: Words, frame: int, lines: int, held: int, row: int) -> None:
    while memory[lines]:
        rest = need = memory[lines] & ~held
        lines += 1
        weight = memory[WEIGHTS + row * SIZES + popcount(need)]
        while rest:
            square = lowest(rest)
            rest = without_lowest(rest)
            memory[frame + PROMISE + square] += weight
            memory[COMPANIONS + square] &= need


@kernel(inline=True)
def undominated(memory: Words, frame: int, own: int, other: int, attacking: bool, moves: int) -> int:
    """Drops each move whose live lines all pass through another of the moves, and notes the promise of the rest.

    The other move is at least as good: swap the two squares in any game that follows, and the player loses no line
    and the opponent gains none.
    """
    for square in range(popcount(memory[EVERYWHERE])):
        memory[frame + PROMISE + square] = 0
        memory[COMPANIONS + square] = -1
    _weigh(memory, frame, frame + OWN_LINES, own, 2 * attacking)
    _weigh(memory, frame, frame + OTHER_LINES, other, 2 * attacking + 1)
    rest = moves
    while rest:
        move = rest & -rest
        rest ^= move
        if memory[COMPANIONS + lowest(move)] & moves != move:
            moves ^= move
    return moves


@kernel(inline=True)
def most_promising(promise: Words, moves: int, at: int = 0) -> int:
    """The squares' promises begin `at` that index."""
    best = 0
    while moves:
        square = lowest(moves)
        moves = without_lowest(moves)
        best = max(best, promise[at + square] << 6 | square)
    return 1 << (best & 63)
