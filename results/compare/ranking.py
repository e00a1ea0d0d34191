"""Puts openings in order."""

import math
from collections.abc import Callable
from typing import Any

from mijnlieff.core.players import Player, sign_of

from ..store.run import Run
from .choice import Choice, board_columns, chosen_depth, chosen_openings, run_summary
from .survey import Opening, Survey, surveys_of

_REPLY_COLUMNS = ("replies", "replies_win", "replies_draw", "replies_lose")


class Ranking:
    def __init__(self, run: Run, choice: Choice) -> None:
        choice.check(run)
        self.run, surveys = run, surveys_of(run)
        self.surveys = surveys = surveys if choice.board is None else [surveys[choice.board - 1]]
        self.depth = chosen_depth(surveys, choice, many_boards=len(surveys) > 1)
        self.player = chooser(self.depth, surveys[0].root.to_move)
        key, found = sort_key(choice.order, self.player), chosen_openings(surveys, self.depth, choice.first_move)
        self.rows = sorted(
            ((survey, each) for survey in surveys for each in found[survey]), key=lambda row: key(row[1])
        )

    def columns(self) -> list[str]:
        return list(_record(self.surveys[0], self.surveys[0].whole()))

    def as_json(self) -> dict[str, Any]:
        whole = self.surveys[0].whole() if len(self.surveys) == 1 else None
        return {**run_summary(self.run, whole), "openings": [_record(*row) for row in self.rows]}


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


def _record(survey: Survey, opening: Opening) -> dict[str, Any]:
    return {
        **(board_columns(survey) if survey.run.job.kind.has_many_games else {}),
        "moves": opening.moves,
        "margin": opening.margin,
        "winner": opening.winner,
        **(opening.value.bounds._asdict() if opening.value.bounds else {}),
        "to_move": opening.position.to_move,
        "copies": opening.copies,
        **dict(zip(_REPLY_COLUMNS, opening.replies or [None] * 4, strict=True)),
        "nodes": opening.work.nodes,
        "games": opening.work.games,
        "seconds": opening.work.seconds,
    }
