"""The full search. It answers one question: can the attacker force a line within so many moves of their own?

Anything else, a draw or a line of the defender's, is a success for the defender. Every cut-off rests on one fact: an
extra square never harms a player.
"""

from numba import boolean, int64

from mijnlieff.jit.bits import is_set, pointer, popcount, prefetch
from mijnlieff.jit.kernel import kernel

from . import MAX_SQUARES
from .blockade import is_blockaded
from .memory import ALL_LINES, FRAME, GAMES, NODE_LIMIT, NODES, OTHER_LINES, OWN_LINES, PRIORITY, STOP, WORDS, Words
from .ordering import best_move, undominated
from .table import SYMMETRY_PLIES, bucket_of, least_image, look_up, store
from .threats import forces_win, fork_stoppers, keep_live

NEVER = MAX_SQUARES  # This is more moves than any player has.

# A table entry packs two bounds: the attacker wins if given `wins_in` moves, and doesn't if given `fails_in`.
_BOUND_BITS = 8


@kernel(boolean(WORDS, WORDS, int64, int64, int64, boolean, int64))
def _succeeds(memory: Words, table: Words, parent: int, own: int, other: int, attacking: bool, left: int) -> bool:
    """Return whether the mover gets their way: as attacker, a line within `left` moves; as defender, preventing it.

    `parent` is the offset in `memory` of the previous ply's frame. The answer is meaningless after a stop.
    """
    memory[NODES] += 1
    frame = parent + FRAME
    own_lines = frame + OWN_LINES
    other_lines = frame + OTHER_LINES
    own_squares, wins, forcing, own_forks = keep_live(memory, parent + OTHER_LINES, own_lines, own, other, left)
    if wins:
        memory[GAMES] += 1
        return True
    other_squares, must_block, _, other_forks = keep_live(
        memory, parent + OWN_LINES, other_lines, other, own, left - attacking
    )
    if not (own_squares if attacking else other_squares):
        return not attacking
    if popcount(must_block) > 1:
        return False
    if must_block:
        return not _succeeds(memory, table, frame, other, own | must_block, not attacking, left - attacking)
    if fork_stoppers(memory, own_lines, own, own_forks) != -1:  # The player has a fork.
        return True

    # A square on no live line is dead: nobody plays there, and leaving it out of the key merges many positions.
    empty = (own_squares | other_squares) & ~(own | other)
    left = min(left, (popcount(empty) + attacking) // 2)
    own_key, other_key = own_squares | empty, other_squares | empty
    if popcount(own | other) <= SYMMETRY_PLIES:
        own_key, other_key = least_image(memory, own_key, other_key)
    bucket, key = bucket_of(memory, own_key, other_key, int64(attacking))
    prefetch(table, bucket)
    if is_blockaded(memory, own_lines if attacking else other_lines, own if attacking else other, attacking):
        return not attacking
    bounds = look_up(table, bucket, key, NEVER << _BOUND_BITS)
    wins_in = bounds >> _BOUND_BITS
    fails_in = bounds & ((1 << _BOUND_BITS) - 1)
    if left >= wins_in or left <= fails_in:
        return attacking == (left >= wins_in)

    success = forcing != 0 and forces_win(memory, frame, own, other, int64(-1), left)
    if not success:
        # A player who faces a fork must prevent it or make a threat.
        moves = empty & (forcing | fork_stoppers(memory, other_lines, other, other_forks))
        moves = undominated(memory, frame, own, other, attacking, moves)
        while moves and not success:
            move = best_move(memory, moves, frame + PRIORITY)
            moves ^= move
            success = not _succeeds(memory, table, frame, other, own | move, not attacking, left - attacking)
            if memory[NODES] > memory[NODE_LIMIT] or is_set(memory[STOP]):
                return False
    store(table, bucket, key, left << _BOUND_BITS | fails_in if success == attacking else wins_in << _BOUND_BITS | left)
    return success


@kernel(boolean(int64[::1], int64[::1], int64, int64, boolean, int64))
def attacker_wins(memory: Words, table: Words, own: int, other: int, attacking: bool, moves: int) -> bool:
    """Return whether the attacker can force a line within so many moves. Neither player may have a line yet.

    `own` holds the squares of the player to move, who is the attacker if `attacking`.
    """
    return attacking == _succeeds(pointer(memory), pointer(table), int64(ALL_LINES), own, other, attacking, moves)
