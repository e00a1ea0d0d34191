"""Tells a person how long work is going, on standard error."""

import sys
import threading
import time
from functools import cache
from typing import Any

from .wording import duration

QUIET_SECONDS, LINE_SECONDS = 3, 10  # before the first line, and between lines
_LONG_SECONDS = 120

compiling = threading.Event()  # set while a kernel that the cache lacks is compiled


def warn_if_long(seconds: float) -> None:
    """Speaks up before a search that is guessed to take this long."""
    if seconds > _LONG_SECONDS:
        guess = f"a rough guess is {duration(seconds)}, and it can be ten times more or less"
        print(f"This search may be long: {guess}. Ctrl-C stops it.", file=sys.stderr)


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
