"""Puts openings in order."""

import math
from collections.abc import Callable

from mijnlieff.core.players import Player, sign_of

from .survey import Opening

ORDERS = ("margin", "losing", "nodes", "games", "seconds", "moves")


def sort_key(order: str, player: Player) -> Callable[[Opening], tuple[object, ...]]:
    """The largest comes first; by margin, the best for `player`, and then the one with the most losing replies."""

    def key(opening: Opening) -> tuple[object, ...]:
        side = sign_of(player)
        result = 3 if opening.winner is None else 0 if opening.winner == player else 1 + (opening.winner != "draw")
        value: tuple[object, ...] = result, opening.margin is None, -side * (opening.margin or 0)
        if bounds := opening.value.bounds:  # by what the player is sure of, and then by what they may hope for
            value = tuple(
                math.inf * sign if edge is None else -side * edge
                for edge, sign in zip(bounds[::side], (1, -1), strict=True)
            )
        # After a pass the replies are the player's own, and their losing is no merit.
        losing = opening.replies.lose if opening.replies and opening.position.to_move != player else 0
        if order == "margin":
            return *value, -losing
        if order == "losing":
            return -losing, *value
        return (opening.moves,) if order == "moves" else (-getattr(opening.work, order),)

    return key


def chooser(depth: int, first: Player | None) -> Player:
    """Whose move ends an opening of this depth, passes aside, when `first` moves first."""
    return "second" if (first == "second") != (depth > 0 and depth % 2 == 0) else "first"
