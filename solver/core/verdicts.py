"""Describes bounds on a margin in words, for the terminal, the report and the analysis board.

A description names a winner only if the bounds prove one. Otherwise it says what they rule out.
"""

from mijnlieff.base.wording import counted

from .bounds import Bounds
from .game import Game
from .players import SHORT_NAMES, Player

UNKNOWN = "not known"


def verdict(rules: Game, bounds: Bounds) -> str:
    """Describe what the bounds prove, as in "the first player wins by at least 2 lines"."""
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
    """Describe the bounds for a line of progress, where a bare "not known" would be unclear."""
    return verdict(rules, bounds).replace(UNKNOWN, "no bound is proved yet")


def short_verdict(rules: Game, bounds: Bounds) -> tuple[str, ...] | None:
    """Describe inexact bounds in a few short lines of text that fit on a square, such as ("1st by", "≥2")."""
    leads = {SHORT_NAMES[player]: lead for player, lead in _leads(rules, bounds).items()}
    for name, (least, most) in leads.items():
        if least is not None and least > 0:
            return f"{name} by", f"≥{least}" if most is None else f"{least}–{most}"
    unbeaten = [(name, "can't", "lose") for name, (least, _) in leads.items() if least == 0]
    limited = [(name, "can't", f"win {most + 1}+") for name, (_, most) in leads.items() if most is not None]
    return next(iter(unbeaten + limited), None)


def _leads(rules: Game, bounds: Bounds) -> dict[Player, tuple[int | None, int | None]]:
    """Return the least and the most that each player ends ahead. A bound that rules out no result becomes None."""
    sides = zip(bounds.within(rules.margins), rules.margins, strict=True)
    low, high = (None if proved == given else proved for proved, given in sides)
    return {"first": (low, high), "second": (None if high is None else -high, None if low is None else -low)}
