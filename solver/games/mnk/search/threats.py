"""Threats. A *threat* is a need of one square, a *forcing* move makes one, and a *fork* makes two at once."""

from numba import boolean, int64

from mijnlieff.jit.bits import choose, popcount
from mijnlieff.jit.kernel import kernel

from .memory import NODES, OTHER_LINES, OWN_LINES, WORDS, Words


@kernel(inline=True)
def keep_live(
    memory: Words, source: int, target: int, held: int, blocked: int, moves: int
) -> tuple[int, int, int, int]:
    """Copies the *live* lines: those that a player can still complete, in so many moves.

    Returns their squares, the player's threats, the forcing moves, and the moves that force on more than one line.
    """
    squares = threats = forcing = twice = 0
    while memory[source]:
        line = memory[source]
        source += 1
        need = line & ~held
        size = popcount(need)
        live = (line & blocked == 0) & (size <= moves)
        memory[target] = line
        target += live
        squares |= choose(live, line, 0)
        threats |= choose(live & (size == 1), need, 0)
        pair = choose(live & (size == 2), need, 0)
        twice |= forcing & pair
        forcing |= pair
    memory[target] = 0
    return squares, threats, forcing, twice


@kernel(inline=True)
def threats_after(memory: Words, lines: int, held: int, blocked: int, move: int) -> int:
    """The threats that a move makes."""
    threats = 0
    while memory[lines]:
        line = memory[lines]
        lines += 1
        need = line & ~held
        threats |= choose((line & blocked == 0) & (need & move != 0) & (popcount(need) == 2), need, 0)
    return threats & ~move


@kernel(inline=True)
def fork_stoppers(memory: Words, lines: int, held: int, candidates: int) -> int:
    """The squares that spoil all of a player's forks; -1, which is every square, if there is no fork."""
    stoppers = -1
    while candidates:
        move = candidates & -candidates
        candidates ^= move
        threats = threats_after(memory, lines, held, 0, move)
        if popcount(threats) > 1:  # two lines may need the same two squares
            stoppers &= move | threats if popcount(threats) == 2 else move
    return stoppers


@kernel(boolean(WORDS, int64, int64, int64, int64, int64))
def forces_win(memory: Words, frame: int, own: int, other: int, last: int, moves: int) -> bool:
    """Whether the player to move, who has no threat, wins in so many moves by forcing every reply.

    Each move must share a line with the one before, `last`. That misses some wins, which the full search finds.
    At the start `last` is -1, and the opponent has no threat either.
    """
    memory[NODES] += 1
    forcing = twice = following = must_block = 0
    at = frame + OWN_LINES
    while memory[at]:
        line = memory[at]
        at += 1
        need = line & ~own
        pair = choose((line & other == 0) & (popcount(need) == 2), need, 0)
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
        need = line & ~other
        must_block |= choose((line & own == 0) & (popcount(need) == 1), need, 0)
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
