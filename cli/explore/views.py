"""Games and positions as the page takes them. Nothing here searches."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from mijnlieff.analysis.opponent import LEVELS
from mijnlieff.core.drawing import status_line
from mijnlieff.core.errors import InputError
from mijnlieff.core.game import Game
from mijnlieff.core.layout import squares_in
from mijnlieff.core.notation import read_position
from mijnlieff.core.players import PLAYERS
from mijnlieff.core.state import State
from mijnlieff.games import LAYOUT_NAMES, chosen_settings, make_game
from mijnlieff.results.report.outcomes import cells_of, looks_of, placed_in

_SIZES = ("3x3", "5x4", "6x3", "6x4", "5x5")


def choices() -> dict[str, Any]:
    usual = make_game()
    return {
        "levels": list(LEVELS),
        "layouts": {name: make_game(layout=name).settings()["layout"] for name in (*LAYOUT_NAMES, *_SIZES)},
        "usual": usual.settings(),
        "hands": usual.start().hands,
    }


def game_view(position: State, text: str) -> dict[str, Any]:
    """The rules, each position from the set-up to this one, and the side lines in the text that gave it."""
    rules, history = position.rules, position.history()
    lines = [position.moves, *read_position(text, rules.tile_names).side_lines]
    return {
        "rules": chosen_settings(rules),
        "settings": rules.settings(),
        "name": _name(rules),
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
    """As far as the line is legal: brackets may hold a remark instead."""
    with contextlib.suppress(InputError):
        for move in line:
            player, position = position.to_move, position.play(move)
            yield {"move": position.moves[-1], "player": player, "passed": position.passed}


def _name(rules: Game) -> str:
    """The board and the hands are there to be seen."""
    chosen = chosen_settings(rules)
    if not rules.tiles:
        return rules.board_name or chosen["game"]
    words = [rules.settings()["game"], *([rules.board_name or "a drawn board"] if "layout" in chosen else [])]
    return ", ".join([*words, *(f"{name} {chosen[name]}" for name in ("gaps", "opening") if name in chosen)])


def _position_view(position: State) -> dict[str, Any]:
    made = [[line for line in position.rules.masks.lines if held & line == line] for held in position.owners]
    return {
        "text": position.text,
        "diagram": position.diagram,
        "toMove": position.to_move,
        "passed": position.passed,
        "status": status_line(position),
        "placed": placed_in(position),
        "last": position.rules.parts(position.moves[-1])[1] if position.moves else position.picture.last,
        "hands": dict(zip(PLAYERS, position.hands, strict=True)),
        "lines": {
            player: [list(squares_in(each)) for each in lines] for player, lines in zip(PLAYERS, made, strict=True)
        },
        "sends": {move: _sends(position.play(move)) for move in position.legal_moves()},
    }


def _sends(child: State) -> list[int] | None:
    """The squares left to the opponent: none if they must pass, and None if the game is over."""
    if child.is_over:
        return None
    return [] if child.passed else sorted({child.rules.parts(move)[1] for move in child.legal_moves()})
