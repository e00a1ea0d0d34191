"""What is proved of a margin, in words. The terminal, the report and the analysis board all take theirs from here.

Bounds name a winner only if they prove one. Otherwise they say what is ruled out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mijnlieff.base.wording import counted

from .bounds import Bounds
from .players import PLAYERS, SHORT_NAMES, Player, sign_of

if TYPE_CHECKING:
    from .game import Game

UNKNOWN = "not known"


def verdict(rules: Game, bounds: Bounds) -> str:
    if (margin := bounds.within(rules.margins).margin) is not None:
        return rules.in_words(margin)
    leads = _leads(rules, bounds)
    for player, (least, most) in leads.items():
        if least is not None and least > 0:
            size = f"at least {counted(least, 'line')}" if most is None else f"{least} to {most} lines"
            return f"the {player} player wins by {size}"
    for player, (least, most) in leads.items():
        if least == 0:
            limit = "" if most is None else f", and can't win by more than {counted(most, 'line')}"
            return f"the {player} player can't lose{limit}"
    limits = [(player, counted(most, "line")) for player, (_, most) in leads.items() if most is not None]
    return ", and ".join(f"the {player} player can't win by more than {most}" for player, most in limits) or UNKNOWN


def verdict_so_far(rules: Game, bounds: Bounds) -> str:
    """For a line of progress, where no heading says what isn't known."""
    return verdict(rules, bounds).replace(UNKNOWN, "no bound is proved yet")


def short_verdict(rules: Game, bounds: Bounds) -> tuple[str, ...] | None:
    """Bounds that haven't met, in lines that fit on a square. Where there is room for only one, it gives one."""
    leads = {SHORT_NAMES[player]: lead for player, lead in _leads(rules, bounds).items()}
    for name, (least, most) in leads.items():
        if least is not None and least > 0:
            return f"{name} by", f"≥{least}" if most is None else f"{least}–{most}"
    unbeaten = [(name, "can't", "lose") for name, (least, _) in leads.items() if least == 0]
    limited = [(name, "can't", f"win {most + 1}+") for name, (_, most) in leads.items() if most is not None]
    return next(iter(unbeaten + limited), None)


def _leads(rules: Game, bounds: Bounds) -> dict[Player, tuple[int | None, int | None]]:
    """The least and the most that each player ends ahead, leaving out what the rules say already."""
    edges = [
        None if edge == given else edge for edge, given in zip(bounds.within(rules.margins), rules.margins, strict=True)
    ]
    leads = {}
    for player in PLAYERS:
        least, most = (None if edge is None else sign_of(player) * edge for edge in edges[:: sign_of(player)])
        leads[player] = least, most
    return leads
