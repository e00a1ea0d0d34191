"""`mijnlieff match`: seeded games between two levels, from each opening."""

import argparse
import json
import shlex
from functools import partial

from mijnlieff.analysis.opponent import LEVELS
from mijnlieff.cluster.jobs import match
from mijnlieff.results.compare.chances import RESULTS
from mijnlieff.results.compare.choice import Choice
from mijnlieff.results.compare.matches import Standings

from .compare.matches import standings_in_words
from .config import add_run_arguments, settings_from
from .launch import footer, job_facts, launch, show_forecast
from .options import add_position_argument, advise
from .solve import DEFAULT_DEPTH


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    levels = f"{', '.join(LEVELS)} (default: casual)"
    parser.add_argument("--first", default="casual", metavar="LEVEL", help=f"the first player: {levels}")
    parser.add_argument("--second", default="casual", metavar="LEVEL", help="the second player, likewise")
    parser.add_argument("--games", type=int, default=100, metavar="N", help="from each opening (default: 100)")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the same gives the same games (default: 0)")
    parser.add_argument("--depth", help=f"how many moves each opening has (default: {DEFAULT_DEPTH})")
    resume = "state that any code of your own is unchanged, so that the games in --out are kept; levels need no flag"
    parser.add_argument("--resume", action="store_true", help=resume)
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, DEFAULT_DEPTH)
    root = settings.game().parse(" ".join(args.moves))
    advise([root.rules], settings.rules)
    job = partial(match, root, args.first, args.second, args.games, settings.depth, seed=args.seed, resume=args.resume)  # type: ignore[arg-type]
    if args.dry_run:
        return show_forecast(job, settings, args)
    finished = launch(job, settings, args)
    depth = finished.job.depth or 0
    found = Standings(finished, Choice(depth=min(1, depth)))
    if args.json:
        counts = {str(result): found.whole.counts[result] for result in RESULTS}
        facts = {"games": finished.games, **counts, "depth": depth, "guesses": found.whole.guesses}
        print(json.dumps({**facts, **job_facts(finished)}))
        return 0
    more = f"To rank every opening: {shlex.join(['mijnlieff', 'compare', str(finished.path)])}\n" * (depth > 1)
    print(standings_in_words(found), more + footer(finished), sep="\n\n")
    return 0
