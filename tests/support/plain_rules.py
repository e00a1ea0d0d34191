"""Mijnlieff and minimax in plain Python. It shares no code with the solver, which the tests hold to it."""

from functools import cache
from itertools import groupby
from typing import NamedTuple

KINDS = ("pusher", "straight", "diagonal", "puller")


class Plain(NamedTuple):
    squares: frozenset
    cross: bool
    anywhere: bool
    placed: tuple  # each player's squares
    hands: tuple  # each player's tiles, sorted
    player: int
    last: tuple | None  # the tile and square that limit this move


def start(layout, hand, gaps="block", opening="outside"):
    rows = layout.split("/")[::-1]
    squares = frozenset((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "x")
    hands = [
        tuple(sorted(kind for kind, n in (part.split("=") for part in each.split(",")) for _ in range(int(n))))
        for each in hand.split("/")
    ]
    return Plain(
        squares, gaps == "cross", opening == "anywhere", (frozenset(), frozenset()), (hands[0], hands[-1]), 0, None
    )


def empty(game):
    return game.squares - game.placed[0] - game.placed[1]


def is_over(game):
    return not game.hands[game.player] or not empty(game)


def allowed(game):
    free = empty(game)
    if free == game.squares and not game.anywhere:
        return {(x, y) for x, y in free if not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= game.squares}
    return free if game.last is None else free & reach(game.squares, game.cross, *game.last)


@cache
def reach(squares, cross, tile, origin):
    """The other squares that a tile on `origin` allows, whether they are empty or not."""
    from_x, from_y = origin

    def allows(x, y):
        dx, dy = x - from_x, y - from_y
        distance = max(abs(dx), abs(dy))
        if tile in ("pusher", "puller"):
            return (distance == 1) == (tile == "puller")
        aligned = dx * dy == 0 if tile == "straight" else abs(dx) == abs(dy)
        between = {(from_x + dx // distance * i, from_y + dy // distance * i) for i in range(distance)}
        return aligned and (cross or between <= squares)

    return {square for square in squares - {origin} if allows(*square)}


def children(game):
    """Each legal move, by name, and the game after it and any forced pass."""
    if is_over(game):
        return {}
    tiles = set(game.hands[game.player])
    legal = [(tile, square) for square in allowed(game) for tile in tiles]
    return {f"{tile}@{chr(ord('a') + x)}{y + 1}": place(game, tile, (x, y)) for tile, (x, y) in legal}


def place(game, tile, square):
    placed, hands = list(game.placed), list(game.hands)
    placed[game.player] |= {square}
    at = hands[game.player].index(tile)
    hands[game.player] = hands[game.player][:at] + hands[game.player][at + 1 :]
    after = Plain(game.squares, game.cross, game.anywhere, tuple(placed), tuple(hands), 1 - game.player, (tile, square))
    if not is_over(after) and not allowed(after):
        return after._replace(player=game.player, last=None)
    return after


@cache
def score(tiles):
    total = 0
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        for x, y in tiles:
            if (x - dx, y - dy) not in tiles:
                _, run = next(groupby((x + i * dx, y + i * dy) in tiles for i in range(len(tiles))))
                total += max(0, len(list(run)) - 2)
    return total


def lead(game):
    return score(game.placed[0]) - score(game.placed[1])


@cache
def minimax(game):
    margins = [minimax(child) for child in children(game).values()]
    return (min if game.player else max)(margins) if margins else lead(game)


def walk(game, order):
    """The published search: the winner as +1, 0 or −1 for the first player, and the games and positions it reaches."""
    after = children(game)
    if not after:
        return (lead(game) > 0) - (lead(game) < 0), 1, 1
    side = 1 - 2 * game.player
    best = -1
    games = 0
    positions = 1
    for move in (f"{tile}@{square}" for square in order for tile in KINDS):
        if move in after and best < 1:
            result, games_below, positions_below = walk(after[move], order)
            best = max(best, side * result)
            games += games_below
            positions += positions_below
    return side * best, games, positions
