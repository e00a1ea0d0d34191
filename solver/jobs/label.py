"""The job `label`: exact values for a list of positions. A position's repeats and mirror images share its search."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from mijnlieff.analysis.book import Book
from mijnlieff.analysis.oracle import Oracle
from mijnlieff.analysis.phrases import moves_in_words
from mijnlieff.base.errors import InputError
from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.base.wording import counted, listed, printable, shortened, signed
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.cost import CostGuess
from mijnlieff.core.game import Game
from mijnlieff.core.players import Player, Winner, winner_of
from mijnlieff.core.state import State
from mijnlieff.display.status import Say, with_status
from mijnlieff.display.terminal import table

from .job import Job, Results, Summary
from .listed import ListPlan
from .plan import Plan
from .rows import Margin, Rows, column, sources_in_words, winner_fault
from .task import Routine, Task, Timed

_ROW_SECONDS = 1e-4  # Python spends up to about this long on each row.
_MOVES_EFFORT = 4  # Every move's margin takes about this many times as long as the position's.
_GROUP_SECONDS = 0.4  # A group has about this much effort, so that its fixed cost is a small share.
_LEAST_GROUPS = 64  # A short list is cut into smaller groups, so that every core gets some.
_READ_AT_ONCE = 4096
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
    source: str | None = None


@dataclass(frozen=True)
class Label(Job):
    sha256: str = ""  # This is the digest of the positions.
    brief: bool = False
    positions: Any = field(default=None, compare=False, repr=False)  # These come from `read_positions`.
    book: Book | None = field(default=None, compare=False, repr=False)
    sampled_from: int = field(default=0, compare=False)  # In a dry run, the positions may be the first of so many.

    name = "label"
    row_type = LabelRow
    row_name = "position"
    added_columns = ("source",)

    def plan(self) -> Plan:
        return LabelPlan(self)

    def faults(self, rows: Rows) -> Iterator[str | None]:
        return map(winner_fault, column(rows, "margin"), column(rows, "winner"))

    def proved(self, results: Results, game: Game) -> Iterator[tuple[State, Bounds]]:
        """Yield each position, and the one after its first best move. All its moves would take far longer to read."""
        for moves, margin, best in zip(*map(results.column, ("moves", "margin", "best")), strict=True):
            if moves is not None and margin is not None:
                position = game.parse(moves)
                for each in (position, *map(position.play, (best or [])[:1])):
                    yield each, Bounds(margin, margin)

    def differences(self, stored: Results) -> list[str]:
        if isinstance(stored.job, Label) and self.sampled_from == stored.expected:  # A sample has another digest.
            return Job.differences(replace(self, sha256=stored.job.sha256), stored)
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
        headline = " ".join([headline, *sources_in_words(results.column("source"))])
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


class Group(NamedTuple):
    """Some rows of the input, which one worker labels together. Each repeat is in the same group as its original."""

    brief: bool
    indexes: list[int]  # These ascend.
    originals: list[int]  # Each is the index of the first row with the same position.
    texts: list[str]
    books: dict[int, Book]  # These hold what is known already of some positions and their moves, by index.


class Labelling(Routine):
    kernels = "labelling"

    def __init__(self, game: Game, table_mb: float | None) -> None:
        super().__init__(game, table_mb)
        # Labelling has kernels of its own. Using them once here compiles them while the other workers wait.
        last = game.start()
        while not (child := last.play(last.legal_moves()[0])).is_over:
            last = child
        self._label(Group(False, [0], [0], [last.text], {}))

    def run(self, task: Task) -> Iterator[list[LabelRow]]:
        return map(self._label, task.questions)

    def _label(self, group: Group) -> list[LabelRow]:
        searched = {}
        repeats = defaultdict(list)
        for index, original, text in zip(group.indexes, group.originals, group.texts, strict=True):
            if index == original:
                searched[index] = text
            else:
                repeats[original].append((index, text))
        many = self.game.parse_many([text for index, text in searched.items() if index not in group.books])
        solved = dict(zip(many.texts, many.solve(self.searcher, brief=group.brief), strict=True)) if many else {}
        rows = []
        for index, text in searched.items():
            if index in group.books:
                row = self._look_up(index, self.game.parse(text), group.brief, group.books[index])
            elif text in solved:
                diagram, to_move, margin, best, options, nodes = solved[text]
                row = LabelRow(index, text, diagram, to_move, margin, winner_of(margin), best, options, nodes)
            else:
                row = self._search(index, self.game.parse(text), group.brief)
            rows.append(row)
            if index in repeats:
                rows += self._repeat(row, repeats[index])
        return rows

    def _repeat(self, original: Any, repeats: list[tuple[int, str]]) -> Iterator[LabelRow]:
        """Yield a row for the index and text of each repeat of a position, given that position's own row."""
        rows = {original.moves: original._replace(nodes=0)}
        by_key: dict[Hashable, int] = {}
        for index, text in repeats:
            if text not in rows:
                raise_if_stopped()
                twin = self.game.parse(text)
                margins = None
                if original.options is not None:
                    # A repeat may be turned or mirrored, so its moves are matched by the positions that they lead to.
                    if not by_key:
                        position = self.game.parse(original.moves)
                        by_key = {position.play(move).key: margin for move, margin in original.options}
                    margins = [by_key[twin.play(move).key] for move in twin.legal_moves()]
                rows[text] = _row(index, twin, original.margin, margins)._replace(source=original.source)
            yield rows[text]._replace(index=index, same_as=original.index)

    def _look_up(self, index: int, position: State, brief: bool, book: Book) -> LabelRow:
        """Return the row of a position that a book knows something of, and search only for the rest."""
        self.searcher.clear_table(position=position)
        oracle = Oracle(book, lambda _: self.searcher)
        if brief or position.is_over:
            row = _row(index, position, oracle.margin(position), None if brief else [])
        else:
            found: dict[str, int] = {}
            for child, twins in position.distinct_children():
                found |= dict.fromkeys(twins, oracle.margin(child))
            margins = [found[move] for move in position.legal_moves()]
            row = _row(index, position, max(margins) if position.to_move == "first" else min(margins), margins)
        return row._replace(nodes=self.searcher.nodes, source=listed(list(oracle.sources)) or None)

    def _search(self, index: int, position: State, brief: bool) -> LabelRow:
        raise_if_stopped()
        if brief or position.is_over:
            margin, nodes, _ = self.searcher.solve(position)
            return _row(index, position, margin, None if brief else [], nodes)
        margins = self.searcher.solve_moves(position)
        margin = max(margins) if position.to_move == "first" else min(margins)
        return _row(index, position, margin, margins, self.searcher.nodes)


