"""Sets two runs side by side."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import State

from ..store.run import Run
from .survey import Opening, Survey, Value, hosts_of, surveys_of


class Pair(NamedTuple):
    """The same moves in two runs. A run that doesn't cover them has None."""

    moves: str
    a: Opening | None
    b: Opening | None

    @property
    def differs(self) -> bool:
        """Whether no margin fits what both know."""
        return bool(self.a and self.b and _conflict(self.a.value, self.b.value))


def match_boards(a: Run, b: Run) -> list[tuple[Survey, Survey]]:
    """Pairs the games with the same rules, and then those that are left with the same board, where that is clear."""
    left, right = surveys_of(a), surveys_of(b)
    if len(left) == len(right) == 1:
        return [(left[0], right[0])]
    partners: dict[Survey, Survey] = {}
    likenesses: tuple[Callable[[Survey], Hashable], ...] = (
        lambda each: each.game,
        lambda each: (each.game.board, each.game.settings().get("hand")),
        lambda each: each.game.board,
    )
    for likeness in likenesses:
        groups: dict[Hashable, tuple[list[Survey], list[Survey]]] = {}
        taken = {*partners, *partners.values()}
        for side, surveys in enumerate((left, right)):
            for survey in surveys:
                if survey not in taken:
                    groups.setdefault(likeness(survey), ([], []))[side].append(survey)
        partners |= {ours[0]: theirs[0] for ours, theirs in groups.values() if len(ours) == len(theirs) == 1}
    return [(survey, partners[survey]) for survey in left if survey in partners]


def pair_up(a: Survey, b: Survey, openings: list[Opening]) -> list[Pair]:
    """Looks each opening's moves up in both runs. Twins on one board may be distinct on the other."""
    pairs: dict[Hashable, Pair] = {}
    for opening in openings:
        here, there = _find(a, opening.moves), _find(b, opening.moves)
        pairs.setdefault((here and here.moves, there and there.moves), Pair(opening.moves, here, there))
    return list(pairs.values())


def cross_check(a: Survey, b: Survey) -> tuple[int, list[Pair]]:
    """Under the same rules: how many positions both runs know, at any depth, and those on which they disagree."""
    if a.game != b.game:
        return 0, []
    known, disagreements = 0, []
    for position in _shared(a, b):
        claims = list(product(a.claims(position), b.claims(position)))
        known += any(Bounds() not in (here.span, there.span) for here, there in claims)
        if clash := next((each for each in claims if _conflict(*each)), None):
            found = zip((a.find(position), b.find(position)), clash, strict=True)
            here, there = (each and replace(each, value=value) for each, value in found)
            disagreements.append(Pair(position.text, here, there))
    return known, disagreements


def setting_differences(a: Run, b: Run) -> dict[str, tuple[object, object]]:
    """What was asked, and what ran it, where the runs differ."""
    here, there = _settings(a), _settings(b)
    return {name: (here.get(name), there.get(name)) for name in here | there if here.get(name) != there.get(name)}


def _settings(run: Run) -> dict[str, object]:
    first, *others = (game.settings() for game in run.job.games)
    rules = {
        name: value if all(each.get(name) == value for each in others) else "various" for name, value in first.items()
    }
    ran = {"version": run.version, "hosts": ", ".join(hosts_of(run.subtrees))}
    return {"kind": run.job.kind.name, "boards": len(run.job.games), **rules, **run.job.settings(), **ran}


def _shared(a: Survey, b: Survey) -> Iterator[State]:
    floor = min(each.root.ply + each.depth for each in (a, b))
    theirs = b.positions(floor)
    return (position for key, position in a.positions(floor).items() if key in theirs)


def _find(survey: Survey, moves: str) -> Opening | None:
    try:
        return survey.find(survey.game.parse(moves))
    except InputError:
        return None


def _conflict(here: Value, there: Value) -> bool:
    return here.span.contradicts(there.span)
