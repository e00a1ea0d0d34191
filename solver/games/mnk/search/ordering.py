"""Which moves to try, and in what order."""

from mijnlieff.jit.bits import choose, lowest, popcount, without_lowest
from mijnlieff.jit.kernel import kernel

from .memory import DOMINATORS, EVERYWHERE, OTHER_LINES, OWN_LINES, PRIORITY, SIZES, WEIGHTS, Words


@kernel(inline=True)
def _weigh(memory: Words, frame: int, lines: int, held: int, row: int) -> None:
    """Add the weight of each line listed from `memory[lines]` to the move-ordering priority of its empty squares.

    Also narrow each such square's *dominators*, the empty squares that lie on all its lines, to this line.
    """
    while memory[lines]:
        rest = missing = memory[lines] & ~held
        lines += 1
        weight = memory[WEIGHTS + row * SIZES + popcount(missing)]
        while rest:
            square = lowest(rest)
            rest = without_lowest(rest)
            memory[frame + PRIORITY + square] += weight
            memory[DOMINATORS + square] &= missing


@kernel(inline=True)
def drop_dominated(dominators: Words, moves: int, offset: int = 0) -> int:
    """Return `moves`, less each one whose winnable lines all pass through another of the moves.

    `dominators[offset + square]` holds the empty squares on all those lines. The other move is at least as good: swap
    the two squares in any game that follows, and the player loses no line and the opponent gains none.
    """
    rest = moves
    while rest:
        move = rest & -rest
        rest ^= move
        moves ^= choose(dominators[offset + lowest(move)] & moves != move, move, 0)
    return moves


@kernel(inline=True)
def undominated(memory: Words, frame: int, own: int, other: int, attacking: bool, moves: int) -> int:
    """Return the moves that `drop_dominated` keeps, and store each square's priority in this ply's frame."""
    for square in range(popcount(memory[EVERYWHERE])):
        memory[frame + PRIORITY + square] = 0
        memory[DOMINATORS + square] = -1
    _weigh(memory, frame, frame + OWN_LINES, own, 2 * attacking)
    _weigh(memory, frame, frame + OTHER_LINES, other, 2 * attacking + 1)
    return drop_dominated(memory, moves, DOMINATORS)


@kernel(inline=True)
def best_move(priorities: Words, moves: int, offset: int = 0) -> int:
    """Return the move with the highest priority, as a set of one square. The priorities start at `offset`."""
    best = 0
    while moves:
        square = lowest(moves)
        moves = without_lowest(moves)
        best = max(best, priorities[offset + square] << 6 | square)
    return 1 << (best & 63)
