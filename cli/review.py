"""`mijnlieff review`: judges every move of a game."""

import argparse
import json
from dataclasses import asdict

from mijnlieff.analysis.phrases import moves_in_words
from mijnlieff.analysis.review import JudgedMove, Review, review
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import listed
from mijnlieff.core.state import State
from mijnlieff.display.terminal import paragraphs, table, wrapped

from .options import add_book_arguments, add_game_arguments, add_json_argument, book_from, game_from
from .reading import game_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    game = "the game's moves, a file that holds them, or - to read them from standard input"
    parser.add_argument("moves", nargs="+", metavar="GAME", help=game)
    limit = "time limit; moves are judged from the last one back, until it runs out (default: %(default)s)"
    parser.add_argument("--seconds", type=float, default=60, metavar="S", help=limit)
    add_book_arguments(parser)
    add_json_argument(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    position = game_from(args).parse(game_text(args.moves))
    if not position.moves:
        raise InputError("the game has no moves to review; `mijnlieff analyse` takes a position")
    if not args.seconds > 0:
        raise InputError(f"--seconds: {args.seconds:g} should be more than 0")
    judged = review(position, book=book_from(args, position.rules), seconds=args.seconds)
    if args.json:
        facts = {"decisive": judged.decisive, "is_over": position.is_over, "book": judged.from_book}
        print(json.dumps({**facts, "sources": judged.sources, "moves": list(map(asdict, judged.moves))}))
    else:
        print(review_in_words(judged))
    return 0


def review_in_words(judged: Review) -> str:
    history = judged.position.history()
    rows = []
    for number, (move, after) in enumerate(zip(judged.moves, history[1:], strict=True), 1):
        remarks = move.faults_in_words(after.rules)
        if after.passed:
            remarks.append(f"then the {after.passed} player passes")
        rows.append([number, move.player, move.move, *move.margins_in_words(), "; ".join(remarks)])
    parts = [
        paragraphs(_headline(judged), _ending(judged)),
        table(["", "player", "move", "before", "after", ""], rows, "><<>><"),
        paragraphs("Before and after: the first player's margin with perfect play."),
        *(_slip(index + 1, move, history[index]) for index, move in enumerate(judged.moves) if move.is_slip),
    ]
    if judged.sources:
        parts.append(f"Some moves were judged from {listed(list(judged.sources))}.")
    return "\n\n".join(parts)


def _headline(judged: Review) -> str:
    in_words = judged.position.rules.in_words
    unjudged = [number for number, move in enumerate(judged.moves, 1) if move.before is None]
    caveat = f" There was no time to judge {_span(unjudged)}." if unjudged else ""
    if judged.decisive is not None:
        move = judged.moves[judged.decisive]
        assert move.before is not None and move.after is not None
        return (
            f"Move {judged.decisive + 1} decided the game: the {move.player} player's {move.move}. "
            f"Before it: {in_words(move.before)}. After it: {in_words(move.after)}.{caveat}"
        )
    if unjudged:
        return caveat.strip() + (" No later move changed who wins." if unjudged[-1] < len(judged.moves) else "")
    return f"No move changed who wins. With perfect play from the start: {in_words(judged.moves[0].before or 0)}."


def _span(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"move {numbers[0]}"
    is_unbroken = numbers[-1] - numbers[0] + 1 == len(numbers)
    return f"moves {numbers[0]} to {numbers[-1]}" if is_unbroken else f"moves {listed(list(map(str, numbers)))}"


def _ending(judged: Review) -> str:
    if judged.position.is_over:
        return judged.position.status()
    margin = judged.moves[-1].after
    outlook = "" if margin is None else f" With perfect play from here: {judged.position.rules.in_words(margin)}."
    return f"The game is unfinished.{outlook}"


def _slip(number: int, move: JudgedMove, before: State) -> str:
    lines = [
        paragraphs(f"Move {number}, the {move.player} player's {move.move}, {move.cost_in_words()}."),
        *([wrapped("  Why: ", move.cause.split())] if move.cause else []),
        wrapped("  Better: ", moves_in_words(before.rules, move.strongest).split()),
    ]
    if steps := move.punishing_line(before):
        lines.append(wrapped("  Punished by: ", steps, ","))
    return "\n".join(lines)
