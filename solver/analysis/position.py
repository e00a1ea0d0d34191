"""Everything about one position: its margin, each move's, and a best line."""

from __future__ import annotations

from dataclasses import dataclass

from mijnlieff.core.errors import expect
from mijnlieff.core.interface import Game, State
from mijnlieff.core.notation import Moves
from mijnlieff.core.players import Player, Winner, winner_of
from mijnlieff.games import as_position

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


def analyse(position: State | Game | Moves, *, brief: bool = False, book: Book | None = None) -> Analysis:
    """Analyses a position exactly. With `brief`, finds its margin only.

    Rules stand for their start, and moves for that position of the standard game.
    """
    position = as_position("position", position)
    expect("book", book, Book | None, "a book from opening_book()")
    if position.is_over:
        return Analysis(position, position.lead)
    oracle = Oracle(book)
    if brief:
        return Analysis(position, oracle.margin(position), from_book=oracle.used_book)
    options = oracle.options(position)
    best = options[0]
    line = oracle.line(position, best)
    return Analysis(position, best.margin, options, line, best.moves_to_end, oracle.used_book)
