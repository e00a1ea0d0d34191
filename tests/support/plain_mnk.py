"""The m,n,k games and minimax in plain Python. It shares no code with the solver, which the tests hold to it."""

from functools import cache
from typing import NamedTuple


class Plain(NamedTuple):
    columns: int
    rows: int
    k: int
    marks: str  # row by row from a1: X, O or a dot
    won: int = 0  # +1 once X has a line, −1 once O has


def start(columns, rows, k):
    return Plain(columns, rows, k, "." * (columns * rows))


def side(game):
    return 1 if game.marks.count("X") == game.marks.count("O") else -1


def place(game, at):
    mark = "X" if side(game) > 0 else "O"

    def run(dx, dy):
        x, y, length = at % game.columns + dx, at // game.columns + dy, 0
        while 0 <= x < game.columns and 0 <= y < game.rows and game.marks[y * game.columns + x] == mark:
            x, y, length = x + dx, y + dy, length + 1
        return length

    wins = any(1 + run(dx, dy) + run(-dx, -dy) >= game.k for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)))
    return game._replace(marks=game.marks[:at] + mark + game.marks[at + 1 :], won=side(game) * wins)


def children(game):
    empty = [] if game.won else [at for at, mark in enumerate(game.marks) if mark == "."]
    return {f"{chr(ord('a') + at % game.columns)}{at // game.columns + 1}": place(game, at) for at in empty}


@cache
def minimax(game):
    """The margin, and the moves left when the loser delays: with the winner hurrying, and with the winner dawdling."""
    results = [minimax(child) for child in children(game).values()]
    if not results:
        return game.won, 0, 0
    margin = side(game) * max(side(game) * result[0] for result in results)
    best = [result for result in results if result[0] == margin]
    hurried = (min if margin == side(game) else max)(result[1] for result in best)
    return margin, 1 + hurried, 1 + max(result[2] for result in best)


def random_game(rng, columns, rows, k, empties):
    """Moves that leave about so many empty squares, and their game. They avoid leaving a win in one where they can."""
    game, moves = start(columns, rows, k), []
    while game.marks.count(".") > empties:
        going = [(move, child) for move, child in children(game).items() if not child.won]
        if not going:
            break
        rng.shuffle(going)
        quiet = (each for each in going if not any(reply.won for reply in children(each[1]).values()))
        move, game = next(quiet, going[0])
        moves.append(move)
    return " ".join(moves), game
