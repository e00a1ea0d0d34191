"""Draw the chart in docs/studies.md: python scripts/chart_ablation.py RUN/ablation.parquet > docs/ablation.svg"""

import argparse
from collections.abc import Iterator
from html import escape
from itertools import groupby
from math import factorial, log10
from typing import Any

import pyarrow.parquet as pq

from mijnlieff.games import GAME_SETTINGS, make_game

WIDTH = 760
LEFT = 110  # The bars start here.
PER_DECADE = 31
STEP = 20  # This is the distance from one bar to the next.
FILLS = {"searched": "#0b5cad", "counted": "#8db8e3", "cut off": "#b35900", "naive": "#b5b5b5"}
KEY = {"searched": "searched", "counted": "counted exactly, not run", "cut off": "cut off", "naive": "naive guess"}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" dy=".35em" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, method: str) -> str:
    return f'<rect x="{x:.0f}" y="{y - 7:.0f}" width="{width:.0f}" height="14" fill="{FILLS[method]}"/>'


def panels(rows: list[dict[str, Any]]) -> Iterator[tuple[str, list[tuple[str, str, int]]]]:
    """Yield each game's title, and its bars as (label, method, nodes)."""
    for rules, group in groupby(rows, lambda row: make_game(**{name: row[name] for name in GAME_SETTINGS})):
        board = rules.board
        bars = [(f"{len(board)}!", "naive", factorial(len(board)))] if rules.masks.is_sudden_death else []
        for row in group:
            added = row["technique"] not in ("minimax", "solver")
            bars.append(("+ " * added + row["technique"], row["method"], int(row["nodes"])))
        name = f"{rules.settings()['game'].split(',')[-1]} in a row" if rules.masks.is_sudden_death else "Mijnlieff"
        yield f"{name} on {board.width}×{board.height}", bars


def chart(rows: list[dict[str, Any]]) -> str:
    shapes = [text(10, 18, "Nodes to solve each game, on a logarithmic scale", 'font-size="16" font-weight="bold"')]
    x, y = 10, 44
    for method, words in KEY.items():
        shapes += [box(x, y, 14, method), text(x + 20, y, words)]
        x += 50 + 6 * len(words)
    for title, bars in panels(rows):
        y += STEP + 12
        shapes.append(text(10, y, title, 'font-weight="bold"'))
        for label, method, nodes in bars:
            y += STEP
            length = PER_DECADE * log10(nodes)
            shapes += [text(LEFT - 8, y, label, 'text-anchor="end"'), box(LEFT, y, length, method)]
            shapes.append(text(LEFT + length + 6, y, f"{'over ' * (method == 'cut off')}{nodes:,}"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + STEP}" viewBox="0 0 {WIDTH} {y + STEP}" '
        'role="img" font-family="sans-serif" font-size="12" fill="#222"><title>Nodes by search technique</title>\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the ablation.parquet to draw")
    svg = chart(pq.read_table(parser.parse_args().file).to_pylist())
    print(svg.encode("ascii", "xmlcharrefreplace").decode())
