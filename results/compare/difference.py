"""Sets two runs side by side."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from mijnlieff.base.errors import InputError
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.games import GAME_SETTINGS

from ..store.run import Run
from .choice import Choice, board_columns, board_number, chosen_depth, chosen_openings, run_summary
from .ranking import chooser, sort_key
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


class Row(NamedTuple):
    a: Survey
    b: Survey
    pair: Pair


class Difference:
    """Under the same rules it checks every position that both runs know, chosen or not."""

    def __init__(self, a: Run, b: Run, choice: Choice) -> None:
        choice.check(a)
        self.a, self.b, self.boards = a, b, _match_boards(a, b)
        checks = [(each, _cross_check(*each)) for each in self.boards]
        self.checked = sum(known for _, (known, _) in checks)
        self.disagreements = [Row(*each, pair) for each, (_, pairs) in checks for pair in pairs]
        self.chosen = [each for each in self.boards if choice.board in (None, board_number(each[0]))]
        self.rows = _rows(self.chosen, choice)

    def columns(self) -> list[str]:
        blank = Survey(self.a, self.a.job.games[0])
        return list(_record(Row(blank, blank, Pair("", None, None))))

    def as_json(self) -> dict[str, Any]:
        wholes = [each.whole() for each in self.chosen[0]] if len(self.chosen) == 1 else [None, None]
        return {
            "a": run_summary(self.a, wholes[0]),
            "b": run_summary(self.b, wholes[1]),
            "settings": setting_differences(self.a, self.b),
            "checked": self.checked,
            "disagreements": list(map(_record, self.disagreements)),
            "openings": list(map(_record, self.rows)),
        }


def _rows(boards: list[tuple[Survey, Survey]], choice: Choice) -> list[Row]:
    """Those whose values differ come first."""
    if not boards:
        return []
    surveys = [survey for each in boards for survey in each]
    depth = chosen_depth(surveys, choice, many_boards=len(boards) > 1)
    found = chosen_openings(surveys, depth, choice.first_move)
    rows = [Row(a, b, pair) for a, b in boards for pair in _pair_up(a, b, found[a] + found[b])]
    key = sort_key(choice.order, chooser(depth, surveys[0].root.to_move))

    def place(row: Row) -> tuple[object, ...]:
        opening = row.pair.a or row.pair.b
        assert opening is not None
        return choice.order == "margin" and not row.pair.differs, row.pair.a is None, *key(opening)

    return sorted(rows, key=place)


def _record(row: Row) -> dict[str, Any]:
    record = board_columns(row.a) if row.a.run.job.kind.has_many_games else {}
    record |= {"moves": row.pair.moves, "differs": row.pair.differs}
    for side, each in (("a", row.pair.a), ("b", row.pair.b)):
        record |= {f"{name}_{side}": each and getattr(each, name) for name in ("margin", "winner")}
        record |= {f"{name}_{side}": each and getattr(each.work, name) for name in ("nodes", "games", "seconds")}
    return record


def _match_boards(a: Run, b: Run) -> list[tuple[Survey, Survey]]:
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


def _pair_up(a: Survey, b: Survey, openings: list[Opening]) -> list[Pair]:
    """Looks each opening's moves up in both runs. Twins on one board may be distinct on the other."""
    pairs: dict[Hashable, Pair] = {}
    for opening in openings:
        here, there = _find(a, opening.moves), _find(b, opening.moves)
        pairs.setdefault((here and here.moves, there and there.moves), Pair(opening.moves, here, there))
    return list(pairs.values())


def _cross_check(a: Survey, b: Survey) -> tuple[int, list[Pair]]:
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


def rule_differences(a: Run, b: Run) -> dict[str, tuple[object, object]]:
    return {name: both for name, both in setting_differences(a, b).items() if name in (*GAME_SETTINGS, "moves")}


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
