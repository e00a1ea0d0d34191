"""Values in bulk: a position's margin and its moves', with none of an analysis's lines."""

from collections.abc import Iterable
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from mijnlieff.core.players import Player
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State


class Label(NamedTuple):
    moves: str
    diagram: str
    to_move: Player | None
    margin: int
    options: list[tuple[str, int]] | None  # each legal move and the margin after it, best first
    nodes: int


def label_with_repeats(searcher: Searcher, position: State, repeats: Iterable[str], *, brief: bool) -> list[Label]:
    """`repeats` are the same position, perhaps turned or mirrored, and take no search."""
    margins: list[int] = []
    if brief or position.is_over:
        margin, nodes, _ = searcher.solve(position)
    else:
        margins, nodes = searcher.solve_moves(position), searcher.nodes
        margin = max(margins) if position.to_move == "first" else min(margins)

    def label(each: State, margins: Iterable[int], nodes: int) -> Label:
        options = zip(each.legal_moves(), margins, strict=True)
        ranked = None if brief else sorted(options, key=itemgetter(1), reverse=each.to_move == "first")
        return Label(each.text, each.diagram, each.to_move, margin, ranked, nodes)

    labels = [label(position, margins, nodes)]
    if repeats:
        by_key = {position.play(move).key: after for move, after in zip(position.legal_moves(), margins, strict=False)}

        @cache
        def repeat(text: str) -> Label:
            twin = position.rules.parse(text)
            return label(twin, (by_key[twin.play(move).key] for move in twin.legal_moves()), 0)

        labels += map(repeat, repeats)
    return labels
