"""The data from which the page's script draws the boards.

A heat map is a string with one character for each tile and square, tile by tile: a space where the move is illegal,
and else the number of its outcome, counted from `A`. That keeps an atlas's 100,000 replies to a few hundred kB.
"""

from typing import Any

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.drawing import square_labels
from mijnlieff.core.interface import State
from mijnlieff.core.players import sign_of
from mijnlieff.games import rules_in_words

from ..compare.ranking import sort_key
from ..compare.survey import Survey
from ..compare.verdicts import value_in_words, varying_settings


def map_data(surveys: list[Survey]) -> dict[str, Any]:
    outcomes = _Outcomes()
    varying = varying_settings(survey.game for survey in surveys)
    boards = [_board(survey, outcomes, varying) for survey in surveys]
    looks = {name: tile._asdict() for survey in surveys for name, tile in survey.game.tiles.items()}
    return {"boards": boards, "outcomes": outcomes.listed, "looks": looks}


class _Outcomes:
    """Numbers each distinct result."""

    def __init__(self) -> None:
        self.listed: list[dict[str, Any]] = []
        self._codes: dict[object, str] = {}

    def code(self, survey: Survey, position: State) -> str:
        margin, winner, bounds = value = survey.value(position)
        key = value, survey.game.is_race
        if key not in self._codes:
            self._codes[key] = chr(ord("A") + len(self.listed))
            by = abs(margin) if margin and not survey.game.is_race else None
            order = None if winner is None else 0 if winner == "draw" else sign_of(winner) * (by or 1)
            outcome = {"winner": winner, "by": by, "order": order, "exact": margin is not None}
            limit = _limit(bounds) if bounds and margin is None else None
            self.listed.append({**outcome, "limit": limit, "words": value_in_words(survey.game, *value)})
        return self._codes[key]


def _limit(bounds: Bounds) -> tuple[str, str] | None:
    """Bounds in the two short lines that fit on a square: whose lead, and how large."""
    low, high = bounds
    if low is not None and high is not None:
        return ("2nd", f"{-high}…{-low}") if high <= 0 else ("1st", f"{low}…{high}")
    if low is not None:
        return ("1st by", f"≥{low}") if low >= 0 else ("2nd by", f"≤{-low}")
    if high is not None:
        return ("2nd by", f"≥{-high}") if high <= 0 else ("1st by", f"≤{high}")
    return None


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
    ranked = sorted(survey.openings(1), key=sort_key("margin", root.to_move)) if root.to_move and survey.depth else []
    labels = square_labels(root)
    return {
        "rules": rules_in_words(game),
        "label": ", ".join(game.settings().get(name, "") for name in varying if name != "layout"),
        "cells": [[x, y, name] for (x, y), name in zip(game.board.cells, game.board.names, strict=True)],
        "tiles": tiles,
        "moves": root.moves,
        "placed": {
            square: ["first" if root.owners[0] >> square & 1 else "second", labels[square]]
            for _, square in map(game.parts, root.moves)
        },
        "outcome": outcomes.code(survey, root),
        "start": step(root, survey.depth >= 1),
        "after": {
            move: {**step(child, survey.depth >= 2), "label": square_labels(child)[game.parts(move)[1]]}
            for move, child in children.items()
        },
        "ranking": [[each.position.moves[-1], each.copies, each.replies] for each in ranked],
    }
