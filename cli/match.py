"""`mijnlieff match`: seeded games between two levels, from each opening."""

import argparse
import shlex

from mijnlieff.analysis.opponent import LEVELS
from mijnlieff.cluster.jobs import match_job
from mijnlieff.results.compare.choice import Choice
from mijnlieff.results.compare.matches import Standings
from mijnlieff.results.store.run import Run

from .compare.matches import standings_in_words
from .config import add_run_arguments, read_config
from .launch import launch
from .options import add_book_arguments, add_position_argument, book_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--first", metavar="LEVEL", help=f"the first player: {', '.join(LEVELS)} (default: casual)")
    parser.add_argument("--second", metavar="LEVEL", help="the second player, from the same levels (default: casual)")
    parser.add_argument("--games", metavar="N", help="how many games to play from each opening (default: 100)")
    parser.add_argument("--seed", metavar="S", help="random seed; the same seed gives the same games (default: 0)")
    add_book_arguments(parser)
    add_run_arguments(parser, "how many moves each opening has (default: 2)")


def run(args: argparse.Namespace) -> int:
    config = read_config(args, "first", "second", "games", "seed")
    job = match_job(config.position(args.moves), **config.own, **book_settings(args))
    return launch(job, config.settings, args, _in_words)


def _in_words(run: Run) -> str:
    depth = run.job.depth or 0
    text = standings_in_words(Standings(run, Choice(depth=min(1, depth))))
    command = shlex.join(["mijnlieff", "compare", str(run.path)])
    return f"{text}\n\nTo rank every opening: {command}" if depth > 1 else text
