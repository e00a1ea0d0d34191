"""Writes out Breaker's proof as the positions of a certificate, in the format that docs/formal.md gives.

The search keeps only zones, so the writer walks the proof again and asks the search for each reply. It uses the
search's own rows of `scratch` and its own reductions, so that most answers are in the table already. A position is
written after those that it rests on. Nothing here is trusted: a fault can only make a checker refuse the proof.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from numba import boolean, int64, types

from mijnlieff.core.searcher import NoDefence
from mijnlieff.jit.bits import lowest, pointer, popcount, row_pointer, without_lowest
from mijnlieff.jit.kernel import kernel
from mijnlieff.jit.records import new_record

from .. import MAX_SQUARES
from ..memory import EVERYWHERE, SYMMETRIES, SYMMETRY_COUNT, WORDS, Words
from ..ordering import best_move
from ..table import BREAKER_ZONE, SYMMETRY_PLIES, bucket_of, look_up, store
from .lookahead import HOPELESS
from .pairing import find_pairing
from .reductions import keep_minimal, simplify, undominated
from .scratch import DEPTHS, SCRATCH
from .search import defend_at

_FAILED, _FULL = -1, -2  # A kernel returns one of these in place of a position's number.
PIECE_BYTES = 1 << 24
_DEFENCE_BYTES = 6 + MAX_SQUARES
_SHORTEST_POSITION, _LONGEST_POSITION = 20, 18 + MAX_SQUARES * (_DEFENCE_BYTES + 2)  # These count bytes too.
_FIELDS = np.dtype(
    [
        ("count", np.int64),  # So many positions have been written.
        ("length", np.int64),  # So many bytes of `piece` are filled.
        ("room", np.int64),  # The writer pauses once they are more than this.
        ("partners", np.int64, MAX_SQUARES),  # The lower square of each pair has both its squares here.
        ("used", np.int64, (DEPTHS, MAX_SQUARES)),  # These are the squares that each defence at a depth uses.
        ("defences", np.uint8, (DEPTHS * MAX_SQUARES, _DEFENCE_BYTES)),
        ("piece", np.uint8, PIECE_BYTES + _LONGEST_POSITION),
    ]
)
_DRAFT = numba.from_dtype(_FIELDS)


@kernel(types.none(_DRAFT, int64, int64), inline=True)
def _put(draft: Any, value: int, size: int) -> None:
    """Append a number of `size` bytes, the lowest first."""
    for byte in range(size):
        pointer(draft.piece)[draft.length] = value >> 8 * byte & 255
        draft.length += 1


@kernel(inline=True)
def _begin(draft: Any, zones: Words, defences: int, usable: int, zone: int) -> int:
    """Append the fields that every position starts with, and return its number."""
    _put(draft, defences, 1)
    _put(draft, usable, 8)
    _put(draft, zone, 8)
    draft.count += 1
    zones[draft.count] = zone
    return int(draft.count)


@kernel(inline=True)
def _write_mirror(memory: Words, zones: Words, draft: Any, usable: int, earlier: int, images: int) -> int:
    """Write a position that the symmetry at `memory[images]` turns into an earlier one, and return its number."""
    size = popcount(memory[EVERYWHERE])
    zone = 0
    for square in range(size):
        zone |= (zones[earlier] >> memory[images + square] & 1) << square
    number = _begin(draft, zones, int64(0), usable, zone)
    _put(draft, earlier, 4)
    for square in range(size):
        pointer(draft.piece)[draft.length + memory[images + square]] = square
    draft.length += size
    return number


@kernel(inline=True)
def _find_mirror(memory: Words, written: Words, usable: int, empty: int) -> tuple[int, int]:
    """Return the number of a written mirror image of a position, or 0, and where its symmetry is in `memory`."""
    for symmetry in range(memory[SYMMETRY_COUNT]):
        images = SYMMETRIES + symmetry * MAX_SQUARES
        usable_image = empty_image = 0
        for square in range(popcount(memory[EVERYWHERE])):
            usable_image |= (usable >> square & 1) << memory[images + square]
            empty_image |= (empty >> square & 1) << memory[images + square]
        bucket, key = bucket_of(memory, usable_image, empty_image, BREAKER_ZONE)
        earlier = look_up(written, bucket, key, 0)
        if earlier:
            return earlier, images
    return 0, 0


@kernel(inline=True)
def _spell_defence(draft: Any, row: int, reply: int, paired: int) -> None:
    """Fill a row of `draft.defences`, all but the number of the position that the defence goes on to."""
    defence = row_pointer(draft.defences, row)
    defence[0] = lowest(reply)
    defence[1] = popcount(paired) // 2
    for index in range(defence[1]):
        pair = pointer(draft.partners)[lowest(paired)]
        paired ^= pair
        defence[6 + 2 * index] = lowest(pair)
        defence[7 + 2 * index] = lowest(without_lowest(pair))


@kernel(inline=True)
def _write_answers(
    scratch: Any, zones: Words, draft: Any, depth: int, usable: int, empty: int, moves: int, count: int
) -> int:
    """Write a position whose `count` defences answer all its undominated `moves`, and return its number."""
    used = row_pointer(draft.used, depth)
    kept = zone = 0
    unanswered = empty
    for index in range(count):  # A defence is left out if the others answer every move that it does.
        others = moves & unanswered
        for later in range(index + 1, count):
            others &= used[later]
        if others:
            kept |= 1 << index
            zone |= used[index]
            unanswered &= used[index]
    dominators = row_pointer(scratch.dominators, depth)
    rest = unanswered
    while rest:
        better = dominators[lowest(rest)] & moves
        better = dominators[lowest(rest)] = better & zone or better & -better
        zone |= better
        rest = without_lowest(rest)

    number = _begin(draft, zones, popcount(kept), usable, zone)
    while kept:
        defence = row_pointer(draft.defences, depth * MAX_SQUARES + lowest(kept))
        kept = without_lowest(kept)
        for at in range(6 + 2 * defence[1]):
            _put(draft, int64(defence[at]), 1)
    _put(draft, popcount(unanswered), 1)
    while unanswered:
        _put(draft, lowest(unanswered), 1)
        _put(draft, lowest(dominators[lowest(unanswered)]), 1)
        unanswered = without_lowest(unanswered)
    return number


@kernel(inline=True)
def _reply(scratch: Any, memory: Words, table: Words, depth: int, empty: int, blocked: int) -> int:
    """Search for a reply that holds against `scratch.lines[depth - 1]`. Return it as a set, or 0 if none is found."""
    zone, _ = defend_at(scratch, memory, table, depth, empty, blocked, boolean(False), int64(0), int64(HOPELESS))
    index = 0
    while zone and row_pointer(scratch.costs, depth)[index]:
        index += 1
    return int(row_pointer(scratch.replies, depth)[index]) if zone else 0


@kernel(int64(SCRATCH, WORDS, WORDS, WORDS, WORDS, _DRAFT, int64, int64, int64))
def _write(
    scratch: Any, memory: Words, table: Words, written: Words, zones: Words, draft: Any, depth: int, usable: int,
    empty: int,
) -> int:  # fmt: skip
    """Write the position whose lines are `scratch.lines[depth]`, with the attacker to move, and return its number.

    `written` is a transposition table of the numbers given so far, and `zones` has the zone of each.
    """
    moves = undominated(scratch, depth, empty)
    unanswered = moves
    count = 0
    deeper = depth + 2
    while unanswered:
        pointer(scratch.unanswered)[depth] = unanswered
        left = empty ^ best_move(row_pointer(scratch.priorities, depth), unanswered)
        reply = _reply(scratch, memory, table, depth + 1, left, int64(0))
        if not reply:
            return _FAILED
        _, squares, paired = simplify(scratch, deeper, left ^ reply, reply, pointer(draft.partners))
        left &= squares & ~paired
        pairing = find_pairing(scratch, deeper, left, ~unanswered) if squares else 0
        if pairing:
            for group in range(popcount(pairing) // 2):
                pointer(draft.partners)[lowest(pointer(scratch.pair)[group])] = pointer(scratch.pair)[group]
            paired |= pairing
            squares = 0
        row = depth * MAX_SQUARES + count
        _spell_defence(draft, row, reply, paired)

        bucket, key = bucket_of(memory, squares, left, BREAKER_ZONE)
        number = look_up(written, bucket, key, 0) if squares else 0
        if squares and not number:
            if draft.length > draft.room:
                return _FULL
            earlier, images = _find_mirror(memory, written, squares, left) if depth <= SYMMETRY_PLIES else (0, 0)
            if earlier:
                number = _write_mirror(memory, zones, draft, squares, earlier, images)
            else:
                number = _write(scratch, memory, table, written, zones, draft, deeper, squares, left)
            if number < 0:
                return number
            store(written, bucket, key, number)
        for byte in range(4):
            row_pointer(draft.defences, row)[2 + byte] = number >> 8 * byte & 255
        used = row_pointer(draft.used, depth)[count] = reply | paired | zones[number]
        unanswered &= used
        count += 1
    if draft.length > draft.room:
        return _FULL
    return _write_answers(scratch, zones, draft, depth, usable, empty, moves, count)


@kernel(int64(SCRATCH, _DRAFT, int64[::1], int64[::1], int64[::1], int64[::1], int64, int64, boolean))
def _write_start(
    scratch: Any, draft: Any, memory: Words, table: Words, written: Words, zones: Words, empty: int, blocked: int,
    attacking: bool,
) -> int:  # fmt: skip
    """Write the position that the proof is about or, if the defender is to move, the one after a reply that holds."""
    reply = 0 if attacking else _reply(scratch, pointer(memory), pointer(table), int64(1), empty, blocked)
    squares, _ = keep_minimal(scratch, 0, 1, empty & ~reply, blocked | reply)
    empty &= squares
    if not empty or not (attacking or reply):
        return _FAILED
    usable = memory[EVERYWHERE] & ~(blocked | reply)
    tables = pointer(table), pointer(written), pointer(zones)
    return int(_write(scratch, pointer(memory), *tables, draft, int64(1), usable, empty))


def write_proof(
    run: Callable[..., Any], scratch: Any, table: Words, empty: int, blocked: int, attacking: bool
) -> Iterator[tuple[bytes, int]]:
    """Yield the proof in pieces of about `PIECE_BYTES`, each with the number of positions so far, or raise `NoDefence`.

    `run` calls a kernel on the search's memory. After each piece the walk starts again, and skips what it has written.
    """
    draft = new_record(_FIELDS)
    draft["room"] = PIECE_BYTES
    written = np.zeros(len(table), np.int64)
    zones = np.zeros(1, np.int64)
    number = _FULL
    while number == _FULL:
        zones = np.pad(zones[: draft["count"] + 1], (0, PIECE_BYTES // _SHORTEST_POSITION + 1))
        draft["length"] = 0
        number = run(
            lambda *rest: _write_start(scratch, draft, *rest), table, written, zones, empty, blocked, attacking
        )
        if number == _FAILED:
            raise NoDefence
        yield draft["piece"][: draft["length"]].tobytes(), int(draft["count"])
