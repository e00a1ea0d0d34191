"""`mijnlieff analyse`: analyses one position, or one for each line of standard input."""

import argparse
import json
import sys
from dataclasses import asdict
from typing import Any

from mijnlieff.analysis.book import Book, from_sources
from mijnlieff.analysis.oracle import Oracle
from mijnlieff.analysis.phrases import line_of_play, win_in_words, wins_at_once
from mijnlieff.analysis.position import Analysis, analyse_in_stages
from mijnlieff.analysis.values import MoveValues
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import listed, shortened
from mijnlieff.core.bounds import UNBOUNDED
from mijnlieff.core.cost import CostGuess
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.core.verdicts import verdict
from mijnlieff.display.status import warn
from mijnlieff.display.terminal import wrapped

from . import options
from .reading import input_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_position_argument(parser, "; or - to read one position per line from standard input")
    parser.add_argument("--brief", action="store_true", help="find only the position's margin, and not each move's")
    options.add_book_arguments(parser)
    options.add_json_argument(parser)
    options.add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = options.game_from(args)
    book = options.book_from(args, rules)
    if args.moves == ["-"]:
        return _answer_lines(rules, book, args)
    _answer(rules.parse(" ".join(args.moves)), book, args)
    return 0


def _answer_lines(rules: Game, book: Book | None, args: argparse.Namespace) -> int:
    """Answer each line of standard input, and return the exit status."""
    status = 0
    for number, line in input_lines():
        try:
            position = rules.parse(line)
        except InputError as error:
            status = 2
            warn(f"line {number}: {error}")
            if args.json:  # An error gets a line too, so that answers and positions stay in step.
                print(json.dumps({"input": shortened(line), "error": str(error)}), flush=True)
            continue
        _answer(position, book, args, label=f"{position.text or 'the start'}: ")
        if not (args.json or args.brief):
            print(flush=True)
    return status


def _answer(position: State, book: Book | None, args: argparse.Namespace, label: str = "") -> None:
    oracle = Oracle(book)
    named: list[str] = []

    def print_headline(analysis: Analysis) -> None:
        named.extend(analysis.sources)
        if not args.json:
            print(label + analysis.headline(), flush=True)
        if not args.brief and position.rules.paces:  # The other moves may take hours to settle.
            for move in wins_at_once(position):
                print(f"{win_in_words(position, move)}.", file=sys.stderr if args.json else sys.stdout, flush=True)

    _warn_before_searching(position, Oracle(book), brief=args.brief)
    analysis = analyse_in_stages(position, oracle, brief=args.brief, on_margin=print_headline)
    if args.json:
        print(json.dumps(_as_json(analysis, args.brief)), flush=True)
    elif not args.brief:
        print(_details(analysis), flush=True)
        if unnamed := [name for name in analysis.sources if name not in named]:
            print(f"\nSome of these margins are from {listed(unnamed)}.", flush=True)


def _warn_before_searching(position: State, oracle: Oracle, *, brief: bool) -> None:
    """If the search will be long, say so, and say what is known without it."""
    asked = [position] if brief or position.is_over else [child for child, _ in position.distinct_children()]
    effort = sum(each.effort() for each in asked if oracle.known(each).margin is None)
    known = oracle.known(position)
    if known.margin is None and known != UNBOUNDED:
        warn(f"{verdict(position.rules, known)}{from_sources(oracle.sources)}; searching for the rest")
    if warning := CostGuess.of(effort, position.rules.effort_error).warning():
        values = MoveValues(position, oracle)
        values.update()
        if oracle.sources and (moves := values.leading):
            result = verdict(position.rules, values.of_moves[moves[0]])
            warn(f"after {moves[0]}, {result}{from_sources(oracle.sources)}")
        print(warning, file=sys.stderr)


def _as_json(analysis: Analysis, brief: bool) -> dict[str, Any]:
    def with_any_length(facts: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in facts.items() if key != "moves_to_end" or analysis.position.rules.paces}

    answer = {
        "moves": analysis.position.text,
        "diagram": analysis.position.diagram,
        "margin": analysis.margin,
        "winner": analysis.winner,
        "to_move": analysis.to_move,
        "book": analysis.from_book,
        "sources": analysis.sources,
    }
    if brief:
        return answer
    answer |= {"moves_to_end": analysis.moves_to_end, "best": analysis.best, "strongest": analysis.strongest}
    answer |= {"options": [with_any_length(asdict(option)) for option in analysis.options], "line": analysis.line}
    return with_any_length(answer)


def _details(analysis: Analysis) -> str:
    position = analysis.position
    parts = [f"\n{position}\nDiagram: {position.diagram}"]
    if not position.is_over:
        parts += ["", wrapped("Best moves: ", analysis.strongest)]
        parts += [wrapped("A best line: ", line_of_play(position, analysis.line), ","), "\nEvery move:"]
        parts += [f"  {result}:\n{wrapped('    ', moves)}" for result, moves in analysis.moves_by_result().items()]
    return "\n".join(parts)
