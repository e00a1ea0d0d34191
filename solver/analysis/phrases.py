"""Puts moves, lines and results into words."""

from collections.abc import Iterable

from mijnlieff.base.wording import counted
from mijnlieff.core.game import Game
from mijnlieff.core.layout import squares_in
from mijnlieff.core.players import SHORT_NAMES, winner_of
from mijnlieff.core.state import State


def line_of_play(position: State, moves: Iterable[str]) -> list[str]:
    """Return each move with its player, and each forced pass, as in "1st a1" and "2nd passes". `parse` reads these."""
    steps = []
    for move in moves:
        steps.append(f"{SHORT_NAMES[position.to_move]} {move}")
        position = position.play(move)
        if position.passed:
            steps.append(f"{SHORT_NAMES[position.passed]} passes")
    return steps


def line_name(rules: Game, line: int) -> str:
    """Name a scoring line, which is given as a bitmask of squares, as in "a1–b2–c3"."""
    return "–".join(rules.board.names[square] for square in squares_in(line))


def moves_in_words(rules: Game, moves: Iterable[str]) -> str:
    """List alternative moves briefly, grouped by tile, as in "pusher@a1; puller on b1 c1"."""
    squares: dict[str | None, list[str]] = {}
    for tile, square in map(rules.parts, moves):
        squares.setdefault(tile, []).append(rules.board.names[square])
    joints = {tile: " on " if len(names) > 1 else "@" for tile, names in squares.items()}
    return "; ".join((tile + joints[tile] if tile else "") + " ".join(names) for tile, names in squares.items())


def wins_at_once(position: State) -> list[str]:
    """Return the moves that end the game with a win for the player to move."""
    ends = (child for child in map(position.play, position.legal_moves()) if child.is_over)
    return [end.moves[-1] for end in ends if winner_of(end.lead) == position.to_move]


def win_in_words(position: State, move: str) -> str:
    """Describe a move that wins by completing a line, as in "d1 wins at once, with 6 in a row"."""
    assert position.to_move is not None
    rows: dict[int, int] = {}  # Lines in one direction overlap, and make one longer row.
    for line in position.play(move).lines_of(position.to_move):
        first, second, *_ = *squares_in(line), 0
        rows[second - first] = rows.get(second - first, 0) | line
    return f"{move} wins at once, with {max(row.bit_count() for row in rows.values())} in a row"


def result_in_words(rules: Game, margin: int, moves_to_end: int | None) -> str:
    return rules.in_words(margin) + (f", in {counted(moves_to_end, 'move')}" if moves_to_end else "")
