"""`mijnlieff prove`: one position's exact margin, from many cores."""

import argparse
import json
from functools import partial

from mijnlieff.cluster.jobs import prove
from mijnlieff.display.status import warn
from mijnlieff.display.terminal import after
from mijnlieff.results.compare.verdicts import proof_in_words
from mijnlieff.results.store.proof import ProofTree

from .config import add_run_arguments, settings_from
from .launch import footer, job_facts, launch, show_forecast
from .options import add_position_argument, advise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    parser.add_argument("--shipped", action="store_true", help="begin with the rows of this board's shipped proof")
    add_run_arguments(parser, "how many moves to split by at least (default: 1)")


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, 1)
    root = settings.game().parse(" ".join(args.moves))
    advise([root.rules], settings.rules)
    if args.shipped:
        warn("a new run begins with the shipped proof's rows, and searches only what they lack")
    job = partial(prove, root, settings.depth, shipped=args.shipped)
    if args.dry_run:
        return show_forecast(job, settings, args)
    finished = launch(job, settings, args)
    tree = finished.tree()
    assert isinstance(tree, ProofTree)
    if args.json:
        value = {name: getattr(finished, name) for name in ("margin", "winner", "at_least", "at_most")}
        print(json.dumps({**value, "best_move": tree.best_move, "depth": tree.depth, **job_facts(finished)}))
        return 0
    print(
        f"With perfect play{after(root.text)}: {root.rules.in_words(tree.value())}.",
        *proof_in_words(finished),
        sep="\n",
    )
    print(f"\n{footer(finished)}")
    return 0
