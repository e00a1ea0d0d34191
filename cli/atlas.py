"""`mijnlieff atlas`: many boards and hands, solved as one job."""

import argparse
import json
from functools import partial
from itertools import zip_longest

from mijnlieff.base.errors import InputError
from mijnlieff.cluster.jobs import atlas, shipped_atlas
from mijnlieff.core.game import Game
from mijnlieff.core.players import winner_of
from mijnlieff.display.terminal import table
from mijnlieff.results.compare.verdicts import tally_in_words, varying_settings
from mijnlieff.results.store.run import RESULT_FILE, Run

from .config import MAX_BOARDS, Settings, add_run_arguments, settings_from
from .launch import footer, job_facts, launch, show_forecast
from .options import advise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shipped", action="store_true", help="copy the shipped results to a run folder; no search")
    add_run_arguments(
        parser, "0 (the default) for each board's margin, 1 for every first move's, 2 for every opening's"
    )


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, 0)
    if args.shipped and (args.depth is not None or set(settings.rules) - {"gaps"}):
        raise InputError("--shipped has fixed boards, hands and depth: only --gaps chooses among its results")
    if args.dry_run:
        if args.shipped:
            raise InputError("--shipped only copies a file, so there is nothing for --dry-run to guess")
        return show_forecast(_job(settings), settings, args)
    if args.shipped:
        finished = shipped_atlas(settings.game().settings()["gaps"], settings.job.get("out"))
    else:
        finished = launch(_job(settings), settings, args)
    margins = {game: finished.tree(game).value() for game in finished.job.games}
    if args.json:
        boards = [
            {**game.settings(), "margin": margin, "winner": winner_of(margin)} for game, margin in margins.items()
        ]
        print(
            json.dumps({"boards": boards, "depth": finished.job.depth, "shipped": args.shipped, **job_facts(finished)})
        )
    else:
        copied = f"These are the shipped results, not a new search. Copied to {finished.path.absolute() / RESULT_FILE}"
        print(
            f"With perfect play, {tally_in_words(map(winner_of, margins.values()))}.",
            _table(margins),
            copied if args.shipped else footer(finished),
            sep="\n\n",
        )
    return 0


def _job(settings: Settings) -> partial[Run]:
    games = settings.games()
    if "layout" not in settings.rules:
        on_each = [game.on_each_board() for game in games]
        if (boards := sum(map(len, on_each))) > MAX_BOARDS:
            raise InputError(f"config: its lists make {boards:,} games, and the limit is {MAX_BOARDS:,}")
        games = tuple(game for board in zip_longest(*on_each) for game in board if game)  # each board's together
    advise(games, settings.rules)
    return partial(atlas, games, settings.depth)


def _table(margins: dict[Game, int]) -> str:
    """A row for each game, with the settings in which they differ."""
    shown = varying_settings(margins) or list(next(iter(margins)).settings())
    rows = [
        [number, *(game.settings().get(key, "") for key in shown), game.in_words(margin)]
        for number, (game, margin) in enumerate(margins.items(), 1)
    ]
    if "layout" not in shown:
        return table(["board", *shown, "result"], rows, ">")
    named = [[*row, game.board_name or ""] for row, game in zip(rows, margins, strict=True)]
    return table(["board", *shown, "result", "name"], named, ">")
