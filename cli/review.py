"""`mijnlieff review`: every move of a game, judged."""

import argparse
import json
from dataclasses import asdict

from mijnlieff.analysis.oracle import Book
from mijnlieff.analysis.review import JudgedMove, Review, review
from mijnlieff.base.errors import InputError
from mijnlieff.base.wording import counted, signed
from mijnlieff.core.drawing import line_of_play, moves_in_words
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.terminal import paragraphs, table, wrapped
from mijnlieff.results import opening_book

from .options import add_book_arguments, add_game_arguments, add_json_argument, game_from
from .reading import game_text

DEFAULT_SECONDS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "moves", nargs="+", metavar="GAME", help="its moves; or a file of them, or - for standard input"
    )
    limit = f"how long to search, going back from the last move (default: {DEFAULT_SECONDS})"
    parser.add_argument("--seconds", type=float, default=DEFAULT_SECONDS, metavar="S", help=limit)
    add_book_arguments(parser)
    add_json_argument(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = game_from(args)
    position = rules.parse(game_text(args.moves))
    if not position.moves:
        raise InputError("the game has no moves to review; `mijnlieff analyse` takes a position")
    if not args.seconds > 0:
        raise InputError(f"--seconds: {args.seconds:g} should be more than 0")
    book = None if args.no_book else opening_book(args.book, rules)
    judged = review(position, book=book, seconds=args.seconds)
    if args.json:
        facts = {"decisive": judged.decisive, "is_over": position.is_over, "book": judged.from_book}
        print(json.dumps({**facts, "moves": list(map(asdict, judged.moves))}))
    else:
        print(review_in_words(judged, book))
    return 0


def review_in_words(judged: Review, book: Book | None) -> str:
    history, moves = judged.position.history(), judged.moves
    rows = []
    for number, (each, after) in enumerate(zip(moves, history[1:], strict=True), 1):
        margins = ("?" if margin is None else signed(margin) for margin in (each.before, each.after))
        passing = f"then the {after.passed} player passes" if after.passed else ""
        remarks = [cost_in_words(each), missed_win_in_words(after.rules, each), passing]
        rows.append([str(number), each.player, each.move, *margins, "; ".join(filter(None, remarks))])
    parts = [
        paragraphs(_headline(judged), _ending(judged)),
        table(["", "player", "move", "before", "after", ""], rows, "><<>><"),
        paragraphs("Before and after: the first player's margin with perfect play."),
        *(_slip(index + 1, each, history[index]) for index, each in enumerate(moves) if each.is_slip),
    ]
    if book and judged.from_book:
        parts.append(f"The first moves were judged from {book.name}.")
    return "\n\n".join(parts)


def _headline(judged: Review) -> str:
    words, moves = judged.position.rules.in_words, judged.moves
    unjudged = sum(each.before is None for each in moves)
    rest = f" Moves up to move {unjudged} would take too long to judge." if unjudged else ""
    if judged.decisive is not None:
        move = moves[judged.decisive]
        assert move.before is not None and move.after is not None
        return (
            f"Move {judged.decisive + 1} decided the game: the {move.player} player's {move.move}. "
            f"Before it: {words(move.before)}. After it: {words(move.after)}.{rest}"
        )
    if unjudged:
        return rest.strip() + (" No later move changed who wins." if unjudged < len(moves) else "")
    return f"No move changed who wins. With perfect play from the start: {words(moves[0].before or 0)}."


def _ending(judged: Review) -> str:
    position, margin = judged.position, judged.moves[-1].after
    if position.is_over:
        return f"The game is over: {position.rules.in_words(position.lead)}."
    outlook = "" if margin is None else f" With perfect play from here: {position.rules.in_words(margin)}."
    return f"The game is unfinished.{outlook}"


def cost_in_words(move: JudgedMove) -> str:
    if move.before is None or move.after is None or not move.is_slip:
        return ""
    if not move.changes_result:
        return f"gives up {counted(abs(move.before - move.after), 'line')}"
    return f"turns {_result(move.player, move.before)} into {_result(move.player, move.after)}"


def missed_win_in_words(rules: Game, move: JudgedMove) -> str:
    return f"passes up a win on the spot ({moves_in_words(rules, move.missed_win)})" if move.missed_win else ""


def _result(player: Player, margin: int) -> str:
    return "a draw" if not margin else "a win" if winner_of(margin) == player else "a loss"


def _slip(number: int, move: JudgedMove, before: State) -> str:
    lines = [
        paragraphs(f"Move {number}, the {move.player} player's {move.move}, {cost_in_words(move)}."),
        wrapped("  Why: ", (move.reason or "").split()),
        wrapped("  Better: ", moves_in_words(before.rules, move.strongest).split()),
    ]
    if steps := line_of_play(before, [move.move, *move.refutation])[1:]:
        lines.append(wrapped("  Punished by: ", steps, ","))
    return "\n".join(lines)
