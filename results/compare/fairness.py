"""How fair a game is, by three measures that follow from the margins of its start and its first moves."""

import math
from typing import NamedTuple

from mijnlieff.base.wording import counted, listed
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.game import Game

from .survey import Survey

_MOST_MOVES_SHOWN = 8


class Fairness(NamedTuple):
    """The measures of one game. Each is None if the run doesn't prove it, or doesn't start from the empty board."""

    komi: int | None = None  # Adding this to the second player's score makes the game a draw.
    pie_margin: int | None = None  # This is the opener's margin, if the opponent may swap sides after the first move.
    pie_moves: list[str] | None = None  # These first moves achieve it. Each stands for its twins too.
    best_first_moves: int | None = None  # This many first moves keep the margin, with twins counted apart.
    first_moves: int | None = None  # This many are legal.

    def has(self, order: str) -> bool:
        return math.isfinite(self.sort_key(order)[0])

    def sort_key(self, order: str) -> tuple[float, ...]:
        """Return the game's place when the fairest by one measure come first. The other two break ties."""
        best_share = self.best_first_moves and self.first_moves and self.best_first_moves / self.first_moves
        keys = {
            "komi": math.inf if self.komi is None else abs(self.komi),
            "pie": math.inf if self.pie_margin is None else -self.pie_margin,
            "best": -best_share if best_share else math.inf,
        }
        return keys.pop(order), *keys.values()


def fairness_of(survey: Survey) -> Fairness:
    root = survey.root
    if root.ply or root.is_over or not survey.tree.has_margins:
        return Fairness()
    whole = survey.value(root).proved.within(survey.game.margins)
    margin = whole.margin
    has_komi = _is_scored(survey.game) or margin == 0  # No komi evens up a game that is only won or lost.

    moves: dict[str, Bounds] = {}
    twins: dict[str, int] = {}
    for child, same in root.distinct_children():
        stored = survey.find(child)
        move = (stored.position if stored else child).moves[-1]
        moves[move] = survey.value(child).proved.within(child.bounds).within(whole.ceiling_of("first"))
        twins[move] = len(same)

    pies = {move: _under_the_pie_rule(bounds) for move, bounds in moves.items()}
    # Some first move keeps the game's margin, even if the run doesn't say which.
    of_best_move = _under_the_pie_rule(whole).ceiling_of("second")
    pie = Bounds.of_choice("first", list(pies.values())).within(of_best_move).margin
    best = _reaching(moves, margin)
    return Fairness(
        komi=margin if has_komi else None,
        pie_margin=pie,
        pie_moves=_reaching(pies, pie),
        best_first_moves=None if best is None else sum(twins[move] for move in best),
        first_moves=sum(twins.values()),
    )


def fairness_in_words(found: Fairness, game: Game) -> list[str]:
    """Return a sentence for each measure that is known."""
    lines = []
    if found.komi:
        player = "second" if found.komi > 0 else "first"
        lines.append(f"A komi of {abs(found.komi)} for the {player} player makes it a draw.")
    elif found.komi == 0:
        lines.append("It needs no komi.")
    if found.pie_margin is not None:
        moves = f", with {_moves_in_words(found.pie_moves)}" if found.pie_moves else ""
        lines.append(f"Under the pie rule the opener {pie_in_words(found.pie_margin, game)} at best{moves}.")
    if found.best_first_moves is not None:
        legal = counted(found.first_moves or 0, "first move")
        lines.append(f"The best result is kept by {found.best_first_moves} of {legal}.")
    return lines


def fairness_cells(found: Fairness, game: Game) -> dict[str, str]:
    """Return the measures as short text, by their headings in a table. One that is not known is empty."""
    best = found.best_first_moves
    return {
        "komi": "" if found.komi is None else f"{found.komi:+}" if found.komi else "0",
        "pie rule": "" if found.pie_margin is None else f"opener {pie_in_words(found.pie_margin, game)}",
        "best first moves": "" if best is None else f"{best} of {found.first_moves}",
    }


def pie_in_words(margin: int, game: Game) -> str:
    return "draws" if margin == 0 else f"loses by {-margin}" if _is_scored(game) else "loses"


def _moves_in_words(moves: list[str]) -> str:
    if len(moves) <= _MOST_MOVES_SHOWN:
        return listed(moves)
    shown = moves[: _MOST_MOVES_SHOWN - 1]
    return listed([*shown, f"{len(moves) - len(shown)} more"])


def _is_scored(game: Game) -> bool:
    return game.margins.at_most != 1


def _under_the_pie_rule(bounds: Bounds) -> Bounds:
    """Return the bounds on what the opener gets from a first move, if the opponent then takes the better side."""
    low, high = bounds
    least = None if low is None or high is None else -max(abs(low), abs(high))
    return Bounds(least, min(0, -(low or 0), high or 0))


def _reaching(moves: dict[str, Bounds], target: int | None) -> list[str] | None:
    """Return the moves that get at least the target, or None if that is not known of every move."""
    if target is None:
        return None
    answers = {move: bounds.answer(target) for move, bounds in moves.items()}
    return None if None in answers.values() else [move for move, answer in answers.items() if answer]
