"""`mijnlieff play`: a game against the solver, on a curses screen where there is one."""

import argparse
import sys

from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import LEVELS, opponent_for
from mijnlieff.core.players import PLAYERS
from mijnlieff.results import opening_book

from ..options import add_game_arguments, add_position_argument, game_from
from .ending import judged, record
from .match import Match
from .prompts import play_by_prompts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--side", choices=PLAYERS, default="first", help="the player that you are (default: first)")
    parser.add_argument("--level", choices=LEVELS, default="perfect", help="how well it plays (default: perfect)")
    parser.add_argument(
        "--prefer", choices=("fast", "slow"), help="in an m,n,k game, the quickest win (the default) or the longest"
    )
    parser.add_argument("--seed", type=int, help="repeat the computer's choices among equal moves")
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = game_from(args)
    start, judge = rules.parse(" ".join(args.moves)), Judge(opening_book(rules))
    match = Match(start, args.side, opponent_for(start, args.level, args.prefer, args.seed, judge), judge)
    try:
        if not _play_on_screen(match):
            play_by_prompts(match)
    finally:  # however it ends, the moves are not lost
        print(record(match), flush=True)
    if len(match.history) > 1:
        print(f"\n{judged(match)}")
    elif judge.book and judge.used_book:
        print(f"The hint was from {judge.book.name}.")
    return 0


def _play_on_screen(match: Match) -> bool:
    """False if there is no screen to play on."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        from .screen import has_screen, play_on_screen
    except ImportError:  # a Python built without curses
        return False
    if not has_screen():
        return False
    play_on_screen(match)
    print(match.position, end="\n\n")  # leaving the screen wiped it
    return True
