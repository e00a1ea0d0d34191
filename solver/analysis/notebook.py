"""An analysis and a review as a notebook shows them: the board, and a table beside it."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from mijnlieff.base.wording import sentence, signed
from mijnlieff.core.drawing import board_svg, line_of_play, moves_in_words
from mijnlieff.core.state import State
from mijnlieff.display.markup import Html, simple_table, tag

if TYPE_CHECKING:
    from .position import Analysis
    from .review import JudgedMove, Review


def analysis_html(analysis: Analysis) -> Html:
    position, rules = analysis.position, analysis.position.rules
    lead = "The game is over" if position.is_over else "With perfect play"
    parts = [tag("b", f"{lead}: {rules.in_words(analysis.margin)}{' (from a book)' * analysis.from_book}.")]
    if analysis.options:
        rows = (
            (sentence(rules.in_words(margin)), moves_in_words(rules, (option.move for option in options)))
            for margin, options in groupby(analysis.options, lambda option: option.margin)
        )
        line = ", ".join(line_of_play(position, analysis.line))
        parts += [simple_table(("result", "moves"), rows), tag("p", f"A best line: {line}")]
    return _beside(position, *parts)


def review_html(review: Review) -> Html:
    def row(number: int, move: JudgedMove) -> tuple[object, ...]:
        margins = ("?" if margin is None else signed(margin) for margin in (move.before, move.after))
        better = moves_in_words(review.position.rules, move.strongest) if move.reason else ""
        mark = "??" if move.changes_result else "?" if move.reason else ""
        return number, move.player, move.move + mark, *margins, better, move.reason

    caption = "" if review.decisive is None else f"Move {review.decisive + 1} decided the game. "
    caption += f"The margins are the first player's{', and some are from a book' * review.from_book}."
    header = "", "player", "move", "before", "after", "better", "why"
    rows = (row(*each) for each in enumerate(review.moves, 1))
    return _beside(review.position, tag("b", caption), simple_table(header, rows))


def _beside(position: State, *parts: Html) -> Html:
    board, words = tag("div", Html(board_svg(position))), tag("div", *parts, style="flex: 1 1 20em")
    return tag("div", board, words, style="display: flex; flex-wrap: wrap; gap: 1em")
