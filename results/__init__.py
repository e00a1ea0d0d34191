"""Stored results: Parquet schemas, reading, comparing, reporting and the shipped tables.

`opening_book` is the public API; the modules are not.
"""

from .store.book import opening_book

__all__ = ["opening_book"]
