"""`mijnlieff census`: move sequences per ply, and all possible games."""

import argparse
import json
import time
from typing import Any

from mijnlieff.base.wording import counted
from mijnlieff.display.terminal import table
from mijnlieff.studies.census.counts import Census
from mijnlieff.studies.census.take import take_census

from .options import add_game_arguments, add_json_argument, game_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plies", type=int, metavar="N", help="stop after N placements (default: count whole games)")
    add_game_arguments(parser)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    rules = game_from(args, is_advised=False)
    started = time.perf_counter()
    census = take_census(rules, args.plies)
    if args.json:
        seconds = round(time.perf_counter() - started, 3)
        print(json.dumps({**_facts(census, args.plies), "rules": rules.settings(), "seconds": seconds}))
    else:
        print(*_headlines(census, args.plies), "", _by_ply(census), sep="\n")
    return 0


def _facts(census: Census, plies: int | None) -> dict[str, Any]:
    """Return the census as JSON data. Lists start at ply 1, and totals are given only if `plies` sets no limit."""
    facts: dict[str, Any] = {} if plies else {"games": census.games}
    facts |= {"perft": census.perft, "finished_by_ply": census.finished}
    if census.positions and census.classes:
        facts |= {"positions_by_ply": census.positions, "positions_up_to_symmetry_by_ply": census.classes}
        if not plies:
            facts["results"] = census.results
            facts["positions"] = 1 + sum(census.positions)
            facts["positions_up_to_symmetry"] = 1 + sum(census.classes)
    return facts


def _headlines(census: Census, plies: int | None) -> list[str]:
    if plies:
        reached = len(census.perft)
        line = f"{counted(census.perft[-1], 'sequence')} of {counted(reached, 'placement')}."
        return [f"{line} No game is longer." if plies > reached else line]
    games = counted(census.games, "possible game")
    if not (census.results and census.positions and census.classes):
        return [f"{games}."]
    first, second, drawn = census.results["first"], census.results["second"], census.results["draw"]
    return [
        f"{games}: the first player wins {first:,}, the second wins {second:,}, and {drawn:,} are drawn.",
        f"{1 + sum(census.positions):,} positions with the empty board, or {1 + sum(census.classes):,} up to symmetry.",
    ]


def _by_ply(census: Census) -> str:
    columns = {"ply": range(1, len(census.perft) + 1), "sequences": census.perft, "games ending": census.finished}
    if census.positions and census.classes:
        columns |= {"positions": census.positions, "up to symmetry": census.classes}
    return table(list(columns), zip(*columns.values(), strict=True), ">" * len(columns))
