"""Find threats, forks, and wins by a sequence of threats."""

from numba import boolean, int64

from mijnlieff.jit.bits import choose, popcount
from mijnlieff.jit.kernel import kernel

from .memory import NODES, OTHER_LINES, OWN_LINES, WORDS, Words


@kernel(inline=True)
def keep_live(
    memory: Words, source: int, target: int, held: int, blocked: int, moves: int
) -> tuple[int, int, int, int]:
    """Copy the lines that a player can still complete within so many moves, from `memory[source]` to `memory[target]`.

    Return four sets of squares: those on the lines, those that complete one, those that leave one a square short, and
    those that leave more than one a square short.
    """
    squares = threats = forcing = twice = 0
    while memory[source]:
        line = memory[source]
        source += 1
        missing = line & ~held
        size = popcount(missing)
        live = (line & blocked == 0) & (size <= moves)
        memory[target] = line
        target += live
        squares |= choose(live, line, 0)
        threats |= choose(live & (size == 1), missing, 0)
        pair = choose(live & (size == 2), missing, 0)
        twice |= forcing & pair
        forcing |= pair
    memory[target] = 0
    return squares, threats, forcing, twice


@kernel(inline=True)
def threats_after(memory: Words, lines: int, held: int, blocked: int, move: int) -> int:
    """Return the squares on which the player could complete a line next, as a result of `move`."""
    threats = 0
    while memory[lines]:
        line = memory[lines]
        lines += 1
        missing = line & ~held
        threats |= choose((line & blocked == 0) & (missing & move != 0) & (popcount(missing) == 2), missing, 0)
    return threats & ~move


@kernel(inline=True)
def fork_stoppers(memory: Words, lines: int, held: int, candidates: int) -> int:
    """Return the squares that prevent every double threat by a move in `candidates`, or -1 if there is no such move."""
    stoppers = -1
    while candidates:
        move = candidates & -candidates
        candidates ^= move
        threats = threats_after(memory, lines, held, 0, move)
        if popcount(threats) > 1:  # Two lines that miss the same two squares make only one threat.
            stoppers &= move | threats if popcount(threats) == 2 else move
    return stoppers


@kernel(boolean(WORDS, int64, int64, int64, int64, int64))
def forces_win(memory: Words, frame: int, own: int, other: int, last: int, moves: int) -> bool:
    """Return whether the mover, who can't win at once, wins within so many moves by threats that force every reply.

    Each move must share a line with the one before, `last`. That overlooks some wins, which the full search finds.
    At the start `last` is -1, and the opponent can't be one square short of a line either.
    """
    memory[NODES] += 1
    forcing = twice = following = must_block = 0
    at = frame + OWN_LINES
    while memory[at]:
        line = memory[at]
        at += 1
        missing = line & ~own
        pair = choose((line & other == 0) & (popcount(missing) == 2), missing, 0)
        twice |= forcing & pair
        forcing |= pair
        following |= choose(line & last != 0, pair, 0)
    candidates = twice | following if moves > 2 else twice
    if not candidates:
        return False
    at = frame + OTHER_LINES
    while last != -1 and memory[at]:
        line = memory[at]
        at += 1
        missing = line & ~other
        must_block |= choose((line & own == 0) & (popcount(missing) == 1), missing, 0)
    if must_block:
        candidates = must_block & forcing if popcount(must_block) == 1 else 0
    while candidates:
        move = twice & candidates or candidates
        move &= -move
        candidates ^= move
        threats = threats_after(memory, frame + OWN_LINES, own, other, move)
        if popcount(threats) > 1:
            return True
        if moves > 2 and forces_win(memory, frame, own | move, other | threats, move, moves - 1):
            return True
    return False
