"""The data from which the page's script draws the boards.

Each distinct outcome has a one-character code, counted from `A`. A heat map is a string with a code for each tile and
square, tile by tile, and a space where the move is illegal. That keeps an atlas's 100,000 replies to a few hundred kB.
"""

from collections.abc import Callable
from typing import Any

from mijnlieff.base.wording import rounded, seconds_in_words
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State
from mijnlieff.games import rules_in_words
from mijnlieff.jobs.atlas import settings_to_show, varying_settings

from ..compare.choice import FAIRNESS_ORDERS
from ..compare.fairness import Fairness, fairness_in_words, fairness_of
from ..compare.ranking import sort_key
from ..compare.survey import Opening, Survey, Value
from .outcomes import cells_of, looks_of, outcome_of, placed_in


def map_data(surveys: list[Survey]) -> dict[str, Any]:
    outcomes: list[dict[str, Any]] = []
    codes: dict[tuple[Value, Bounds], str] = {}

    def code_of(survey: Survey, position: State) -> str:
        value = survey.value(position)
        key = value, survey.game.margins
        if key not in codes:
            codes[key] = chr(ord("A") + len(outcomes))
            outcomes.append(outcome_of(survey.game, value))
        return codes[key]

    varying = varying_settings(survey.game for survey in surveys)
    fairness = list(map(fairness_of, surveys))
    boards = [_board(survey, code_of, varying, each) for survey, each in zip(surveys, fairness, strict=True)]
    looks: list[dict[str, Any]] = []  # An atlas's boards may have different tiles, but most share theirs.
    for board, look in zip(boards, (looks_of(survey.game) for survey in surveys), strict=True):
        if look not in looks:
            looks.append(look)
        board["looks"] = looks.index(look)
    return {"boards": boards, "outcomes": outcomes, "looks": looks, "orders": _orders(fairness)}


def _orders(fairness: list[Fairness]) -> dict[str, list[int]]:
    """Return the boards' indexes with the fairest first, by each measure that the run proves for some board."""
    known = [order for order in FAIRNESS_ORDERS if any(each.has(order) for each in fairness)]
    keys = {order: [each.sort_key(order) for each in fairness] for order in known}
    return {order: sorted(range(len(fairness)), key=keys[order].__getitem__) for order in known}


def first_moves(survey: Survey) -> list[Opening]:
    """Return the openings of one move, with the best first."""
    player = survey.root.to_move
    if not (player and survey.depth):
        return []
    return sorted(survey.openings(1), key=lambda each: sort_key(each, "margin", player))


def _board(
    survey: Survey, code_of: Callable[[Survey, State], str], varying: list[str], fairness: Fairness
) -> dict[str, Any]:
    game = survey.game
    root = survey.root
    tiles = tuple(game.tiles) or (None,)
    moves = [game.move(tile, square) for tile in tiles for square in range(len(game.board))]

    def described(position: State) -> dict[str, Any]:
        has_map = position.ply < root.ply + survey.depth and not position.is_over
        codes = {move: code_of(survey, position.play(move)) for move in position.legal_moves()} if has_map else {}
        return {
            "toMove": position.to_move,
            "passed": position.passed,
            "map": "".join(codes.get(move, " ") for move in moves) if has_map else None,
            "outcome": code_of(survey, position),
        }

    return {
        "rules": rules_in_words(game),
        "name": game.board_name,
        "label": ", ".join(filter(None, (settings_to_show(game).get(name) for name in varying if name != "layout"))),
        "fairness": " ".join(fairness_in_words(fairness, game)),
        "cells": cells_of(game),
        "tiles": tiles,
        "isStart": not root.ply,
        "placed": placed_in(root),
        "start": described(root),
        "after": {move: described(root.play(move)) for move in root.legal_moves()} if survey.depth else {},
        "ranking": [_ranking_row(survey, each) for each in first_moves(survey)],
    }


def _ranking_row(survey: Survey, opening: Opening) -> dict[str, Any]:
    work = opening.work
    row = {
        "move": opening.position.moves[-1],
        "copies": opening.copies,
        "nodes": rounded(work.nodes),
        "time": seconds_in_words(work.seconds),
    }
    if survey.has_probes:  # A proof tries too few replies for a tally to say much.
        return {**row, "reply": survey.best_reply(opening.position), "noReply": _why_no_reply(survey, opening.position)}
    return {**row, "tally": opening.replies}


def _why_no_reply(survey: Survey, position: State) -> str:
    """Say why a proof might name no reply in this position."""
    if position.is_over:
        return "the game is over"
    if survey.tree.bounds(position)[position.to_move == "second"] is not None:
        return "found, but not stored"
    return "none is needed" if survey.run.is_finished else "not found yet"
