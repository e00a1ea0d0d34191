"""Draws a position, as text and as SVG."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from string import ascii_lowercase
from typing import TYPE_CHECKING

from .layout import squares_in
from .players import SHORT_NAMES

if TYPE_CHECKING:
    from .game import Game
    from .state import State

_FILLS = ("#0b5cad", "#b35900")  # blue and orange stay apart for colour-blind readers


def square_labels(position: State) -> list[str]:
    """What each square shows: its tile, `*` if it is legal to place there, or `.`."""
    rules = position.rules
    words = {tile.letter: tile.label.upper() for tile in rules.tiles.values()}
    words |= {letter.lower(): word.lower() for letter, word in words.items()}
    labels = [words.get(letter, letter) for letter in position.picture.letters]
    for move in position.legal_moves():
        labels[rules.parts(move)[1]] = "*"
    return labels


def line_of_play(position: State, moves: Iterable[str]) -> list[str]:
    """Each move with whose it is, and each pass. It can be read back as moves."""
    steps = []
    for move in moves:
        steps.append(f"{SHORT_NAMES[position.to_move]} {move}")
        position = position.play(move)
        if position.passed:
            steps.append(f"{SHORT_NAMES[position.passed]} passes")
    return steps


def line_name(rules: Game, line: int) -> str:
    """Of a set of squares in a row: `a1–b2–c3`."""
    return "–".join(rules.board.names[square] for square in squares_in(line))


def moves_in_words(rules: Game, moves: Iterable[str]) -> str:
    """A choice of moves, by tile to keep it short: `pusher@a1; puller on b1 c1`."""
    squares: dict[str | None, list[str]] = {}
    for tile, square in map(rules.parts, moves):
        squares.setdefault(tile, []).append(rules.board.names[square])
    joints = {tile: " on " if len(names) > 1 else "@" for tile, names in squares.items()}
    return "; ".join((tile + joints[tile] if tile else "") + " ".join(names) for tile, names in squares.items())


def status_line(position: State) -> str:
    if position.is_over:
        return f"The game is over: {position.rules.in_words(position.lead)}."
    if position.passed:
        return (
            f"The {position.passed} player had no legal square and passed, so the {position.to_move} places anywhere."
        )
    return f"The {position.to_move} player is to move."


def board_text(position: State) -> str:
    board = position.rules.board
    width = 5 if position.rules.tiles else 2
    labels = dict(zip(board.cells, square_labels(position), strict=True))
    rows = [(str(y + 1), [labels.get((x, y), "") for x in range(board.width)]) for y in reversed(range(board.height))]
    rows.append(("", list(ascii_lowercase[: board.width])))
    grid = [f"{name:>2}  {''.join(label.center(width) for label in row)}".rstrip() for name, row in rows]
    return "\n".join([*grid, *position.notes(), status_line(position)])


def board_svg(position: State) -> str:
    board, size, edge = position.rules.board, 56, 20
    width, height = edge + size * board.width, edge + size * board.height

    def text(x: int, y: int, label: str, fill: str) -> str:
        return f'<text x="{x}" y="{y}" dy=".35em" fill="{fill}">{escape(label)}</text>'

    shapes = [
        text(edge + size * x + size // 2, height - edge // 2, ascii_lowercase[x], "#777") for x in range(board.width)
    ]
    shapes += [text(edge // 2, size * y + size // 2, str(board.height - y), "#777") for y in range(board.height)]
    for square, ((x, y), label) in enumerate(zip(board.cells, square_labels(position), strict=True)):
        left, top = edge + size * x, size * (board.height - 1 - y)
        fill = next((fill for fill, held in zip(_FILLS, position.owners, strict=True) if held >> square & 1), "#ece7db")
        shapes.append(
            f'<rect x="{left + 1}" y="{top + 1}" width="{size - 2}" height="{size - 2}" rx="5" fill="{fill}"/>'
        )
        if label == "*":
            shapes.append(f'<circle cx="{left + size // 2}" cy="{top + size // 2}" r="5" fill="#555"/>')
        elif label != ".":
            shapes.append(text(left + size // 2, top + size // 2, label, "#fff"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" font-family="sans-serif" font-size="15" text-anchor="middle">'
        f"<title>{escape(status_line(position))}</title>{''.join(shapes)}</svg>"
    )
