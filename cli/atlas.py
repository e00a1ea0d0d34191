"""`mijnlieff atlas`: many boards and hands, solved as one job."""

import argparse
import json
from dataclasses import replace

from mijnlieff.cluster.job import Outcome
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game, winner_of
from mijnlieff.core.layout import Layout
from mijnlieff.core.layout_text import NAMED_LAYOUTS
from mijnlieff.games.mijnlieff.box import boxed_layouts, upright
from mijnlieff.games.mijnlieff.rules import Rules
from mijnlieff.results.compare.verdicts import tally_in_words, varying_settings
from mijnlieff.results.data import ATLASES
from mijnlieff.results.store.files import write_atomically
from mijnlieff.results.store.folder import RunFolder, new_folder
from mijnlieff.results.store.run import RESULT_FILE, read_run
from mijnlieff.results.store.schema import Job

from .config import Settings, add_run_arguments, settings_from
from .launch import Finished, launch
from .text import table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shipped", action="store_true", help="copy the shipped results to a run folder; no search")
    add_run_arguments(
        parser, "0 (the default) for each board's margin, 1 for every first move's, 2 for every opening's"
    )


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, 0)
    finished = _copy_shipped(settings, args) if args.shipped else _solve(settings, args)
    stored = finished.outcome.run
    margins = {game: stored.tree(game).value() for game in stored.job.games}
    if args.json:
        boards = [
            {**game.settings(), "margin": margin, "winner": winner_of(margin)} for game, margin in margins.items()
        ]
        print(json.dumps({"boards": boards, "depth": stored.job.depth, "shipped": args.shipped, **finished.facts()}))
    else:
        copied = f"These are the shipped results, not a new search. Copied to {stored.folder / RESULT_FILE}"
        print(
            f"With perfect play, {tally_in_words(map(winner_of, margins.values()))}.",
            _table(margins),
            copied if args.shipped else finished.footer(),
            sep="\n\n",
        )
    return 0


def _solve(settings: Settings, args: argparse.Namespace) -> Finished:
    if "layout" not in settings.rules and all(isinstance(game, Rules) for game in settings.games()):
        settings = replace(settings, rules={"layout": [str(each) for each in boxed_layouts()], **settings.rules})
    return launch(Job("atlas", settings.games(), "", settings.depth, settings.table_mb), settings, args)


def _copy_shipped(settings: Settings, args: argparse.Namespace) -> Finished:
    if args.depth is not None or set(settings.rules) - {"gaps"}:
        raise InputError("--shipped has fixed boards, hands and depth: only --gaps chooses among its results")
    source = ATLASES[settings.game().settings()["gaps"]]
    shipped = read_run(source)
    with RunFolder(settings.out or new_folder("atlas")) as folder:
        if folder.stored:
            raise InputError(f"{folder.path} already holds a run; choose another --out")
        write_atomically(folder.path / RESULT_FILE, source.read_bytes())
    return Finished(Outcome(replace(shipped, folder=folder.path), reused=shipped.expected), seconds=0)


def _table(margins: dict[Game, int]) -> str:
    """A row for each game, with the settings in which they differ."""
    settings = [game.settings() for game in margins]
    shown = varying_settings(margins) or list(settings[0])
    rows = [
        [*(each.get(key, "") for key in shown), game.in_words(margin)]
        for each, (game, margin) in zip(settings, margins.items(), strict=True)
    ]
    if "layout" not in shown:
        return table([*shown, "result"], rows)
    names = {upright(Layout.parse(name)): name for name in NAMED_LAYOUTS}
    named = [[*row, names.get(upright(game.board), "")] for row, game in zip(rows, margins, strict=True)]
    return table([*shown, "result", "name"], named)
