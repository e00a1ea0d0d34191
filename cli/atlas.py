"""`mijnlieff atlas`: many boards and hands, solved as one job."""

import argparse
import json
from itertools import zip_longest

from mijnlieff.base.errors import InputError
from mijnlieff.cluster.jobs import atlas_job, shipped_atlas
from mijnlieff.results.store.run import RESULT_FILE

from .config import Config, add_run_arguments, limit_boards, read_config
from .launch import job_facts, launch
from .options import advise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shipped", action="store_true", help="copy the shipped results to a run folder; no search")
    depths = "0 (the default) gives each board's margin, 1 every first move's, 2 every opening's; auto suits the cores"
    add_run_arguments(parser, depths)


def run(args: argparse.Namespace) -> int:
    config = read_config(args)
    if args.shipped:
        return _copy_shipped(config, args)
    games = config.games()
    if "layout" not in config.rules:
        on_each = [game.on_each_board() for game in games]
        limit_boards(sum(map(len, on_each)))
        # This order keeps each board's games together.
        games = tuple(game for board in zip_longest(*on_each) for game in board if game)
    advise(games, config.rules)
    return launch(atlas_job(games, **config.own), config.settings, args, shipped=False)


def _copy_shipped(config: Config, args: argparse.Namespace) -> int:
    if args.depth is not None or set(config.rules) - {"gaps"}:
        raise InputError("--shipped has fixed boards, hands and depth: only --gaps chooses among its results")
    if args.dry_run:
        raise InputError("--shipped only copies a file, so there is nothing for --dry-run to guess")
    copy = shipped_atlas(config.game().settings()["gaps"], config.settings.out)
    summary = copy.job.summary(copy)
    if args.json:
        print(json.dumps({**summary.facts, "shipped": True, **job_facts(copy)}))
    else:
        file = copy.path.absolute() / RESULT_FILE
        print(summary.text, f"These are the shipped results, not a new search. Copied to {file}", sep="\n\n")
    return 0
