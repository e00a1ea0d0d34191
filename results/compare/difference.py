"""Sets two runs side by side."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from mijnlieff.base.errors import InputError
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.jobs.atlas import varying_settings

from ..store.run import Run
from .choice import OPENING_ORDERS, Choice, last_mover
from .ranking import chosen_openings, run_summary, sort_key
from .survey import Opening, Survey, hosts_of, surveys_of
from .verdicts import Change, change_between


class Row(NamedTuple):
    """One opening as runs `a` and `b` have it. Either is None if that run doesn't cover the opening."""

    board: Survey  # This is the board in run `a`.
    moves: str
    a: Opening | None
    b: Opening | None

    @property
    def change(self) -> Change | None:
        if not (self.a and self.b):
            return None
        return change_between(*(each.value.proved.within(each.position.rules.margins) for each in (self.a, self.b)))

    @property
    def differs(self) -> bool | None:
        """Whether the margins differ, or None if the runs don't settle that."""
        return None if self.change is None else self.change != "none"


class Difference:
    """A comparison of two runs. Where their rules match, it also checks that they agree on every shared position."""

    def __init__(self, a: Run, b: Run, choice: Choice) -> None:
        choice.check_board(a)
        order = choice.order(OPENING_ORDERS)
        self.a = a
        self.b = b
        self.boards = _pair_boards(a, b)
        self.chosen = [each for each in self.boards if choice.board in (None, each[0].number)]
        self.starts = [Row(here, here.root.text, here.whole, there.whole) for here, there in self.chosen]
        self.rows = _rows(self.chosen, choice, order) if self.chosen else []
        self.checked = 0
        self.disagreements: list[Row] = []
        for here, there in self.boards:
            if here.game == there.game:
                self._cross_check(here, there)

    @property
    def change(self) -> Change | None:
        """How the runs' overall results differ. Of several boards, a change of winner outranks one of margin."""
        changes = {row.change for row in self.starts}
        greatest_first: tuple[Change | None, ...] = ("winner", "margin", None, "none")
        return next((each for each in greatest_first if each in changes), None)

    @property
    def only_in(self) -> dict[str, int]:
        """The number of rows that each run has and the other lacks."""
        return {"a": sum(not row.b for row in self.rows), "b": sum(not row.a for row in self.rows)}

    @property
    def unpaired_boards(self) -> dict[str, int]:
        """The number of each run's boards that have no counterpart in the other, and so no rows."""
        return {"a": len(self.a.job.boards) - len(self.boards), "b": len(self.b.job.boards) - len(self.boards)}

    def columns(self) -> list[str]:
        return list(_record(Row(surveys_of(self.a)[0], "", None, None)))

    def as_json(self) -> dict[str, Any]:
        return {
            "change": self.change,
            "only_in": self.only_in,
            "unpaired_boards": self.unpaired_boards,
            "a": run_summary(self.a, [here for here, _ in self.chosen]),
            "b": run_summary(self.b, [there for _, there in self.chosen]),
            "settings": setting_differences(self.a, self.b),
            "checked": self.checked,
            "disagreements": list(map(_record, self.disagreements)),
            "starts": list(map(_record, self.starts)),
            "openings": list(map(_record, self.rows)),
        }

    def _cross_check(self, a: Survey, b: Survey) -> None:
        """Count the positions that both runs know, at any depth, and keep those on which they disagree."""
        last_ply = min(each.root.ply + each.depth for each in (a, b))
        in_b = b.positions(last_ply)
        for key, position in a.positions(last_ply).items():
            if key in in_b:
                here = a.value(position).proved
                there = b.value(position).proved
                self.checked += Bounds() not in (here, there)
                if here.contradicts(there):
                    self.disagreements.append(Row(a, position.text, a.find(position), b.find(position)))


def setting_differences(a: Run, b: Run) -> dict[str, tuple[object, object]]:
    """Return both values of each rule, setting, version or list of hosts in which the runs differ."""
    here = _settings(a)
    there = _settings(b)
    return {name: (here.get(name), there.get(name)) for name in here | there if here.get(name) != there.get(name)}


def _settings(run: Run) -> dict[str, object]:
    games = run.job.boards
    rules = games[0].settings() | dict.fromkeys(varying_settings(games), "various")
    hosts = sorted(hosts_of(run.subtrees)) if "host" in run.job.columns else []
    ran = {"version": run.version, "hosts": ", ".join(hosts)}
    return {"kind": run.job.name, "boards": len(games), **rules, **run.job.settings(), **ran}


def _pair_boards(a: Run, b: Run) -> list[tuple[Survey, Survey]]:
    """Pair the games with the same rules, then those with the same board and hand, then those with the same board.

    At each step, a game is paired only if exactly one game of each run fits.
    """
    left = surveys_of(a)
    right = surveys_of(b)
    if len(left) == len(right) == 1:
        return [(left[0], right[0])]
    partners: dict[Survey, Survey] = {}
    keys: tuple[Callable[[Game], Hashable], ...] = (
        lambda game: game,
        lambda game: (game.board, game.settings().get("hand")),
        lambda game: game.board,
    )
    for key in keys:
        groups: dict[Hashable, tuple[list[Survey], list[Survey]]] = {}
        taken = {*partners, *partners.values()}
        for side, surveys in enumerate((left, right)):
            for survey in surveys:
                if survey not in taken:
                    groups.setdefault(key(survey.game), ([], []))[side].append(survey)
        partners |= {ours[0]: theirs[0] for ours, theirs in groups.values() if len(ours) == len(theirs) == 1}
    return [(survey, partners[survey]) for survey in left if survey in partners]


def _rows(boards: list[tuple[Survey, Survey]], choice: Choice, order: str) -> list[Row]:
    """Return the chosen rows in order. By margin, those whose results differ come first."""
    depth, found = chosen_openings([survey for each in boards for survey in each], choice, len(boards))
    player = last_mover(boards[0][0].root, depth)
    rows: dict[Hashable, Row] = {}
    for a, b in boards:
        for opening in found[a] + found[b]:
            row = Row(a, opening.moves, _find(a, opening.moves), _find(b, opening.moves))
            # Moves that are symmetric on one board may be distinct on the other, so the key needs both.
            rows.setdefault((a, row.a and row.a.moves, row.b and row.b.moves), row)

    def place(row: Row) -> tuple[object, ...]:
        opening = row.a or row.b
        assert opening is not None
        return order == "margin" and not row.differs, row.a is None, sort_key(opening, order, player)

    return sorted(rows.values(), key=place)


def _record(row: Row) -> dict[str, Any]:
    record = {**row.board.board_columns(), "moves": row.moves, "differs": row.differs, "change": row.change}
    record["only_in"] = "a" if not row.b else "b" if not row.a else None
    for side, each in ("a", row.a), ("b", row.b):
        record |= {f"{name}_{side}": each and getattr(each.value, name) for name in ("margin", "winner")}
        record |= {f"{name}_{side}": each and getattr(each.work, name) for name in ("nodes", "games", "seconds")}
    return record


def _find(survey: Survey, moves: str) -> Opening | None:
    try:
        return survey.find(survey.game.parse(moves))
    except InputError:
        return None
