"""`mijnlieff analyse`: one position, or one for each line of standard input."""

import argparse
import json
from itertools import groupby
from typing import Any

from mijnlieff.analysis.oracle import Book, Option, Oracle
from mijnlieff.analysis.position import Analysis, analyse_in_stages
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import counted, sentence, shortened
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.drawing import line_of_play
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import verdict
from mijnlieff.display.status import warn, warn_if_long
from mijnlieff.display.terminal import wrapped
from mijnlieff.results import opening_book

from .options import add_book_arguments, add_game_arguments, add_json_argument, add_position_argument, game_from
from .reading import input_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser, "; - reads one position a line")
    parser.add_argument("--brief", action="store_true", help="find the position's value only")
    add_book_arguments(parser)
    add_json_argument(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = game_from(args)
    book = None if args.no_book else opening_book(args.book, rules)
    if args.moves == ["-"]:
        return _answer_lines(rules, book, args)
    _answer(rules.parse(" ".join(args.moves)), book, args)
    return 0


def _answer_lines(rules: Game, book: Book | None, args: argparse.Namespace) -> int:
    failed = False
    for number, line in input_lines():
        try:
            position = rules.parse(line)
        except InputError as error:
            failed = True
            warn(f"line {number}: {error}")
            if args.json:  # so that answers and positions stay in step
                print(json.dumps({"input": shortened(line), "error": str(error)}), flush=True)
            continue
        _answer(position, book, args, label=f"{position.text or 'the start'}: ")
        if not (args.json or args.brief):
            print(flush=True)
    return 2 if failed else 0


def _answer(position: State, book: Book | None, args: argparse.Namespace, label: str = "") -> None:
    def print_headline(analysis: Analysis) -> None:
        if not args.json:
            print(label + _headline(analysis, book), flush=True)

    known = book.bounds(position) if book else Bounds()
    if book and known.margin is None and known != Bounds():
        warn(f"from {book.name}, {verdict(position.rules, known)}; searching for the rest")
    if known.margin is None or not args.brief:
        warn_if_long(position.effort() * (1 if args.brief else len(position.legal_moves()) / 4))
    analysis = analyse_in_stages(position, Oracle(book), brief=args.brief, on_margin=print_headline)
    if args.json:
        print(json.dumps(_as_json(analysis, args.brief)), flush=True)
    elif not args.brief:
        print(_details(analysis), flush=True)


def _as_json(analysis: Analysis, brief: bool) -> dict[str, Any]:
    def length(of: Analysis | Option) -> dict[str, int | None]:
        return {"moves_to_end": of.moves_to_end} if analysis.position.rules.paces and not brief else {}

    answer = {
        "moves": analysis.position.text,
        "diagram": analysis.position.diagram,
        "margin": analysis.margin,
        "winner": analysis.winner,
        "to_move": analysis.to_move,
        "book": analysis.from_book,
    }
    if brief:
        return answer
    options = [{"move": option.move, "margin": option.margin, **length(option)} for option in analysis.options]
    moves = {"best": analysis.best, "strongest": analysis.strongest, "options": options, "line": analysis.line}
    return {**answer, **length(analysis), **moves}


def _in_words(rules: Game, margin: int, moves_to_end: int | None) -> str:
    return rules.in_words(margin) + (f", in {counted(moves_to_end, 'move')}" if moves_to_end else "")


def _headline(analysis: Analysis, book: Book | None) -> str:
    result = _in_words(analysis.position.rules, analysis.margin, analysis.moves_to_end)
    source = f" (from {book.name})" if book and analysis.from_book else ""
    return f"The game is over: {result}." if analysis.position.is_over else f"With perfect play: {result}{source}."


def _details(analysis: Analysis) -> str:
    position = analysis.position
    parts = ["", str(position), f"Diagram: {position.diagram}"]
    if not position.is_over:
        parts += [
            "",
            wrapped("Best moves: ", analysis.strongest),
            wrapped("A best line: ", line_of_play(position, analysis.line), ","),
            "",
            "Every move:",
        ]
        for outcome, options in groupby(analysis.options, lambda option: (option.margin, option.moves_to_end)):
            parts += [
                f"  {sentence(_in_words(position.rules, *outcome))}:",
                wrapped("    ", [option.move for option in options]),
            ]
    return "\n".join(parts)
