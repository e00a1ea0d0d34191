"""`mijnlieff count`: walks the games of the published search, on Ray."""

import argparse
import json
from collections import Counter

from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.games.mijnlieff.rules import Rules
from mijnlieff.results.compare.verdicts import value_in_words
from mijnlieff.results.store.schema import Job

from .config import add_run_arguments, settings_from
from .launch import launch
from .text import table

PUBLISHED_GAMES = 1_132_845_697  # Kate Morley's figure, which ours is compared with


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args)
    rules = settings.game()
    if not isinstance(rules, Rules):
        raise InputError("game: count repeats a published search of Mijnlieff; `mijnlieff census` counts other games")
    finished = launch(Job("count", (rules,), table_mb=settings.table_mb), settings, args)
    by_first_move: Counter[str | None] = Counter()
    for row in finished.outcome.run.subtrees:
        by_first_move[row.first_move] += row.games
    games, winner = by_first_move.total(), finished.outcome.run.tree().winner(rules.start())
    matches = games == PUBLISHED_GAMES if rules == Rules() else None
    if args.json:
        facts = {"games": games, "winner": winner, "matches_published": matches, "first_moves": by_first_move}
        print(json.dumps({**facts, **finished.facts()}))
    else:
        comparison = {
            True: "which equals the count that Kate Morley published",
            False: f"which is NOT the published {PUBLISHED_GAMES:,}",
            None: "for which there is no published count",
        }
        print(f"The search reaches {games:,} games, {comparison[matches]}.")
        print(f"With perfect play: {value_in_words(rules, None, winner)}.\n")
        rows = [(move, count, f"{count / games:.1%}") for move, count in by_first_move.items()]
        print(table(["first move", "games", "share"], rows, "<>>"), finished.footer(), sep="\n\n")
    if matches is False:
        raise MijnlieffError("the count differs from the published one: this is a bug")
    return 0
