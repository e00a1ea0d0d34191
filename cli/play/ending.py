"""What is said after a game: the result, its moves, and their review."""

import shlex

from mijnlieff.analysis.review import review
from mijnlieff.core.game import Game
from mijnlieff.games import chosen_settings

from ..review import review_in_words
from .match import Match

REVIEW_SECONDS = 5.0


def record(match: Match) -> str:
    position = match.position
    command = ["mijnlieff", "analyse", position.text, *_flags(position.rules)]
    result = match.result() if position.is_over else "The game is unfinished; to go on, put play in place of analyse."
    if match.human != "first" and not position.is_over:
        result = f"{result[:-1]}, and add --side {match.human}."
    return f"{result}\n  {shlex.join(command)}"


def judged(match: Match) -> str:
    """As far back as can be solved in good time."""
    book = match.judge.book
    return review_in_words(review(match.position, book=book, seconds=REVIEW_SECONDS), book)


def _flags(rules: Game) -> list[str]:
    """The flags that choose these rules."""
    return [word for name, value in chosen_settings(rules).items() for word in (f"--{name}", value)]
