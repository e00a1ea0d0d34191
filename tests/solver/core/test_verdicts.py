"""Each wording of bounds is read back as the margins that it allows."""

import re
from itertools import product

import pytest

from mijnlieff import MnkRules, Rules
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.verdicts import short_verdict, verdict

FAR = 9
# For a player who ends `lead` ahead.
MEANINGS = {
    r"wins": lambda lead: lead > 0,
    r"wins by (\d) lines?": lambda lead, by: lead == by,
    r"wins by at least (\d) lines?|by ≥(\d)": lambda lead, by: lead >= by > 0,
    r"wins by (\d) to (\d) lines|by (\d)–(\d)": lambda lead, least, most: 0 < least <= lead <= most,
    r"can't lose": lambda lead: lead >= 0,
    r"can't win by more than (\d) lines?": lambda lead, most: lead <= most,
    r"can't win (\d)\+": lambda lead, least: lead < least,
}


def allows(words, margin):
    if words in ("a draw", "not known"):
        return margin == 0 or words == "not known"
    truths, lead = [], None
    for clause in words.split(", and "):
        who, said = re.fullmatch(r"(the first player |the second player |1st |2nd |)(.*)", clause).groups()
        lead = lead if not who else margin if "first" in who or "1st" in who else -margin
        ((found, meaning),) = [
            (found, each) for pattern, each in MEANINGS.items() if (found := re.fullmatch(pattern, said))
        ]
        truths.append(meaning(lead, *map(int, filter(None, found.groups()))))
    return all(truths)


@pytest.mark.parametrize(("rules", "most"), [(Rules(), FAR), (MnkRules(), 1)], ids=["mijnlieff", "mnk"])
def test_every_pair_of_bounds_against_every_margin(rules, most):
    margins, edges = range(-most, most + 1), [None, *range(-min(most, 4), min(most, 4) + 1)]
    for low, high in product(edges, edges):
        allowed = [each for each in margins if (low is None or low <= each) and (high is None or each <= high)]
        if not allowed:
            continue
        words = verdict(rules, Bounds(low, high))
        assert [each for each in margins if allows(words, each)] == allowed, words
        has_winner = min(allowed) > 0 or max(allowed) < 0
        assert (" wins" in words) == has_winner, words
        if 1 < len(allowed) < len(margins):
            short = " ".join(short_verdict(rules, Bounds(low, high)))
            assert all(allows(short, each) for each in allowed) and (" by " in short) == has_winner, short
            assert most > 1 or not re.search(r"\d lines?|\d\+|≥", words + short)
