"""`mijnlieff solve`: the exact margin of every opening."""

import argparse
import json
from functools import partial

from mijnlieff.cluster.jobs import solve
from mijnlieff.core.players import sign_of, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.terminal import after, table
from mijnlieff.results.store.tree import Tree

from .config import add_run_arguments, settings_from
from .launch import footer, job_facts, launch, show_forecast
from .options import add_position_argument, advise

DEFAULT_DEPTH = 2
_REPLIES_SHOWN = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    add_run_arguments(parser, f"how many moves to split by (default: {DEFAULT_DEPTH})")


def run(args: argparse.Namespace) -> int:
    settings = settings_from(args, DEFAULT_DEPTH)
    root = settings.game().parse(" ".join(args.moves))
    advise([root.rules], settings.rules)
    job = partial(solve, root, settings.depth)
    if args.dry_run:
        return show_forecast(job, settings, args)
    finished = launch(job, settings, args)
    tree, depth = finished.tree(), finished.job.depth
    margin = tree.value()
    if args.json:
        print(json.dumps({"margin": margin, "winner": winner_of(margin), "depth": depth, **job_facts(finished)}))
        return 0
    print(f"With perfect play{after(root.text)}: {root.rules.in_words(margin)}.\n")
    if depth and not root.is_over:
        print(_first_moves(tree, with_replies=depth > 1), end="\n\n")
    print(footer(finished))
    return 0


def _first_moves(tree: Tree, with_replies: bool) -> str:
    root = tree.root
    children = [child for child, _ in root.distinct_children()]
    children.sort(key=lambda child: -sign_of(root.to_move) * tree.value(child))
    header = ["move" if root.ply else "first move", "result"]
    rows = [[child.moves[-1], root.rules.in_words(tree.value(child))] for child in children]
    if with_replies:
        header.append("winning replies")
        for row, child in zip(rows, children, strict=True):
            row.append(_winning_replies(tree, child))
    twins = "\nEach move stands for its mirror images too." if len(children) < len(root.legal_moves()) else ""
    return table(header, rows) + twins


def _winning_replies(tree: Tree, position: State) -> str:
    if position.is_over or position.passed:
        return "none: the game is over" if position.is_over else "none: the opponent must pass"
    side = sign_of(position.to_move)
    gains = {reply: side * tree.value(position.play(reply)) for reply in position.legal_moves()}
    winning = sorted((reply for reply, gain in gains.items() if gain > 0), key=lambda reply: -gains[reply])
    shown = " ".join(winning[:_REPLIES_SHOWN]) + (" ..." if len(winning) > _REPLIES_SHOWN else "")
    return f"{len(winning)} of {len(gains)}" + (f": {shown}" if winning else "")
