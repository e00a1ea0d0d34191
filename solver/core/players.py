"""The two players, and whose side a margin is on."""

from typing import Literal

Player = Literal["first", "second"]
Winner = Literal["first", "second", "draw"]
PLAYERS: tuple[Player, Player] = ("first", "second")
SHORT_NAMES: dict[str | None, str] = {"first": "1st", "second": "2nd"}


def winner_of(margin: int) -> Winner:
    return "first" if margin > 0 else "second" if margin < 0 else "draw"


def sign_of(player: Player | None) -> int:
    """Return the factor that turns the first player's margin into this player's."""
    return -1 if player == "second" else 1
