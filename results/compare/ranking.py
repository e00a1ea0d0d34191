"""Puts a run's openings in order."""

from collections.abc import Sequence
from typing import Any

from mijnlieff.base.errors import InputError
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.players import Player

from ..store.run import Run
from .choice import FAIRNESS_ORDERS, OPENING_ORDERS, Choice, best_first, last_mover
from .fairness import Fairness, fairness_of
from .survey import Opening, Survey, Value, Work, surveys_of

_REPLY_COLUMNS = ("replies", "replies_win", "replies_draw", "replies_lose")


class Ranking:
    """A run's openings in order. They are ranked for `player`, who makes their last move."""

    def __init__(self, run: Run, choice: Choice) -> None:
        choice.check_board(run)
        self.run = run
        self.order = choice.order(OPENING_ORDERS + FAIRNESS_ORDERS if run.job.has_many_boards else OPENING_ORDERS)
        self.surveys = [each for each in surveys_of(run) if choice.board in (None, each.number)]
        self.depth, found = chosen_openings(self.surveys, choice, boards=len(self.surveys))
        self.player = last_mover(self.surveys[0].root, self.depth)
        self.rows = [(survey, opening) for survey in self.surveys for opening in found[survey]]
        self.fairness = {survey: fairness_of(survey) for survey in self.surveys}
        self.rows.sort(key=lambda row: self._place(*row))
        if self.order in FAIRNESS_ORDERS and not any(each.has(self.order) for each in self.fairness.values()):
            raise InputError(
                f"sort: the run proves {self.order} for no board; an atlas of depth 1 does, once it is finished"
            )

    def columns(self) -> list[str]:
        return list(self._record(self.surveys[0], self.surveys[0].whole))

    def as_json(self) -> dict[str, Any]:
        return {**run_summary(self.run, self.surveys), "openings": [self._record(*row) for row in self.rows]}

    def _place(self, survey: Survey, opening: Opening) -> tuple[object, ...]:
        if self.order in FAIRNESS_ORDERS:
            return self.fairness[survey].sort_key(self.order), survey.number, sort_key(opening, "margin", self.player)
        return sort_key(opening, self.order, self.player)

    def _record(self, survey: Survey, opening: Opening) -> dict[str, Any]:
        return _record(survey, opening) | (self.fairness[survey]._asdict() if self.run.job.has_many_boards else {})


def chosen_openings(surveys: Sequence[Survey], choice: Choice, boards: int) -> tuple[int, dict[Survey, list[Opening]]]:
    """Return how many moves each listed opening has, and the openings to list for each survey.

    The default is one move if `boards` is 1, and otherwise none, which gives each board one row. A chosen first move
    adds one to that.
    """
    depths = [each.depth for each in surveys]
    default = (choice.first_move is not None) + (boards == 1)
    depth = choice.checked_depth(min(default, *depths), max(depths))
    starts = zip(surveys, choice.starts([each.root for each in surveys]), strict=True)
    return depth, {each: each.openings_after(start, min(depth, each.depth)) if start else [] for each, start in starts}


def sort_key(opening: Opening, order: str, player: Player) -> tuple[object, ...]:
    """Return the opening's place in an order. Margin and the number of losing replies break each other's ties."""
    value = best_first(opening.value.proved.within(opening.position.rules.margins), player)
    # After a pass the replies are the player's own, so it is no merit that they lose.
    losing = opening.replies.lose if opening.replies and opening.position.to_move != player else 0
    if order == "margin":
        return value, -losing
    if order == "losing":
        return -losing, value
    return (opening.moves,) if order == "moves" else (-getattr(opening.work, order),)


def run_summary(run: Run, shown: Sequence[Survey]) -> dict[str, Any]:
    """Return a run's totals for JSON. They include the game's result and fairness if `shown` has only one board."""
    value = shown[0].whole.value if len(shown) == 1 else Value(None, None)
    fairness = fairness_of(shown[0]) if len(shown) == 1 else Fairness()
    totals = Work.of(run.subtrees)._asdict()
    return {"kind": run.job.name, "finished": run.is_finished, **_value_cells(value), **fairness._asdict(), **totals}


def _value_cells(value: Value) -> dict[str, Any]:
    return {"margin": value.margin, "winner": value.winner, **(value.bounds or Bounds())._asdict()}


def _record(survey: Survey, opening: Opening) -> dict[str, Any]:
    return {
        **survey.board_columns(),
        "moves": opening.moves,
        **_value_cells(opening.value),
        "to_move": opening.position.to_move,
        "copies": opening.copies,
        **dict(zip(_REPLY_COLUMNS, opening.replies or [None] * 4, strict=True)),
        "nodes": opening.work.nodes,
        "games": opening.work.games,
        "seconds": opening.work.seconds,
    }
