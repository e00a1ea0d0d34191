"""Shows a job's progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

import sys
import time
from collections.abc import Sequence
from typing import Any

from mijnlieff.cli.options import warn_if_long
from mijnlieff.cli.text import duration

from .plans.split import Piece

LINE_SECONDS = 10


class ProgressBar:
    """Progress is measured in guessed effort, not in subtrees: the large ones run first."""

    def __init__(self) -> None:
        self._bar: Any = None

    def begin(self, pieces: Sequence[Piece], reused: int, cores: int) -> None:
        self._done, self._subtrees = reused, reused + len(pieces)
        self._spent, self._effort = 0.0, sum(piece.effort for piece in pieces)
        self._began = self._said = time.monotonic()
        warn_if_long(max(self._effort / cores, *(piece.effort for piece in pieces)))
        if sys.stderr.isatty():
            from tqdm import tqdm

            shape = "{percentage:3.0f}%|{bar}| {desc}"
            self._bar = tqdm(desc=self._status(), total=self._effort, bar_format=shape, leave=False, dynamic_ncols=True)

    def advance(self, pieces: Sequence[Piece], seconds: float) -> None:
        if not self._spent:  # the wait for workers to start and compile says nothing of the time left
            self._began = time.monotonic() - seconds
        self._done += len(pieces)
        self._spent = min(self._effort, self._spent + sum(piece.effort for piece in pieces))
        if self._bar is not None:
            self._bar.set_description_str(self._status(), refresh=False)
            self._bar.update(self._spent - self._bar.n)
        elif time.monotonic() - self._said > LINE_SECONDS:
            self._said = time.monotonic()
            self.tell(self._status())

    def tell(self, notice: str) -> None:
        (print if self._bar is None else self._bar.write)(notice, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _status(self) -> str:
        status = f"{self._done:,} of {self._subtrees:,} subtrees"
        if not self._spent:
            return status
        return f"{status}, about {duration((time.monotonic() - self._began) * (self._effort / self._spent - 1))} left"
