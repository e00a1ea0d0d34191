"""Make a certificate: a strategy for each player of Mijnlieff, or a defence that draws an m,n,k game."""

import json
import lzma
from pathlib import Path
from typing import NamedTuple

from mijnlieff.base.errors import InputError, TooLarge
from mijnlieff.core.players import PLAYERS, sign_of
from mijnlieff.core.searcher import NoDefence
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.version import __version__

from . import check_mnk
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
    if sizes := position.rules.mnk:
        return with_status(lambda say: _certify_draw(position, sizes, say))
    if not position.rules.is_certifiable:
        raise InputError(f"game: certificates are for Mijnlieff and m,n,k games only. For this game, {_ALTERNATIVE}")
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
            start = file.read(100)
        return _KIND.encode() in start or check_mnk.KIND.encode() in start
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


def _certify_draw(position: State, sizes: tuple[int, int, int], say: Say) -> Certificate:
    if position.ply:
        raise InputError(f"an m,n,k certificate is of the empty board. For another position, {_ALTERNATIVE}")
    claim = {"rules": dict(zip(("columns", "rows", "k"), sizes, strict=True)), "margin": 0}
    header = json.dumps({"kind": check_mnk.KIND, "format": FORMAT, "version": __version__, **claim}) + "\n"
    compressor = lzma.LZMACompressor(preset=1)  # The default would take longer than the search.
    data = [compressor.compress(header.encode())]
    searcher = position.rules.searcher()
    say("writing the defence")
    try:
        for piece, positions in searcher.defence(position):
            if positions > check_mnk.MAX_POSITIONS:
                raise TooLarge(f"the defence passes the limit of {check_mnk.MAX_POSITIONS:,} positions; {_ALTERNATIVE}")
            say(f"writing the defence, which has {positions:,} positions so far")
            data.append(compressor.compress(piece))
    except NoDefence:
        raise InputError(
            "game: an m,n,k certificate shows a draw by blocking alone, and the search found no way to block every "
            f"line on this board. For this game, {_ALTERNATIVE}"
        ) from None
    return Certificate(0, positions, b"".join([*data, compressor.flush()]))


def _header(position: State, margin: int) -> str:
    rules = position.rules
    settings = {name: value for name, value in rules.settings().items() if name not in ("game", "hand")}
    hands = ["".join(rules.tiles[kind].letter * count for kind, count in hand.items()) for hand in rules.start().hands]
    claim = {"rules": {**settings, "hands": hands}, "position": position.diagram, "margin": margin}
    return json.dumps({"kind": _KIND, "format": FORMAT, "version": __version__, **claim})
