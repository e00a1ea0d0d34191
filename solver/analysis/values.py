"""Every move's margin, a little at a time: the cheap ones come first, and bounds before margins."""

from collections.abc import Iterator
from typing import NamedTuple

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.state import State

from .oracle import Oracle

_FIRST_BUDGET, _GROWTH = 300_000, 3  # nodes for each probe; the table keeps most of what an unfinished one found


class Progress(NamedTuple):
    moves: list[str]  # twins
    after_them: Bounds
    of_position: Bounds


def move_values(position: State, oracle: Oracle) -> Iterator[Progress]:
    """It ends when every margin is exact, and leaves them with the oracle."""
    twins = position.distinct_children()
    known, own = [oracle.known(child) for child, _ in twins], oracle.known(position)

    def progress(index: int) -> Progress:
        return Progress(twins[index].moves, known[index], Bounds.of_choice(position.to_move, known).within(own))

    yield from (progress(index) for index, bounds in enumerate(known) if bounds != Bounds())
    budget = _FIRST_BUDGET
    while unknown := [index for index, bounds in enumerate(known) if bounds.margin is None]:
        for index in unknown:
            before = known[index]
            known[index] = oracle.searchers(position.rules).narrow(twins[index].child, before, budget)
            if known[index] != before.within(position.rules.margins):
                yield progress(index)
        budget *= _GROWTH
    for (child, _), bounds in zip(twins, known, strict=True):
        oracle.remember(child, bounds)
    if twins:
        oracle.remember(position, Bounds.of_choice(position.to_move, known))
