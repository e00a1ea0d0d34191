"""The four tiles, and hands of them.

A hand is one byte, with two bits for the count of each kind:

    bit   7 6      5 4        3 2        1 0
          puller   diagonal   straight   pusher
"""

import re

from mijnlieff.core.errors import InputError, suggest

TILES = ("pusher", "straight", "diagonal", "puller")
MAX_OF_A_KIND = 3

_OTHER_NAMES = (("push", "far"), ("ortho", "orthogonal", "+"), ("diag", "x"), ("pull", "near"))
TILE_NUMBERS = {name: tile for tile, others in enumerate(_OTHER_NAMES) for name in (TILES[tile], *others)}


def held(hand: int, tile: int) -> int:
    return hand >> 2 * tile & MAX_OF_A_KIND


def hand_size(hand: int) -> int:
    return sum(held(hand, tile) for tile in range(len(TILES)))


def hand_text(hand: int) -> str:
    return ",".join(f"{name}={held(hand, tile)}" for tile, name in enumerate(TILES))


def parse_hand(text: str) -> int:
    """Reads `pusher=2,straight=2,...`. A kind that is left out counts as none."""
    counts: dict[int, int] = {}
    for entry in re.findall(r"[^\s,;]+", re.sub(r"\s*[=:]\s*", "=", text.lower())):
        name, _, count = entry.partition("=")
        if name not in TILE_NUMBERS:
            raise InputError(f"hand: {name!r} is not a tile; {suggest(name, TILES)}")
        tile = TILE_NUMBERS[name]
        if count not in map(str, range(MAX_OF_A_KIND + 1)):
            raise InputError(f"hand: {entry!r} needs a count from 0 to {MAX_OF_A_KIND}, as in {TILES[tile]}=2")
        if tile in counts:
            raise InputError(f"hand: {TILES[tile]} is given twice")
        counts[tile] = int(count)
    if not any(counts.values()):
        raise InputError("hand: it holds no tiles; write it as pusher=2,straight=2,diagonal=2,puller=2")
    return sum(count << 2 * tile for tile, count in counts.items())
