"""The job `label`: exact values for a list of positions. A position's repeats and mirror images share its search."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from mijnlieff.analysis.phrases import moves_in_words
from mijnlieff.base.errors import InputError
from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.base.wording import counted, printable, shortened, signed
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, Winner, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.display.terminal import table

from .job import Job, Results, Summary
from .listed import ListPlan
from .plan import Plan
from .rows import Margin, Rows, column, winner_fault
from .task import Routine, Timed

_ROW_SECONDS = 1e-4  # Python spends about this long on each row.
_MOVES_EFFORT = 4  # Every move's margin takes about this many times as long as the position's.
_BAD = -1
_BAD_ROWS_AT_ONCE = 20_000
_ROWS_SHOWN = 10


class MoveMargin(NamedTuple):
    move: str | None
    margin: Margin | None


class LabelRow(NamedTuple):
    """A position and its values or, in a bad row, the input and its error. docs/bulk.md describes the columns."""

    index: int  # type: ignore[assignment]
    moves: str | None = None
    diagram: str | None = None
    to_move: Player | None = None
    margin: Margin | None = None
    winner: Winner | None = None
    best: list[str] | None = None
    options: list[MoveMargin] | None = None
    nodes: int = 0
    same_as: int | None = None
    input: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Label(Job):
    sha256: str = ""  # This is the digest of the positions.
    brief: bool = False
    positions: Any = field(default=None, compare=False, repr=False)  # These come from `read_positions`.

    name = "label"
    row_type = LabelRow
    row_name = "position"

    def plan(self) -> Plan:
        return LabelPlan(self)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        return map(winner_fault, column(rows, "margin"), column(rows, "winner"))

    def differences(self, stored: Results) -> list[str]:
        if isinstance(stored.job, Label) and stored.job.sha256 != self.sha256:
            return ["it labels another list of positions"]
        return super().differences(stored)

    def summary(self, results: Results) -> Summary:
        messages = filter(None, results.column("error"))
        warnings = list(map(printable, islice(messages, _ROWS_SHOWN)))
        errors = len(warnings) + sum(1 for _ in messages)
        if errors > len(warnings):
            warnings.append(f"and {errors - len(warnings):,} more, which are in the column `error`")
        repeats = sum(original is not None for original in results.column("same_as"))
        headline = f"Labelled {counted(results.size - errors, 'position')}."
        if repeats:
            headline += f" The search was spared {counted(repeats, 'repeat')}, counting mirror images."
        error = InputError(f"{counted(errors, 'row')} could not be read") if errors else None
        if error:
            headline += f" {error}."
        facts = {"errors": errors, "searched": results.size - errors - repeats}
        return Summary(facts, f"{headline}\n\n{self._first_rows(results)}", warnings, error)

    def _first_rows(self, results: Results) -> str:
        def cells(row: Any) -> list[object]:
            if row.error:
                return [row.index, printable(shortened(row.input, 40)), "", "error", ""]
            best = textwrap.shorten(moves_in_words(self.game, row.best or ()), 48, placeholder=" ...")
            return [row.index, row.diagram, row.to_move or "nobody", signed(row.margin), best]

        header = ["index", "diagram", "to move", "margin", "" if self.brief else "best"]
        rows = map(cells, islice(results.rows[self.game], _ROWS_SHOWN))
        more = f", and these are the first {_ROWS_SHOWN} rows" if results.size > _ROWS_SHOWN else ""
        return f"{table(header, rows, '><<><')}\nThe margins are the first player's{more}."


class Labelling(Routine):
    kernels = "labelling"

    def __init__(self, game: Game, table_mb: float | None) -> None:
        super().__init__(game, table_mb)
        # `solve_moves` has a kernel of its own. Using it once here compiles it while the other workers wait.
        last = game.start()
        while not (child := last.play(last.legal_moves()[0])).is_over:
            last = child
        self.searcher.solve_moves(last)

    def search(self, position: State, question: tuple[bool, list[str]]) -> list[tuple[Any, ...]]:
        """Return the `LabelRow` fields from `moves` to `nodes`, for the position and then for each duplicate of it."""
        raise_if_stopped()
        brief, repeats = question
        margins: list[int] = []
        if brief or position.is_over:
            margin, nodes, _ = self.searcher.solve(position)
        else:
            margins = self.searcher.solve_moves(position)
            nodes = self.searcher.nodes
            margin = max(margins) if position.to_move == "first" else min(margins)

        def cells(each: State, margins: list[int], nodes: int) -> tuple[Any, ...]:
            best = options = None
            if not brief:
                after = zip(each.legal_moves(), margins, strict=True)
                options = sorted(after, key=itemgetter(1), reverse=each.to_move == "first")
                best = [move for move, value in options if value == margin]
            return each.text, each.diagram, each.to_move, margin, winner_of(margin), best, options, nodes

        if not repeats:
            return [cells(position, margins, nodes)]
        # A repeat may be turned or mirrored, so its moves are matched by the positions that they lead to.
        by_key = {position.play(move).key: value for move, value in zip(position.legal_moves(), margins, strict=False)}

        @cache
        def repeat(text: str) -> tuple[Any, ...]:
            twin = self.game.parse(text)
            return cells(twin, [] if brief else [by_key[twin.play(move).key] for move in twin.legal_moves()], 0)

        return [cells(position, margins, nodes), *map(repeat, repeats)]


class LabelPlan(ListPlan[Label]):
    """Schedules one search for each distinct position. A work item is the index of the first row that has it."""

    routine = Labelling

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        warm_up()
        super().begin(stored, warm_up)
        self.expected = len(self.job.positions)
        self._is_missing = self.missing_rows(stored)
        originals, efforts = with_status(self._find_originals)
        is_good = originals != _BAD
        self._by_original = np.argsort(originals, kind="stable")
        self._sorted_originals = originals[self._by_original]
        self._is_repeated = np.bincount(originals[is_good], minlength=self.expected) > 1
        self._bad_rows = self._rows_in_error(~is_good & self._is_missing)
        self.line_up(np.unique(originals[is_good & self._is_missing]), efforts)

    def line_of(self, item: int) -> str:
        return str(self.job.positions.text(item))

    def question_of(self, item: int) -> tuple[bool, list[str]]:
        return self.job.brief, list(map(self.line_of, self._repeats(item)))

    def learn(self, item: int, result: Timed) -> None:
        for index, cells in zip([item, *self._repeats(item)], result.value, strict=True):
            if self._is_missing[index]:
                row = LabelRow(index, *cells)
                self.add(self.job.game, row if index == item else row._replace(same_as=item))

    def take_new_rows(self) -> Rows:
        """Return the rows to store, with a limited number of the unreadable inputs' rows, which need no search."""
        for row in islice(self._bad_rows, _BAD_ROWS_AT_ONCE):
            self.add(self.job.game, row)
        return super().take_new_rows()

    def _find_originals(self, say: Say) -> tuple[np.ndarray, np.ndarray]:
        """Return two arrays with an entry for each row: the first row with the same position, and guessed seconds.

        An unreadable row gets `_BAD`. The first row with a position is given the seconds for all its duplicates too.
        """
        seen: dict[str, int] = {}
        originals = np.full(self.expected, _BAD)
        efforts = np.zeros(self.expected)
        search_factor = 1 if self.job.brief else _MOVES_EFFORT
        for index, entry in enumerate(self.job.positions):
            if index % 1000 == 0:
                raise_if_stopped()
                say(f"{index:,} of {self.expected:,} positions are read")
            position = self._parsed(entry)
            if isinstance(position, State):
                original = seen.setdefault(repr(position.key), index)  # As text, a key takes a third of the memory.
                originals[index] = original
                efforts[original] += _ROW_SECONDS + (position.effort() * search_factor if original == index else 0)
        return originals, efforts

    def _rows_in_error(self, is_wanted: np.ndarray) -> Iterator[LabelRow]:
        for index, entry in enumerate(self.job.positions if is_wanted.any() else ()):
            if is_wanted[index]:
                error = f"{self.job.positions.unit} {entry.place}: {shortened(str(self._parsed(entry)))}"
                yield LabelRow(index, input=shortened(entry.text), error=error)

    def _parsed(self, entry: Any) -> State | str:
        """Return an entry's position, or what is wrong with it."""
        try:
            return str(entry.fault) if entry.fault else self.job.game.parse(entry.text)
        except InputError as error:
            return str(error)

    def _repeats(self, original: int) -> list[int]:
        if not self._is_repeated[original]:
            return []
        first, end = self._sorted_originals.searchsorted((original, original + 1))
        return list(self._by_original[first + 1 : end].tolist())
