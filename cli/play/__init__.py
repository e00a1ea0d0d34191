"""`mijnlieff play`: plays a game against the solver, on a curses screen if there is one."""

import argparse
import shlex
import sys

from mijnlieff.analysis.judge import Judge
from mijnlieff.analysis.opponent import LEVELS, opponent_for
from mijnlieff.analysis.review import review
from mijnlieff.core.players import PLAYERS
from mijnlieff.games import chosen_settings

from ..options import add_book_arguments, add_game_arguments, add_position_argument, book_from, game_from
from ..review import review_in_words
from .prompts import play_by_prompts
from .session import Session

REVIEW_SECONDS = 5.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--side", choices=PLAYERS, default="first", help="which player you are (default: first)")
    parser.add_argument("--level", choices=LEVELS, default="perfect", help="the computer's skill (default: perfect)")
    pace = "in an m,n,k game, whether the computer plays for the quickest win (the default) or the longest"
    parser.add_argument("--prefer", choices=("fast", "slow"), help=pace)
    parser.add_argument("--seed", type=int, help="random seed; with the same seed the computer makes the same choices")
    add_book_arguments(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    start = game_from(args).parse(" ".join(args.moves))
    judge = Judge(book_from(args, start.rules))
    session = Session(start, args.side, opponent_for(start, args.level, args.prefer, args.seed, judge))
    try:
        if not _play_on_screen(session):
            play_by_prompts(session)
    finally:  # The moves are printed however the game ends.
        print(_record(session), flush=True)
    if len(session.history) > 1:
        judged = review(session.position, book=judge.book, seconds=REVIEW_SECONDS)
        print(f"\n{review_in_words(judged)}")
    return 0


def _play_on_screen(session: Session) -> bool:
    """Play the game on a curses screen and return True, or return False at once if there is no such screen."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        from .screen import has_screen, play_on_screen
    except ImportError:  # Python may be built without curses.
        return False
    if not has_screen():
        return False
    play_on_screen(session)
    print(session.position, end="\n\n")  # Leaving the screen wiped the board.
    return True


def _record(session: Session) -> str:
    """Return the game's result, and a command that analyses its last position."""
    position = session.position
    flags = [word for name, value in chosen_settings(position.rules).items() for word in (f"--{name}", value)]
    side = "" if session.human == "first" else f", and add --side {session.human}"
    unfinished = f"The game is unfinished; to go on, put play in place of analyse{side}."
    command = shlex.join(["mijnlieff", "analyse", position.text, *flags])
    return f"{session.result() if position.is_over else unfinished}\n  {command}"
