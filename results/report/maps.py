"""The data from which the page's script draws the boards.

A heat map is a string with one character for each tile and square, tile by tile: a space where the move is illegal,
and else the number of its outcome, counted from `A`. That keeps an atlas's 100,000 replies to a few hundred kB.
"""

from typing import Any

from mijnlieff.base.wording import seconds_in_words
from mijnlieff.core.state import State
from mijnlieff.games import rules_in_words

from ..compare.ranking import sort_key
from ..compare.survey import Opening, Survey
from ..compare.verdicts import varying_settings
from .outcomes import cells_of, looks_of, outcome_of, placed_in


def map_data(surveys: list[Survey]) -> dict[str, Any]:
    outcomes = _Outcomes()
    varying = varying_settings(survey.game for survey in surveys)
    boards = [_board(survey, outcomes, varying) for survey in surveys]
    looks = {name: look for survey in surveys for name, look in looks_of(survey.game).items()}
    return {"boards": boards, "outcomes": outcomes.listed, "looks": looks}


class _Outcomes:
    """Numbers each distinct result."""

    def __init__(self) -> None:
        self.listed: list[dict[str, Any]] = []
        self._codes: dict[object, str] = {}

    def code(self, survey: Survey, position: State) -> str:
        key = survey.value(position), survey.game.margins
        if key not in self._codes:
            self._codes[key] = chr(ord("A") + len(self.listed))
            self.listed.append(outcome_of(survey.game, key[0]))
        return self._codes[key]


def _board(survey: Survey, outcomes: _Outcomes, varying: list[str]) -> dict[str, Any]:
    game, root = survey.game, survey.root
    tiles = tuple(game.tiles) or (None,)
    moves = [game.move(tile, square) for tile in tiles for square in range(len(game.board))]

    def heat_map(position: State) -> str:
        codes = {move: outcomes.code(survey, position.play(move)) for move in position.legal_moves()}
        return "".join(codes.get(move, " ") for move in moves)

    def step(position: State, has_map: bool) -> dict[str, Any]:
        heat = heat_map(position) if has_map and not position.is_over else None
        return {
            "toMove": position.to_move,
            "passed": position.passed,
            "map": heat,
            "outcome": outcomes.code(survey, position),
        }

    children = {move: root.play(move) for move in root.legal_moves()} if survey.depth else {}
    return {
        "rules": rules_in_words(game),
        "name": game.board_name,
        "label": ", ".join(game.settings().get(name, "") for name in varying if name != "layout"),
        "cells": cells_of(game),
        "tiles": tiles,
        "isStart": not root.ply,
        "placed": placed_in(root),
        "outcome": outcomes.code(survey, root),
        "start": step(root, survey.depth >= 1),
        "after": {move: step(child, survey.depth >= 2) for move, child in children.items()},
        "ranking": [_ranked(survey, each) for each in first_moves(survey)],
    }


def _ranked(survey: Survey, opening: Opening) -> list[Any]:
    """A proof tries too few replies for a tally to say much, so it gives the one that it rests on, and its time."""
    move = [opening.position.moves[-1], opening.copies]
    if survey.is_proof:
        return [*move, None, survey.best_reply(opening.position), seconds_in_words(opening.work.seconds)]
    return [*move, opening.replies]


def first_moves(survey: Survey) -> list[Opening]:
    """Return the openings of one move, with the best first."""
    player = survey.root.to_move
    if not (player and survey.depth):
        return []
    return sorted(survey.openings(1), key=lambda each: sort_key(each, "margin", player))