def _row(index: int, position: State, margin: int, margins: list[int] | None, nodes: int = 0) -> LabelRow:
    """Return a position's row. `margins` are those of its legal moves, or None in a brief job."""
    row = LabelRow(index, position.text, position.diagram, position.to_move, margin, winner_of(margin), nodes=nodes)
    if margins is None:
        return row
    after = map(MoveMargin, position.legal_moves(), margins)
    options = sorted(after, key=itemgetter(1), reverse=position.to_move == "first")
    return row._replace(best=[str(move) for move, value in options if value == margin], options=options)


class LabelPlan(ListPlan[Label]):
    """Schedules one search for each distinct position. A work item is the number of a `Group` of rows."""

    routine = Labelling
    _scale = 1.0  # The rows that are left are so many times those that are listed.

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        warm_up()
        super().begin(stored, warm_up)
        self.expected = len(self.job.positions)
        self._is_missing = self.missing_rows(stored)
        self._is_in_book = np.zeros(self.expected, bool)  # A book may know the position, or unless brief its moves.
        self._originals, efforts = with_status(self._find_originals)
        is_good = self._originals != _BAD
        self._bad_rows = self._rows_in_error(~is_good & self._is_missing)

        wanted = np.unique(self._originals[is_good & self._is_missing])
        efforts = efforts[wanted]
        seconds = min(_GROUP_SECONDS, efforts.sum() / _LEAST_GROUPS)
        # A new group begins whenever the running total of effort passes a multiple of `seconds`.
        _, firsts = np.unique((np.cumsum(efforts) - efforts) // seconds, return_index=True)
        rows = np.flatnonzero(np.isin(self._originals, wanted))
        rows = rows[np.argsort(self._originals[rows], kind="stable")]
        self._groups = np.split(rows, self._originals[rows].searchsorted(wanted[firsts[1:]]))
        self.line_up(np.arange(len(firsts)), np.add.reduceat(efforts, firsts))

    def preview(self, stored: Rows) -> None:
        if not (whole := self.job.sampled_from):
            return super().preview(stored)
        self.begin({}, lambda: None)
        self.size = self.reused = len(stored[self.job.game])
        self._scale = (whole - self.reused) / self.expected
        self.expected = whole

    def cost_left(self, error: float) -> CostGuess:
        return CostGuess.of(self._scale * self.effort_left, error)

    def line_of(self, item: int) -> str:
        """Return the words by which a message names the group. The worker takes its texts from the question."""
        rows = self._groups[item]
        (text,) = self.job.positions.texts(rows[:1])
        return text if len(rows) == 1 else f"{text}, or one of {len(rows) - 1:,} more"

    def question_of(self, item: int) -> Group:
        rows = np.sort(self._groups[item])
        texts = self.job.positions.texts(rows)
        books = {}
        for at in np.flatnonzero(self._is_in_book[rows] & (self._originals[rows] == rows)):
            if excerpt := self._excerpt(self.job.game.parse(texts[at])):
                books[int(rows[at])] = excerpt
        return Group(self.job.brief, rows.tolist(), self._originals[rows].tolist(), texts, books)

    def learn(self, item: int, result: Timed) -> None:
        for row in result.value:
            if self._is_missing[row.index]:
                self.add(self.job.game, row)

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
        deepest = self.job.book.depth - (not self.job.brief) if self.job.book else -1
        readable = np.flatnonzero(~self.job.positions.has_fault)
        for start in range(0, len(readable), _READ_AT_ONCE):
            raise_if_stopped()
            say(f"{start:,} of {self.expected:,} positions are read")
            indexes = readable[start : start + _READ_AT_ONCE]
            texts = self.job.positions.texts(indexes)
            many = self.job.game.parse_many(texts)
            known = dict(zip(many.texts, zip(many.keys(), many.efforts, strict=True), strict=True)) if many else {}
            for index, text in zip(indexes.tolist(), texts, strict=True):
                if text in known:
                    key, effort = known[text]
                    ply = text.count(" ") + 1
                elif isinstance(position := self._parsed(text), State):
                    key = position.key
                    ply = position.ply
                    effort = 0 if ply <= deepest and self._is_answered(position) else position.effort()
                else:
                    continue
                originals[index] = seen.setdefault(repr(key), index)  # As text, a key takes a third of the memory.
                efforts[index] = effort
                if ply <= deepest:
                    self._is_in_book[index] = True
        copies = np.bincount(originals[originals != _BAD], minlength=self.expected)
        return originals, efforts * search_factor + copies * _ROW_SECONDS

    def _excerpt(self, position: State) -> Book | None:
        return self.job.book and self.job.book.excerpt(position, plies=0 if self.job.brief else 1)

    def _is_answered(self, position: State) -> bool:
        """Return whether the book spares a slow position its whole search."""
        if position.effort() < _GROUP_SECONDS:
            return False
        asked = [position] if self.job.brief else map(position.play, position.legal_moves())
        return all(Oracle(self.job.book).known(each).margin is not None for each in asked)

    def _rows_in_error(self, is_wanted: np.ndarray) -> Iterator[LabelRow]:
        for index, entry in enumerate(self.job.positions if is_wanted.any() else ()):
            if is_wanted[index]:
                fault = entry.fault or str(self._parsed(entry.text))
                error = f"{self.job.positions.unit} {entry.place}: {shortened(fault)}"
                yield LabelRow(index, input=shortened(entry.text), error=error)

    def _parsed(self, text: str) -> State | str:
        """Return the text's position, or what is wrong with it."""
        try:
            return self.job.game.parse(text)
        except InputError as error:
            return str(error)
