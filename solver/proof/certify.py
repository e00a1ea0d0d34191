"""Makes a certificate: both players' strategies, which together pin a margin. docs/checking.md gives the format."""

import json
import lzma
from pathlib import Path
from typing import NamedTuple

from mijnlieff.base.errors import InputError, TooLarge
from mijnlieff.core.players import PLAYERS, sign_of
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.version import __version__

from .check import MAX_POSITIONS

FORMAT = 1
_KIND = "mijnlieff certificate"
_NODES_A_POSITION = 5  # a search this many times the limit is given up: the standard game's takes 1.5


class Certificate(NamedTuple):
    margin: int
    positions: int
    data: bytes


def certify(position: State, most_positions: int = MAX_POSITIONS) -> Certificate:
    if not position.rules.is_certifiable:
        raise InputError("game: certificates are for Mijnlieff; `prove` this one, and then `verify` its run")
    try:
        return with_status(lambda say: _certify(position, most_positions, say))
    except TooLarge:
        raise TooLarge(
            f"a strategy would have more than the limit of {most_positions:,} positions. "
            "Certify a later position, or `prove` this one and then `verify` its run"
        ) from None


def is_certificate(path: Path) -> bool:
    """By its first words."""
    try:
        with lzma.open(path) as file:
            return _KIND.encode() in file.read(100)
    except (lzma.LZMAError, EOFError):
        return False


def _certify(position: State, most_positions: int, say: Say) -> Certificate:
    rules, searcher = position.rules, position.rules.searcher()
    say("finding the margin")
    if (margin := searcher.narrow(position, budget=most_positions * _NODES_A_POSITION).margin) is None:
        raise TooLarge
    squares = list(enumerate(rules.board.names))
    spelt = {rules.move(kind, at): tile.letter + name for kind, tile in rules.tiles.items() for at, name in squares}
    lines, positions = [_header(position, margin)], 0
    for player in PLAYERS:
        say(f"{rules.in_words(margin)}; writing the {player} player's strategy")
        strategy = searcher.strategy(position, player, sign_of(player) * margin, most_positions)
        lines.append(" ".join(spelt[move] for move in strategy.moves))
        positions += strategy.positions
    return Certificate(margin, positions, lzma.compress("\n".join([*lines, ""]).encode()))


def _header(position: State, margin: int) -> str:
    settings, tiles = position.rules.settings(), position.rules.tiles
    rules = {name: settings[name] for name in ("layout", "gaps", "opening")}
    hands = [
        "".join(tiles[name].letter * count for name, count in hand.items()) for hand in position.rules.start().hands
    ]
    claim = {"rules": {**rules, "hands": hands}, "position": position.diagram, "margin": margin}
    return json.dumps({"kind": _KIND, "format": FORMAT, "version": __version__, **claim})
