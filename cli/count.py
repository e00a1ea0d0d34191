"""`mijnlieff count`: walks the games of the published search."""

import argparse
import json
from collections import Counter
from functools import partial

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.cluster.jobs import count
from mijnlieff.display.terminal import paragraphs, table
from mijnlieff.results.compare.verdicts import value_in_words

from .config import add_run_arguments, settings_from
from .launch import footer, job_facts, launch, show_forecast

_WHAT_IT_COUNTS = (
    "Those are the finished games that one search plays out, trying moves in a fixed order and stopping at each first "
    "win; they are not all possible games, which `mijnlieff census` counts."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    rules = settings.game()
    if args.dry_run:
        return show_forecast(partial(count, rules), settings, args)
    finished = launch(partial(count, rules), settings, args)
    by_first_move: Counter[str | None] = Counter()
    for row in finished.subtrees:
        by_first_move[row.first_move] += row.games
    games, winner, published = finished.games, finished.winner, rules.published_search().games
    matches = None if published is None else games == published
    if args.json:
        facts = {"games": games, "winner": winner, "matches_published": matches, "first_moves": by_first_move}
        print(json.dumps({**facts, **job_facts(finished)}))
    else:
        comparison = {
            True: "which equals the count that Kate Morley published",
            False: f"which is NOT the published {published or 0:,}",
            None: "for which there is no published count",
        }
        print(f"The search reaches {games:,} games, {comparison[matches]}.")
        print(paragraphs(_WHAT_IT_COUNTS))
        print(f"With perfect play: {value_in_words(rules, None, winner)}.\n")
        rows = [(move, share, f"{share / games:.1%}") for move, share in by_first_move.items()]
        print(table(["first move", "games", "share"], rows, "<>>"), footer(finished), sep="\n\n")
    if matches is False:
        raise MijnlieffError("the count differs from the published one: this is a bug")
    return 0
