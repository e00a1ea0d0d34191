"""Everything about one position: its margin, each move's, and a best line."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from mijnlieff.base.errors import expect
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, Winner, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.games import as_position
from mijnlieff.notation.positions import Moves

from .notebook import analysis_html
from .oracle import Book, Option, Oracle


@dataclass(frozen=True)
class Analysis:
    """What perfect play makes of a position. A brief analysis has no options, best moves or line."""

    position: State
    margin: int
    options: tuple[Option, ...] = ()  # the best for the player to move come first
    line: tuple[str, ...] = ()  # perfect play to the end of the game
    moves_to_end: int | None = None
    from_book: bool = False  # whether any of it was read rather than searched

    @property
    def winner(self) -> Winner:
        return winner_of(self.margin)

    @property
    def to_move(self) -> Player | None:
        return self.position.to_move

    @property
    def best(self) -> tuple[str, ...]:
        """Every move that keeps the margin."""
        return tuple(option.move for option in self.options if option.margin == self.margin)

    @property
    def strongest(self) -> tuple[str, ...]:
        """The best moves that also hurry a win or delay a loss. Where length doesn't count, all of them."""
        lengths = {option.move: option.moves_to_end for option in self.options}
        return tuple(move for move in self.best if not self.margin or lengths[move] == self.options[0].moves_to_end)

    def _repr_html_(self) -> str:
        return analysis_html(self)


def analyse(position: State | Game | Moves, *, brief: bool = False, book: Book | None = None) -> Analysis:
    """Analyses a position exactly. With `brief`, finds its margin only.

    Rules stand for their start, and moves for that position of the standard game.
    """
    position = as_position("position", position)
    expect("book", book, Book | None, "a book from opening_book()")
    return analyse_in_stages(position, Oracle(book), brief=brief)


def analyse_in_stages(
    position: State, oracle: Oracle, *, brief: bool, on_margin: Callable[[Analysis], None] = lambda _: None
) -> Analysis:
    """`on_margin` gets the position's own value as soon as that is known, which can be long before its moves'."""

    margin = oracle.margin(position)
    found, verdict = Analysis(position, margin, from_book=oracle.used_book), position.rules.in_words(margin)

    def length(say: Say) -> int | None:
        say(verdict)
        return oracle.moves_to_end(position)

    def moves(say: Say) -> Analysis:
        options = oracle.options(position, lambda done, total: say(f"{verdict}; {done} of {total} moves are judged"))
        say(f"{verdict}; finding a best line")
        return replace(found, options=options, line=oracle.line(position, options[0]), from_book=oracle.used_book)

    if brief or position.is_over:
        on_margin(found)
        return found
    found = replace(found, moves_to_end=with_status(length))
    on_margin(found)
    return with_status(moves)
