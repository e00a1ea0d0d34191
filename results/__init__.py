"""Stored results. The names in `__all__` are the public API; the modules are not."""

from typing import TYPE_CHECKING

from mijnlieff.base.lazy import lazy_names

if TYPE_CHECKING:
    from .books import opening_book
    from .compare.comparison import compare_runs
    from .report.writing import write_report
    from .store.book import write_book
    from .store.certificate import write_certificate
    from .store.reader import read_run
    from .store.run import Run

__all__ = ["Run", "compare_runs", "opening_book", "read_run", "write_book", "write_certificate", "write_report"]
# The names load lazily, so that analysing a game that has no book doesn't import pyarrow.
__getattr__, __dir__ = lazy_names(
    __name__,
    Run=".store.run",
    compare_runs=".compare.comparison",
    opening_book=".books",
    read_run=".store.reader",
    write_book=".store.book",
    write_certificate=".store.certificate",
    write_report=".report.writing",
)
