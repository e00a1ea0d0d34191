"""The rows that jobs store. docs/files.md describes their columns.

A job's row type is a NamedTuple, and its annotations are the schema of the Parquet file.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from math import isfinite
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple, get_args

from mijnlieff.base.wording import printable
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.players import Winner, winner_of
from mijnlieff.notation.positions import moves_in

from .task import Timed

Margin = Annotated[int, "int32"]
Outcome = Literal["answered", "outgrown", "stopped", "saved", "split"]

# Each board's rows are a list. Rows that have an `index` can number millions, so the store holds those compressed, in
# a collection that has `len`, iteration and `column(name)`.
Rows = dict[Game, Any]


def column(rows: Rows, name: str) -> Iterator[Any]:
    """Yield every row's value in the column with this name."""
    for held in rows.values():
        yield from map(attrgetter(name), held) if isinstance(held, list) else held.column(name)


class Subtree(NamedTuple):
    """A result row: what the search of one position found, and what it cost."""

    moves: str
    first_move: str | None
    reply: str | None
    margin: Margin | None
    winner: Winner | None
    copies: int
    nodes: int
    games: int
    started: datetime
    seconds: float
    host: str
    # Only a proof and an audit store these.
    at_least: Margin | None = None
    at_most: Margin | None = None
    asked: Margin | None = None
    outcome: Outcome | None = None
    needed: bool | None = None
    # Only a count stores this.
    positions: int | None = None

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.at_least, self.at_most) if self.outcome else Bounds.of_value(self.margin, self.winner)

    @property
    def is_search(self) -> bool:
        """Whether the row records a search of its own, and not an expanded position or a by-product of a search."""
        return self.outcome not in ("saved", "split")


SUBTREE_COLUMNS = Subtree._fields[: Subtree._fields.index("at_least")]
PROBE_COLUMNS = (*SUBTREE_COLUMNS, "at_least", "at_most", "asked", "outcome", "needed")


def move_cells(moves: str) -> tuple[str, str | None, str | None]:
    """Return a row's values for the columns `moves`, `first_move` and `reply`."""
    first_move, reply, *_ = [*moves_in(moves), None, None]
    return moves, first_move, reply


def subtree_row(moves: str, result: Timed, **cells: Any) -> Subtree:
    """Return the row for a finished search. `cells` gives the `Subtree` fields from `margin` to `games`."""
    started = datetime.fromtimestamp(result.started, UTC)
    return Subtree(*move_cells(moves), **cells, started=started, seconds=result.seconds, host=result.host)


def probe_row(
    moves: str, outcome: Outcome, started: float, host: str, asked: int | None = None, answer: bool | None = None
) -> Subtree:
    """Return a row of a proof or an audit, with no nodes or seconds yet."""
    bounds = Bounds() if asked is None or answer is None else Bounds.of_answer(asked, answer)
    when = datetime.fromtimestamp(started, UTC)
    return Subtree(*move_cells(moves), None, bounds.winner, 1, 0, 0, when, 0.0, host, *bounds, asked, outcome)


def sources_in_words(sources: Iterable[str | None]) -> list[str]:
    """Return a sentence for each distinct value in a column `source`, which names the books that a row used."""
    return [printable(f"Some exact results are from {name}.") for name in dict.fromkeys(sources) if name]


def value_fault(row: Subtree) -> str | None:
    """Return what is wrong with a stored row that should have a winner, if anything."""
    if row.winner not in get_args(Winner):
        return "the winner is not first, second or draw"
    return winner_fault(row.margin, row.winner) if row.margin is not None else None


def probe_fault(row: Subtree) -> str | None:
    """Return what is wrong with a stored row of a proof or an audit, if anything."""
    if row.outcome not in get_args(Outcome):
        return f"the outcome is not one of {', '.join(get_args(Outcome))}"
    if row.outcome != "split" and row.asked is None:
        return "the margin that was asked about is missing"
    possible = [Bounds()]
    if row.outcome in ("answered", "saved") and row.asked is not None:
        possible = [Bounds.of_answer(row.asked, answer) for answer in (True, False)]
    if row.bounds not in possible or (row.margin, row.winner) != (row.bounds.margin, row.bounds.winner):
        return "the bounds, the margin or the winner don't follow from what was asked"
    return None


def cost_fault(row: Subtree) -> str | None:
    if min(row.nodes, row.games, row.seconds, row.positions or 0) < 0 or not isfinite(row.seconds):
        return "the nodes, the games, the positions or the seconds are negative or infinite"
    return None


def winner_fault(margin: int | None, winner: str | None) -> str | None:
    return None if winner == (None if margin is None else winner_of(margin)) else "the margin and the winner disagree"
