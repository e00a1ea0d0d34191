"""Analyses one position: its margin, the margin after each move, and a best line."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

from mijnlieff.base.errors import expect
from mijnlieff.base.wording import sentence
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, Winner, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.drawing import board_with_table
from mijnlieff.display.status import Say, with_status
from mijnlieff.games import as_position
from mijnlieff.notation.positions import Moves

from .book import Book, from_sources
from .oracle import Option, Oracle
from .phrases import line_of_play, moves_in_words, result_in_words


@dataclass(frozen=True)
class Analysis:
    """A position's result under perfect play. A brief analysis gives only the margin, and nothing about the moves."""

    position: State
    margin: int
    options: tuple[Option, ...] = ()  # These are all the legal moves, with the mover's best first.
    line: tuple[str, ...] = ()  # These moves are perfect play to the end of the game.
    moves_to_end: int | None = None
    sources: tuple[str, ...] = ()  # These name the books that gave some of it.

    @property
    def from_book(self) -> bool:
        return bool(self.sources)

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
        """The best moves that also win soonest or lose latest. In a game whose length doesn't count, all best moves."""
        lengths = {option.move: option.moves_to_end for option in self.options}
        return tuple(move for move in self.best if not self.margin or lengths[move] == self.options[0].moves_to_end)

    def headline(self) -> str:
        """Return the result as a sentence, which names any books that were used."""
        if self.position.is_over:
            return self.position.status()
        result = result_in_words(self.position.rules, self.margin, self.moves_to_end)
        return f"With perfect play: {result}{from_sources(self.sources)}."

    def moves_by_result(self) -> dict[str, list[str]]:
        """Return the legal moves under a description of their result, the best first."""
        groups = groupby(self.options, lambda option: (option.margin, option.moves_to_end))
        return {
            sentence(result_in_words(self.position.rules, *result)): [option.move for option in options]
            for result, options in groups
        }

    def _repr_html_(self) -> str:
        position = self.position
        rows = [(result, moves_in_words(position.rules, moves)) for result, moves in self.moves_by_result().items()]
        line = f"A best line: {', '.join(line_of_play(position, self.line))}" if self.line else ""
        return board_with_table(position.view(), self.headline(), ("result", "moves"), rows, line)


def analyse(position: State | Game | Moves, *, brief: bool = False, book: Book | None = None) -> Analysis:
    """Analyse a position exactly. With `brief`, find only its margin.

    `position` may also be rules, for their starting position, or moves in the standard game.
    """
    position = as_position("position", position)
    expect("book", book, Book | None, "a book from opening_book()")
    return analyse_in_stages(position, Oracle(book), brief=brief)


def analyse_in_stages(
    position: State, oracle: Oracle, *, brief: bool, on_margin: Callable[[Analysis], None] = lambda _: None
) -> Analysis:
    """Analyse a position, and call `on_margin` as soon as its own margin is known. Its moves can take far longer."""
    margin = oracle.margin(position)
    found = Analysis(position, margin, sources=tuple(oracle.sources))
    verdict = position.rules.in_words(margin)

    def find_length(say: Say) -> int | None:
        say(verdict)
        return oracle.moves_to_end(position)

    def judge_moves(say: Say) -> Analysis:
        options = oracle.options(position, lambda done, total: say(f"{verdict}; {done} of {total} moves are judged"))
        say(f"{verdict}; finding a best line")
        line = oracle.line(position, options[0])
        return replace(found, options=options, line=line, sources=tuple(oracle.sources))

    if brief or position.is_over:
        on_margin(found)
        return found
    found = replace(found, moves_to_end=with_status(find_length))
    on_margin(found)
    return with_status(judge_moves)
