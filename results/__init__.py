"""Stored results. The names in `__all__` are the public API; the modules are not."""

from .store.book import opening_book
from .store.reader import read_run
from .store.run import Run

__all__ = ["Run", "opening_book", "read_run"]
