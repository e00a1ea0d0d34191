"""The caller's choice of which openings to show, and in what order."""

from collections.abc import Sequence
from typing import NamedTuple

from mijnlieff.base.errors import IllegalMove, InputError, suggest
from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.players import Player, sign_of
from mijnlieff.core.state import State
from mijnlieff.notation.positions import one_move

from ..store.run import Run

OPENING_ORDERS = ("margin", "losing", "nodes", "games", "seconds", "moves")
FAIRNESS_ORDERS = ("komi", "pie", "best")  # These put an atlas's boards in order.
MATCH_ORDERS = ("score", "margin", "nodes", "games", "moves")
_BEYOND_ANY_MARGIN = 1000


class Choice(NamedTuple):
    """The settings of `compare`. None stands for the default."""

    depth: int | None = None
    first_move: str | None = None
    board: int | None = None
    sort: str | None = None

    def check_board(self, run: Run) -> None:
        if self.board is not None and not 1 <= self.board <= len(run.job.boards):
            raise InputError(f"board: the boards of {run.path} are numbered from 1 to {len(run.job.boards)}")

    def order(self, orders: Sequence[str]) -> str:
        """Return the chosen one of these orders, by default the first."""
        if self.sort and self.sort not in orders:
            raise InputError(f"sort: this run can't be sorted by {self.sort!r}; {suggest(str(self.sort), orders)}")
        return self.sort or orders[0]

    def checked_depth(self, default: int, deepest: int) -> int:
        """Return the number of moves in each opening, for a run that goes `deepest` moves deep."""
        least = int(self.first_move is not None)
        if least > deepest:
            raise InputError("first_move: the run has a result for its starting position only, not for any move")
        depth = max(least, default) if self.depth is None else self.depth
        if not least <= depth <= deepest:
            reach = counted(deepest, "move")
            raise InputError(f"depth: the run goes {reach} deep, so choose from {least} to {deepest}")
        return depth

    def starts(self, roots: Sequence[State]) -> list[State | None]:
        """Play `first_move`, if one was chosen, in each starting position. Give None where it is illegal.

        Raise `InputError` if it is illegal in all of them.
        """
        found: list[State | None] = []
        refusals = []
        for root in roots:
            try:
                found.append(root if self.first_move is None else root.play(one_move(self.first_move)))
            except IllegalMove as error:
                found.append(None)
                refusals.append(error)
        if len(refusals) == len(roots):
            raise InputError(f"first_move: {refusals[0]}")
        return found


def last_mover(root: State, depth: int) -> Player:
    """Return the player who makes move number `depth` from `root` if nobody passes, or at depth 0 the one to move."""
    is_reply = depth > 0 and depth % 2 == 0
    return "second" if (root.to_move == "second") != is_reply else "first"


def best_first(bounds: Bounds, player: Player) -> tuple[int, ...]:
    """Return a sort key that puts the best results for the player first.

    Proved wins and draws lead, by the margin that is certain. The rest follow by the margin that is still possible,
    so that a proved loss never comes before a result that may be better.
    """
    low = -_BEYOND_ANY_MARGIN if bounds.at_least is None else bounds.at_least
    high = _BEYOND_ANY_MARGIN if bounds.at_most is None else bounds.at_most
    certain, possible = sorted(sign_of(player) * each for each in (low, high))
    return (0, -certain, -possible) if certain >= 0 else (1, -possible, -certain)


def order_in_words(order: str, player: Player) -> str:
    return {
        "score": f"The best in these games for the {player} player come first.",
        "margin": f"The best for the {player} player with perfect play come first.",
        "losing": "Those with the most losing replies come first.",
        "komi": "The boards that need the least komi come first.",
        "pie": "The boards that are fairest under the pie rule come first.",
        "best": "The boards with the greatest share of best first moves come first.",
        "moves": "The openings are in alphabetical order.",
    }.get(order, f"Those with the most {order} come first.")
