"""Turns games and positions into the JSON that the page draws. Nothing here searches."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from mijnlieff.analysis.opponent import LEVELS
from mijnlieff.base.errors import InputError
from mijnlieff.core.layout import squares_in
from mijnlieff.core.players import PLAYERS, winner_of
from mijnlieff.core.state import State
from mijnlieff.games import LAYOUT_NAMES, chosen_settings, make_game
from mijnlieff.notation.positions import read_position
from mijnlieff.results.report.outcomes import cells_of, looks_of, placed_in

from .commentary import ending, forced_pass, rules_in_brief, status, title

_SIZES = ("3x3", "5x4", "6x3", "6x4", "5x5")


def address_fields(position: State) -> dict[str, str]:
    """Return the parameters of the URL fragment (the part after #) that makes the page open this position."""
    return {**chosen_settings(position.rules), **({"moves": position.text} if position.text else {})}


def choices(home: State) -> dict[str, Any]:
    """Return what the page's forms and help offer. `home` is the position that the bare address opens."""
    usual = make_game()
    return {
        "home": address_fields(home),
        "levels": list(LEVELS),
        "layouts": {name: make_game(layout=name).settings()["layout"] for name in (*LAYOUT_NAMES, *_SIZES)},
        "usual": usual.settings(),
        "hands": usual.start().hands,
    }


def game_view(position: State, text: str, known: object) -> dict[str, Any]:
    """Return the JSON for the rules, and for each position from the start of the game to this one.

    Its `lines` are variations: those that the page already has (`known`), this position's moves, and any that the user
    wrote in brackets in `text`.
    """
    if not isinstance(known, list) or not all(isinstance(line, str) for line in known):
        raise InputError("lines: expected a list of texts")
    rules = position.rules
    history = position.history()
    lines = [*map(str.split, known), position.moves, *read_position(text, rules.tile_names).side_lines]
    return {
        "rules": chosen_settings(rules),
        "settings": rules.settings(),
        "name": title(rules),
        "brief": rules_in_brief(rules),
        "cells": cells_of(rules),
        "looks": looks_of(rules),
        "hands": rules.start().hands,
        "hasTiles": bool(rules.tiles),
        "setup": str(position.setup or ""),
        "line": position.moves,
        "lines": [list(_steps(history[0], line)) for line in lines],
        "positions": list(map(_position_view, history)),
    }


def _steps(position: State, line: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Describe each move of a variation. Stop quietly at an illegal one, since it may be a word of a user's comment."""
    with contextlib.suppress(InputError):
        for move in line:
            player = position.to_move
            position = position.play(move)
            yield {"move": position.moves[-1], "player": player, "passed": position.passed}


def _position_view(position: State) -> dict[str, Any]:
    return {
        "text": position.text,
        "diagram": position.diagram,
        "toMove": position.to_move,
        "status": status(position),
        **forced_pass(position),
        "ending": ending(position),
        "winner": winner_of(position.lead) if position.is_over else None,
        "placed": placed_in(position),
        "last": position.last_square,
        "hands": dict(zip(PLAYERS, position.hands, strict=True)),
        "lines": {player: [list(squares_in(line)) for line in position.lines_of(player)] for player in PLAYERS},
        "sends": {move: _sends(position.play(move)) for move in position.legal_moves()},
    }


def _sends(child: State) -> list[int] | None:
    """Return the squares on which the opponent may answer: [] if they must pass, or None if the game is over."""
    if child.is_over:
        return None
    return [] if child.passed else child.legal_squares()
