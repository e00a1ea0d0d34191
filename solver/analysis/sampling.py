"""Draws positions from random play."""

from collections.abc import Hashable
from random import Random

from mijnlieff.core.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.core.status import Say, with_status
from mijnlieff.core.stopping import raise_if_stopped

_LEAST_PATIENCE, _PATIENCE_A_POSITION = 20_000, 10  # draws in a row that give nothing new


def usual_plies(rules: Game) -> tuple[int, int]:
    """The middle game: 6 to 12 tiles down on 4×4."""
    return 3 * len(rules.board) // 8, 3 * len(rules.board) // 4


def random_positions(rules: Game, count: int, plies: tuple[int, int], seed: int) -> list[str]:
    """The moves of so many positions that are not over, and differ even when turned or mirrored."""
    chance, start, (least, most) = Random(seed), rules.start(), plies
    found: dict[Hashable, str] = {}

    def draw(say: Say) -> None:
        misses = 0
        while len(found) < count:
            position, before = start, len(found)
            for _ in range(chance.randint(least, most)):
                if (position := position.play(chance.choice(position.legal_moves()))).is_over:
                    break
            else:
                found.setdefault(position.key, position.text)
            misses = 0 if len(found) > before else misses + 1
            if misses > _LEAST_PATIENCE + _PATIENCE_A_POSITION * before:
                kind = f"distinct positions with {least} to {most} tiles down"
                raise InputError(f"random: play found only {before:,} {kind}; ask for fewer, or for other plies")
            if len(found) > before and len(found) % 1000 == 0:
                raise_if_stopped()
                say(f"{len(found):,} of {count:,} positions are drawn")

    with_status(draw)
    return list(found.values())
