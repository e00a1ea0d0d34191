"""The m,n,k games and minimax in plain Python. It shares no code with the solver, which the tests hold to it."""

from functools import cache
from typing import NamedTuple


class Plain(NamedTuple):
    columns: int
    rows: int
    k: int
    marks: str  # Each is X, O or a dot, row by row from a1.
    won: int = 0  # +1 once X has a line, −1 once O has


def start(columns, rows, k):
    return Plain(columns, rows, k, "." * (columns * rows))


def side(game):
    return 1 if game.marks.count("X") == game.marks.count("O") else -1


@cache
def lines_through(columns, rows, k, at):
    """Each k squares in a row that include this one."""
    x, y = at % columns, at // columns
    directions = (1, 0), (0, 1), (1, 1), (1, -1)
    lines = [[(x + (i - n) * dx, y + (i - n) * dy) for i in range(k)] for dx, dy in directions for n in range(k)]
    on_board = [line for line in lines if all(0 <= x < columns and 0 <= y < rows for x, y in line)]
    return [{y * columns + x for x, y in line} for line in on_board]


def place(game, at):
    columns, rows, k, marks, _ = game
    mover = side(game)
    mark = "X" if mover > 0 else "O"
    marks = marks[:at] + mark + marks[at + 1 :]
    own = {square for square, each in enumerate(marks) if each == mark}
    wins = any(map(own.issuperset, lines_through(columns, rows, k, at)))
    return Plain(columns, rows, k, marks, mover * wins)


def moves(game):
    return [] if game.won else [at for at, mark in enumerate(game.marks) if mark == "."]


def children(game):
    return {f"{chr(ord('a') + at % game.columns)}{at // game.columns + 1}": place(game, at) for at in moves(game)}


@cache
def minimax(game):
    """The margin, and the moves left when the loser delays: with the winner hurrying, and with the winner dawdling."""
    results = [minimax(place(game, at)) for at in moves(game)]
    if not results:
        return game.won, 0, 0
    margin = (max if side(game) > 0 else min)(result[0] for result in results)
    best = [result for result in results if result[0] == margin]
    hurried = (min if margin == side(game) else max)(result[1] for result in best)
    return margin, 1 + hurried, 1 + max(result[2] for result in best)


def random_game(rng, columns, rows, k, empties):
    """Moves that leave about so many empty squares, and their game. They avoid leaving a win in one where they can."""
    game, played = start(columns, rows, k), []
    while game.marks.count(".") > empties:
        going = [(move, child) for move, child in children(game).items() if not child.won]
        if not going:
            break
        rng.shuffle(going)
        quiet = (each for each in going if not any(reply.won for reply in children(each[1]).values()))
        move, game = next(quiet, going[0])
        played.append(move)
    return " ".join(played), game
