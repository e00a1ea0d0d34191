"""Shows warnings and the progress of long work, on standard error."""

import contextlib
import math
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from mijnlieff.base.stopping import StopToken
from mijnlieff.base.wording import duration, rounded

_Result = TypeVar("_Result")
Say = Callable[[str], None]  # It takes a description of the progress so far.

QUIET_SECONDS = 3  # Progress is first shown after this long.
LINE_SECONDS = 10  # Where a line can't be redrawn, progress is printed this often.

compiling = threading.Event()  # This is set while numba compiles code that isn't cached.
_has_told_of_compiling = threading.Event()


def warn(message: str) -> None:
    print(f"mijnlieff: {message}", file=sys.stderr, flush=True)


def with_status(work: Callable[[Say], _Result], seconds: float = math.inf) -> _Result:
    """Run `work(say)` so that Ctrl-C or `seconds` can stop it. If it is slow, show the last text passed to `say`.

    A nested call shows nothing.
    """
    token = StopToken(seconds=seconds)
    began = time.monotonic()
    said = ["loading the search"]
    was_told_before = _has_told_of_compiling.is_set()

    def show() -> None:
        if (elapsed := time.monotonic() - began) < QUIET_SECONDS:
            return
        if compiling.is_set() and not _has_told_of_compiling.is_set():
            _has_told_of_compiling.set()
            line.tell("Compiling the search, which is done only once")
        elif token.nodes or _has_told_of_compiling.is_set() == was_told_before:  # Otherwise it is still compiling.
            line.show(f"{duration(elapsed)}, {rounded(token.nodes)} nodes: {said[-1]}")

    with contextlib.closing(StatusLine(has_bar=False)) as line:
        return token.run(lambda: work(said.append), show)


class StatusLine:
    """One line that is redrawn in a terminal or a notebook, and printed now and then elsewhere."""

    def __init__(self, *, has_bar: bool) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._shape = "{percentage:3.0f}%|{bar}| {desc}" if has_bar else "{desc}"
        self._is_live = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
        self._line: Any = None

    def show(self, status: str, share: float = 0) -> None:
        if self._line is not None:
            self._line.set_description_str(status, refresh=False)
            self._line.update(min(share, 1) - self._line.n)
        elif self._is_live:
            shape = {"bar_format": self._shape, "leave": False, "dynamic_ncols": True, "miniters": 0}
            self._line = _bar_type()(desc=status, total=1, **shape)
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + LINE_SECONDS
            self.tell(status)

    def tell(self, notice: str) -> None:
        """Print a line that stays, without garbling the one that is redrawn."""
        (print if self._line is None else self._line.write)(notice, file=sys.stderr)

    def close(self) -> None:
        if self._line is not None:
            self._line.close()


@cache
def _bar_type() -> Any:
    from tqdm import tqdm

    # tqdm's own lock and monitor would leave a helper process and a thread in the calling program.
    bar: Any = type("Bar", (tqdm,), {"monitor_interval": 0})
    bar.set_lock(threading.RLock())
    return bar
