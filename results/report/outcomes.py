"""Boards and results as the data that `board.js` draws, for the report and the analysis board."""

from typing import Any

from mijnlieff.base.wording import counted
from mijnlieff.core.game import Game
from mijnlieff.core.players import sign_of
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import short_verdict

from ..compare.survey import Value
from ..compare.verdicts import value_in_words


def cells_of(game: Game) -> list[tuple[int, int, str]]:
    """Return the column, row and name of each square."""
    return [(x, y, name) for (x, y), name in zip(game.board.cells, game.board.names, strict=True)]


def looks_of(game: Game) -> dict[str, dict[str, str]]:
    """Return each kind of tile's letter and icon, and the sentence on where it makes the opponent play."""
    return {name: tile._asdict() for name, tile in game.tiles.items()}


def placed_in(position: State) -> dict[int, tuple[str, str | None]]:
    """Return the player and the tile on each occupied square."""
    tiles = {tile.letter: name for name, tile in position.rules.tiles.items()}
    return {
        square: ("first" if position.owners[0] >> square & 1 else "second", tiles.get(letter.upper()))
        for square, letter in enumerate(position.picture.letters)
        if letter != "."
    }


def outcome_of(game: Game, value: Value, moves_to_end: int | None = None) -> dict[str, Any]:
    """Return the data that the page needs to show a result on a square. `order` rises as the first player gains."""
    margin, winner, bounds = value
    if bounds and margin is None:
        margin = bounds.within(game.margins).margin
    by = abs(margin) if margin and game.margins.at_most != 1 else None  # A tic-tac-toe win has no size.
    length = f", in {counted(moves_to_end, 'move')}" if margin and moves_to_end else ""
    return {
        "winner": winner,
        "by": by,
        "order": None if winner is None else 0 if winner == "draw" else sign_of(winner) * (by or 1),
        "exact": margin is not None,
        "limit": short_verdict(game, bounds) if bounds and margin is None else None,
        "length": moves_to_end if margin else None,
        "words": value_in_words(game, *value) + length,
    }
