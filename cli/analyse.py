"""`mijnlieff analyse`: one position, or one for each line of standard input."""

import argparse
import io
import json
import sys
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from mijnlieff.analysis.oracle import Book, Option
from mijnlieff.analysis.position import Analysis, analyse_in_stages
from mijnlieff.core.errors import InputError
from mijnlieff.core.interface import Game, State
from mijnlieff.core.status import warn_if_long
from mijnlieff.core.wording import counted, sentence
from mijnlieff.games import make_game

from .options import add_game_arguments, add_json_argument, encoding_of, game_from
from .text import wrapped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("moves", nargs="*", metavar="MOVES", help="the moves so far; - reads one position a line")
    parser.add_argument("--brief", action="store_true", help="find the position's value only")
    parser.add_argument("--no-book", action="store_true", help="search, even where the opening book has the answer")
    parser.add_argument("--book", metavar="FILE", help="use this book, made by `mijnlieff book`, not the shipped one")
    add_json_argument(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = game_from(args)
    book = _book(rules, args)
    if args.moves == ["-"]:
        return _answer_lines(rules, book, args)
    _answer(rules.parse(" ".join(args.moves)), book, args)
    return 0


def _book(rules: Game, args: argparse.Namespace) -> Book | None:
    if args.no_book or (args.book is None and rules != make_game()):
        return None
    from mijnlieff.results.store.book import opening_book

    book = opening_book(args.book)
    if book.rules != rules:
        raise InputError(f"book: {args.book} is for other rules: {' '.join(book.rules.settings().values())}")
    return book


def _answer_lines(rules: Game, book: Book | None, args: argparse.Namespace) -> int:
    failed = False
    for number, line in _input_lines():
        try:
            position = rules.parse(line)
        except InputError as error:
            failed = True
            print(f"mijnlieff: line {number}: {error}", file=sys.stderr, flush=True)
            if args.json:  # so that answers and positions stay in step
                print(json.dumps({"input": line, "error": str(error)}), flush=True)
            continue
        _answer(position, book, args, label=f"{' '.join(position.moves) or 'the start'}: ")
        if not (args.json or args.brief):
            print(flush=True)
    return 2 if failed else 0


def _input_lines() -> Iterator[tuple[int, str]]:
    """Numbered lines, without comments and empty rows. The empty board is written `start`."""
    source = sys.stdin.buffer
    assert isinstance(source, io.BufferedReader)
    for number, line in enumerate(io.TextIOWrapper(source, encoding_of(source.peek(2)), errors="replace"), 1):
        line = line.partition("#")[0].strip()
        if line.strip(",; \t"):
            yield number, "" if line.lower() == "start" else line


def _answer(position: State, book: Book | None, args: argparse.Namespace, label: str = "") -> None:
    def print_headline(analysis: Analysis) -> None:
        if not args.json:
            print(label + _headline(analysis), flush=True)

    warn_if_long(position.effort() * (1 if args.brief else len(position.legal_moves()) / 4))
    analysis = analyse_in_stages(position, book, brief=args.brief, on_margin=print_headline)
    if args.json:
        print(json.dumps(_as_json(analysis, args.brief)), flush=True)
    elif not args.brief:
        print(_details(analysis), flush=True)


def _as_json(analysis: Analysis, brief: bool) -> dict[str, Any]:
    def length(of: Analysis | Option) -> dict[str, int | None]:
        return {"moves_to_end": of.moves_to_end} if analysis.position.rules.is_race and not brief else {}

    answer = {
        "moves": " ".join(analysis.position.moves),
        "margin": analysis.margin,
        "winner": analysis.winner,
        "to_move": analysis.to_move,
        "book": analysis.from_book,
    }
    if brief:
        return answer
    options = [{"move": option.move, "margin": option.margin, **length(option)} for option in analysis.options]
    return {**answer, **length(analysis), "best": analysis.best, "options": options, "line": analysis.line}


def _in_words(rules: Game, margin: int, moves_to_end: int | None) -> str:
    return rules.in_words(margin) + (f", in {counted(moves_to_end, 'move')}" if moves_to_end else "")


def _headline(analysis: Analysis) -> str:
    verdict = _in_words(analysis.position.rules, analysis.margin, analysis.moves_to_end)
    source = " (from the opening book)" if analysis.from_book else ""
    return f"The game is over: {verdict}." if analysis.position.is_over else f"With perfect play: {verdict}{source}."


def _details(analysis: Analysis) -> str:
    position = analysis.position
    parts = ["", str(position)]
    if not position.is_over:
        parts += [
            "",
            wrapped("Best moves: ", analysis.best),
            wrapped("A best line: ", analysis.line),
            "",
            "Every move:",
        ]
        for outcome, options in groupby(analysis.options, lambda option: (option.margin, option.moves_to_end)):
            parts += [
                f"  {sentence(_in_words(position.rules, *outcome))}:",
                wrapped("    ", [option.move for option in options]),
            ]
    return "\n".join(parts)
