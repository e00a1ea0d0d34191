"""Mijnlieff and minimax in plain Python. It shares no code with the solver, which the tests hold to it."""

from functools import cache
from itertools import groupby, product
from typing import NamedTuple

KINDS = ("pusher", "straight", "diagonal", "puller")


class Plain(NamedTuple):
    squares: frozenset
    cross: bool
    patterns: str  # Each changed tile's reach is `kind=pattern`, between commas.
    placed: tuple  # These are each player's squares.
    hands: tuple  # These are each player's tiles, sorted.
    player: int
    allowed: frozenset  # These are the squares for this move. There are none once the game is over.


def start(layout, hand, gaps="block", opening="outside", patterns=""):
    rows = layout.split("/")[::-1]
    squares = frozenset((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "x")
    hands = [
        tuple(sorted(kind for kind, n in (part.split("=") for part in each.split(",")) for _ in range(int(n))))
        for each in hand.split("/")
    ]
    outside = {(x, y) for x, y in squares if not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= squares}
    allowed = (squares if opening == "anywhere" else frozenset(outside)) if hands[0] else frozenset()
    return Plain(squares, gaps == "cross", patterns, (frozenset(), frozenset()), (hands[0], hands[-1]), 0, allowed)


def empty(game):
    return game.squares - game.placed[0] - game.placed[1]


def is_over(game):
    return not game.allowed


@cache
def reach(squares, cross, patterns, tile, origin):
    """The other squares that a tile on `origin` allows, whether they are empty or not."""
    from_x, from_y = origin
    pattern = dict(entry.split("=") for entry in patterns.split(",") if entry).get(tile, tile)
    name = pattern.removeprefix("not:")

    def allows(x, y):
        dx, dy = x - from_x, y - from_y
        distance = max(abs(dx), abs(dy))
        if name in ("pusher", "puller"):
            return (distance == 1) == (name == "puller")
        if name in ("knight", "anywhere"):
            return name == "anywhere" or sorted([abs(dx), abs(dy)]) == [1, 2]
        if name in ("straight", "diagonal", "queen"):
            aligned = (name != "diagonal" and dx * dy == 0) or (name != "straight" and abs(dx) == abs(dy))
            between = {(from_x + dx // distance * i, from_y + dy // distance * i) for i in range(distance)}
            return aligned and (cross or between <= squares)
        rows = name.split("/")
        down, across = divmod(name.index("o"), len(rows[0]) + 1)
        return 0 <= down - dy < len(rows) and 0 <= across + dx < len(rows[0]) and rows[down - dy][across + dx] == "x"

    return {square for square in squares - {origin} if allows(*square) == (name == pattern)}


def moves(game):
    return product(set(game.hands[game.player]), game.allowed)


def children(game):
    """Each legal move, by name, and the game after it and any forced pass."""
    return {f"{tile}@{chr(ord('a') + x)}{y + 1}": place(game, tile, (x, y)) for tile, (x, y) in moves(game)}


def place(game, tile, square):
    squares, cross, patterns, placed, hands, player, _ = game
    at = hands[player].index(tile)
    hand = hands[player][:at] + hands[player][at + 1 :]
    if player == 0:
        placed = placed[0] | {square}, placed[1]
        hands = hand, hands[1]
    else:
        placed = placed[0], placed[1] | {square}
        hands = hands[0], hand
    free = squares - placed[0] - placed[1]
    if not hands[1 - player] or not free:
        return Plain(squares, cross, patterns, placed, hands, 1 - player, frozenset())
    if replies := free & reach(squares, cross, patterns, tile, square):
        return Plain(squares, cross, patterns, placed, hands, 1 - player, replies)
    return Plain(squares, cross, patterns, placed, hands, player, free if hand else frozenset())  # The opponent passes.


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
    margins = [minimax(place(game, *move)) for move in moves(game)]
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
