"""The four tiles, and hands of them as text."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from mijnlieff.base.errors import InputError, expect, limit_length, suggest
from mijnlieff.core.masks import MAX_OF_A_KIND, held


class Look(NamedTuple):
    """The fields of a `Tile` that don't depend on its reach. The icon is for a tile with its usual reach."""

    label: str
    letter: str
    icon: str


# A tile's number is its place here.
LOOKS = {
    "pusher": Look("push", "P", "M12 9V2M12 15v7M9 12H2M15 12h7M9 5l3-3 3 3M9 19l3 3 3-3M5 9l-3 3 3 3M19 9l3 3-3 3"),
    "straight": Look("strt", "S", "M12 2v20M2 12h20"),
    "diagonal": Look("diag", "D", "M4 4l16 16M20 4L4 20"),
    "puller": Look("pull", "L", "M12 4a8 8 0 1 0 0 16a8 8 0 1 0 0-16"),
}
TILES = tuple(LOOKS)

_OTHER_NAMES = (("push", "far"), ("ortho", "orthogonal", "+"), ("diag", "x"), ("pull", "near"))
TILE_NUMBERS = {name: tile for tile, others in enumerate(_OTHER_NAMES) for name in (TILES[tile], *others)}

Hand = str | Mapping[str, int]
Hands = Hand | tuple[Hand, Hand] | list[Hand]

_MAX_CHARACTERS = 1000
_FILLING = ("pusher", "puller", "straight", "diagonal")  # A larger hand gains tiles in this order.


@cache
def kinds_in(hand: int) -> tuple[int, ...]:
    """Return the kinds of tile that the hand holds, as indexes into `TILES`."""
    return tuple(tile for tile in range(len(TILES)) if held(hand, tile))


def hands_text(hands: tuple[int, int]) -> str:
    return "/".join(map(hand_text, dict.fromkeys(hands)))


def parse_hands(hands: Hands) -> tuple[int, int]:
    """Read one hand for both players, or a hand for each: as a pair, or as text with a slash between them."""
    if isinstance(hands, str):
        hands = list(hands.split("/"))
    each = hands if isinstance(hands, tuple | list) else [hands]
    if len(each) not in (1, 2):
        raise InputError(f"hand: that is {len(each)} hands; give one for both players, or FIRST/SECOND")
    return parse_hand(each[0]), parse_hand(each[-1])


def hand_to_fill(squares: int) -> int:
    """Return the largest hand that both players could play out on so many squares, with its kinds evenly mixed."""
    size = min(squares // 2, MAX_OF_A_KIND * len(TILES))
    return sum(1 << 2 * TILES.index(_FILLING[number % len(TILES)]) for number in range(size))


def hand_text(hand: int) -> str:
    return ",".join(f"{name}={held(hand, tile)}" for tile, name in enumerate(TILES))


def parse_hand(hand: Hand) -> int:
    """Read text such as "pusher=2,straight=2", or counts by name. A kind that is left out counts as none."""
    expect("hand", hand, str | Mapping, 'text, or counts such as {"pusher": 2}')
    text = hand if isinstance(hand, str) else ",".join(f"{name}={count}" for name, count in hand.items())
    limit_length("hand", text, _MAX_CHARACTERS)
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
        raise InputError("hand: a hand holds no tiles; give each player at least one, such as a pusher")
    return sum(count << 2 * tile for tile, count in counts.items())
