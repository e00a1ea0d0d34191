"""Make a certificate: a strategy for each player, which together prove a margin. docs/checking.md has the format."""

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
_ALTERNATIVE = "use `mijnlieff prove`, and then audit its run with `mijnlieff verify`"
# The search for the margin gives up at this many nodes for each position that a strategy may have. The standard game
# takes 1.5 nodes for each position of its certificate.
_NODES_PER_POSITION = 5


class Certificate(NamedTuple):
    margin: int
    positions: int
    data: bytes  # This is the compressed file.


def certify(position: State) -> Certificate:
    """Return a certificate of the position's margin. Raise `TooLarge` if a strategy looks too large to check."""
    if not position.rules.is_certifiable:
        raise InputError(f"game: certificates are for Mijnlieff only. For this game, {_ALTERNATIVE}")
    try:
        return with_status(lambda say: _certify(position, say))
    except TooLarge:
        raise TooLarge(
            f"a strategy is likely to pass the limit of {MAX_POSITIONS:,} positions. "
            f"Certify a later position, or {_ALTERNATIVE}"
        ) from None


def is_certificate(path: Path) -> bool:
    """Return whether a file begins as a compressed certificate does. This doesn't check its proof."""
    try:
        with lzma.open(path) as file:
            return _KIND.encode() in file.read(100)
    except (lzma.LZMAError, EOFError):
        return False


def _certify(position: State, say: Say) -> Certificate:
    rules = position.rules
    searcher = rules.searcher()
    say("finding the margin")
    margin = searcher.narrow(position, budget=MAX_POSITIONS * _NODES_PER_POSITION).margin
    if margin is None:
        raise TooLarge
    short_form = {
        rules.move(kind, square): tile.letter + name
        for kind, tile in rules.tiles.items()
        for square, name in enumerate(rules.board.names)
    }
    text = _header(position, margin) + "\n"
    positions = 0
    for player in PLAYERS:
        say(f"{rules.in_words(margin)}; writing the {player} player's strategy")
        strategy = searcher.strategy(position, player, sign_of(player) * margin, MAX_POSITIONS)
        text += " ".join(short_form[move] for move in strategy.moves) + "\n"
        positions += strategy.positions
    return Certificate(margin, positions, lzma.compress(text.encode()))


def _header(position: State, margin: int) -> str:
    rules = position.rules
    settings = {name: rules.settings()[name] for name in ("layout", "gaps", "opening")}
    hands = ["".join(rules.tiles[kind].letter * count for kind, count in hand.items()) for hand in rules.start().hands]
    claim = {"rules": {**settings, "hands": hands}, "position": position.diagram, "margin": margin}
    return json.dumps({"kind": _KIND, "format": FORMAT, "version": __version__, **claim})
