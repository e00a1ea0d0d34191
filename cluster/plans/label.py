"""The plan of `label`. A position's repeats and mirror images go with it, and share its search."""

from collections.abc import Callable, Iterator

import numpy as np

from mijnlieff.analysis.labels import Label
from mijnlieff.base.errors import InputError
from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.base.wording import shortened
from mijnlieff.core.players import winner_of
from mijnlieff.display.status import Say, with_status
from mijnlieff.results.store.kinds import LABEL
from mijnlieff.results.store.positions import Entry, Positions
from mijnlieff.results.store.schema import Job, Rows

from ..engines import LABELLING, Labelling
from ..tasks import Task
from .numbered import Batch, NumberedPlan, Row

_ROW_SECONDS = 1e-4  # in Python
_MOVES_EFFORT = 4  # every move's margin takes about this many times as long as the position's
_LONG_SECONDS = 0.5
_BAD = -1


class LabelPlan(NumberedPlan):
    def __init__(self, positions: Positions, brief: bool, table_mb: float | None) -> None:
        job = Job(LABEL, (positions.rules,), table_mb=table_mb, sha256=positions.sha256, terms={"brief": brief})
        super().__init__(job, LABELLING)
        self._positions, self._brief = positions, brief

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        warm_up()
        count = len(self._positions)
        originals, efforts = with_status(self._find_originals)
        self._by_original = np.argsort(originals, kind="stable")
        self._sorted_originals = originals[self._by_original]
        self._is_repeated = np.bincount(originals[originals != _BAD], minlength=count) > 1
        is_needed = np.zeros(count, bool)
        is_needed[originals[(originals != _BAD) & ~self._pages.holds(count)]] = True
        self.deal(count, efforts * is_needed, self._bad_rows(originals) if _BAD in originals else ())

    def _find_originals(self, say: Say) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the first that has its position; and for each such, the effort."""
        count, seen = len(self._positions), dict[str, int]()
        originals, efforts = np.full(count, _BAD), np.zeros(count)
        for index, (text, _, fault) in enumerate(self._positions):
            if index % 1000 == 0:
                raise_if_stopped()
                say(f"{index:,} of {count:,} positions are read")
            try:
                position = None if fault else self._positions.rules.parse(text)
            except InputError:
                continue
            if position:
                originals[index] = first = seen.setdefault(repr(position.key), index)  # text takes a third of the room
                search = position.effort() * (1 if self._brief else _MOVES_EFFORT) if first == index else 0
                efforts[first] += search + _ROW_SECONDS
        return originals, efforts

    def _bad_rows(self, originals: np.ndarray) -> Iterator[Row]:
        for index, entry in enumerate(self._positions):
            if originals[index] == _BAD:
                error = f"{self._positions.unit} {entry.place}: {shortened(self._fault_of(entry))}"
                yield index, *[None] * 7, 0, None, shortened(entry.text), error

    def _fault_of(self, entry: Entry) -> str:
        try:
            self._positions.rules.parse("" if entry.fault else entry.text)
        except InputError as error:
            return str(error)
        return str(entry.fault)

    def _repeats(self, original: int) -> list[int]:
        if not self._is_repeated[original]:
            return []
        first, end = self._sorted_originals.searchsorted((original, original + 1))
        return list(self._by_original[first + 1 : end].tolist())

    def task_for(self, batch: Batch) -> Task:
        text = self._positions.text
        question = Labelling([list(map(text, self._repeats(each))) for each in batch], self._brief)
        is_long = bool(self._efforts[batch[0]] > _LONG_SECONDS)
        return Task(self.engine, self._positions.rules, self.job.table_mb, list(map(text, batch)), is_long, question)

    def rows_of(self, item: int, result: list[Label]) -> Iterator[Row]:
        for index, label in zip([item, *self._repeats(item)], result, strict=True):
            if not self._is_held[index]:
                moves, diagram, to_move, margin, options, nodes = label
                best = None if options is None else [move for move, after in options if after == margin]
                value = margin, winner_of(margin), best, options
                yield index, moves, diagram, to_move, *value, nodes, None if index == item else item, None, None
