"""Prints a comparison for other programs."""

import csv
import json
import sys

from mijnlieff.base.wording import printable
from mijnlieff.results.compare.comparison import Comparison


def export(found: Comparison, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(found.as_json()))
        return
    writer, columns = csv.writer(sys.stdout, lineterminator="\n"), found.columns()
    writer.writerow(columns)
    writer.writerows([csv_cell(row[name]) for name in columns] for row in found.as_json()["openings"])


def csv_cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets the apostrophe that keeps it text. Numbers stay numbers."""
    if isinstance(value, bool):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
