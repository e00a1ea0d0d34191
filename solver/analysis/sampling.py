"""Samples positions from random play."""

import contextlib
from collections.abc import Iterator
from random import Random

from mijnlieff.base.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.display.status import StatusLine

# Sampling gives up after this many draws in a row without a new position, plus a few for each that it has found.
_MOST_MISSES = 20_000
_MISSES_PER_POSITION = 10


def usual_plies(rules: Game) -> tuple[int, int]:
    """Return the fewest and the most tiles on the board in the middle game: 6 and 12 on 4×4."""
    return 3 * len(rules.board) // 8, 3 * len(rules.board) // 4


def random_positions(rules: Game, count: int, plies: tuple[int, int], seed: int) -> Iterator[str]:
    """Yield the moves of `count` unfinished positions that differ even when rotated or mirrored."""
    chance = Random(seed)
    start = rules.start()
    least, most = plies
    seen: set[str] = set()  # As text, a key takes a third of the memory.
    misses = 0
    with contextlib.closing(StatusLine(has_bar=False)) as line:
        while len(seen) < count:
            position = start
            length = chance.randint(least, most)
            while len(position.moves) < length and not position.is_over:
                position = position.play(chance.choice(position.legal_moves()))
            if not position.is_over and (key := repr(position.key)) not in seen:
                seen.add(key)
                misses = 0
                yield position.text
                if len(seen) % 10_000 == 0:
                    line.show(f"{len(seen):,} of {count:,} positions are drawn")
            elif (misses := misses + 1) > _MOST_MISSES + _MISSES_PER_POSITION * len(seen):
                kind = f"distinct positions with {least} to {most} tiles down"
                raise InputError(f"random: play found only {len(seen):,} {kind}; ask for fewer, or for other plies")
