"""Play the level `perfect` at five in a row, against a player that makes and blocks threats.

    python -m benchmarks.five_in_a_row

It moves first in the even games, and second in the odd ones. The exit status is 1 if it loses any.
"""

import argparse
import sys
import time
from collections import Counter
from random import Random

from mijnlieff import MijnlieffError, State
from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import opponent_for
from mijnlieff.core.layout import squares_in
from mijnlieff.core.players import PLAYERS, sign_of
from mijnlieff.games import make_game
from mijnlieff.results import opening_book

from . import Figures
from .summary import as_table

_GROWTH = 5  # A line counts this many times more for each square that a player holds on it.
_DEFENCE = 0.8  # The opponent's lines count this much, against the player's own.
_WHIM = 0.3  # Each square's score is raised by a random share of itself, up to this.


def threatening_move(position: State, chance: Random) -> str:
    """Win, or else block a win, or else make or stop a double threat. Otherwise take a square on strong lines."""
    rules = position.rules
    own, other = position.owners[:: sign_of(position.to_move)]
    empty = rules.board.everywhere & ~(own | other)
    scores = dict.fromkeys(squares_in(empty), 0.0)
    for held, blocked, weight in (own, other, 1), (other, own, _DEFENCE):
        for line in (line for line in rules.masks.lines if not line & blocked):
            for square in squares_in(line & empty):
                scores[square] += weight * _GROWTH ** (line & held).bit_count()

    def priority(square: int) -> tuple[bool | float, ...]:
        bit = 1 << square
        wins = (bit in rules.masks.completions(held, empty) for held in (own, other))
        forks = (len(rules.masks.completions(held | bit, empty & ~bit)) > 1 for held in (own, other))
        return *wins, *forks, scores[square] * (1 + _WHIM * chance.random())

    return rules.board.names[max(scores, key=priority)]


def play_game(start: State, number: int, seconds: float) -> tuple[str, Figures]:
    """Play one seeded game. Return its result for `perfect`, and figures on that level's moves."""
    side = PLAYERS[number % 2]
    searcher = start.rules.searcher()  # Each game has an empty table.
    computer = opponent_for(start, "perfect", None, number, Judge(opening_book(rules=start.rules), lambda _: searcher))
    chance = Random(number)
    position = start
    guesses = 0
    times = []
    while not position.is_over:
        if position.to_move == side:
            began = time.perf_counter()
            thought = computer.choose(position, seconds)
            times.append(time.perf_counter() - began)
            guesses += thought.is_guess
            position = position.play(thought.move)
        else:
            position = position.play(threatening_move(position, chance))
    result = {1: "won", 0: "drawn", -1: "lost"}[sign_of(side) * position.lead]
    print(f"Game {number}, {result} as the {side} player: {position.text}", file=sys.stderr, flush=True)
    return result, {"moves": len(times), "not_proved_best": guesses, "longest_seconds": max(times)}


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="mnk:8,8,5", help="an m,n,k game (default: %(default)s)")
    parser.add_argument("--games", type=int, default=40, help="how many to play (default: %(default)s)")
    parser.add_argument("--seconds", type=float, default=2, help="the search for each move (default: %(default)s)")
    args = parser.parse_args(argv)
    try:
        rules = make_game(args.game)
    except MijnlieffError as error:
        parser.error(str(error))
    if not (rules.mnk and args.games > 1 and args.seconds > 0):
        parser.error("give an m,n,k game, at least two games, and some seconds")
    games = [play_game(rules.start(), number, args.seconds) for number in range(args.games)]
    section = {}
    for parity, side in enumerate(PLAYERS):
        results, figures = zip(*games[parity::2], strict=True)
        section[f"as the {side} player"] = {
            **{result: Counter(results)[result] for result in ("won", "drawn", "lost")},
            **{name: sum(each[name] for each in figures) for name in ("moves", "not_proved_best")},
            "longest_seconds": max(each["longest_seconds"] for each in figures),
        }
    print(as_table(f"perfect at {args.game}", section))
    if any(result == "lost" for result, _ in games):
        sys.exit(1)


if __name__ == "__main__":
    main()
