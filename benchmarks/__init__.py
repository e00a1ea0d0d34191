"""The benchmarks. Run them from a clone with `python -m benchmarks`; docs/performance.md has the results."""

from pathlib import Path

CLONE = Path(__file__).parents[1]

Figures = dict[str, float]  # These measure one piece of work, such as its nodes and seconds.
Section = dict[str, Figures]  # A section is one table of results, with a row for each piece of work.
