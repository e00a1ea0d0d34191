"""Draws positions from random play."""

import contextlib
from collections.abc import Iterator
from random import Random

from mijnlieff.base.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.display.status import StatusLine

_LEAST_PATIENCE, _PATIENCE_A_POSITION = 20_000, 10  # draws in a row that give nothing new


def usual_plies(rules: Game) -> tuple[int, int]:
    """The middle game: 6 to 12 tiles down on 4×4."""
    return 3 * len(rules.board) // 8, 3 * len(rules.board) // 4


def random_positions(rules: Game, count: int, plies: tuple[int, int], seed: int) -> Iterator[str]:
    """The moves of so many positions that are not over, and differ even when turned or mirrored."""
    chance, start, (least, most) = Random(seed), rules.start(), plies
    seen, misses = set[str](), 0  # keys as text, which takes a third of the room
    with contextlib.closing(StatusLine(has_bar=False)) as line:
        while len(seen) < count:
            position, left = start, chance.randint(least, most)
            while left and not position.is_over:
                position, left = position.play(chance.choice(position.legal_moves())), left - 1
            if not position.is_over and (key := repr(position.key)) not in seen:
                seen.add(key)
                misses = 0
                yield position.text
                if len(seen) % 10_000 == 0:
                    line.show(f"{len(seen):,} of {count:,} positions are drawn")
            elif (misses := misses + 1) > _LEAST_PATIENCE + _PATIENCE_A_POSITION * len(seen):
                kind = f"distinct positions with {least} to {most} tiles down"
                raise InputError(f"random: play found only {len(seen):,} {kind}; ask for fewer, or for other plies")
