"""Which openings a comparison shows, and the columns that its rows share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mijnlieff.base.errors import IllegalMove, InputError, suggest
from mijnlieff.base.wording import counted
from mijnlieff.games import GAME_SETTINGS
from mijnlieff.notation.positions import one_move

from ..store.run import Run
from .survey import Opening, Survey, Work

ORDERS = ("margin", "losing", "nodes", "games", "seconds", "moves", "score")


class Choice(NamedTuple):
    depth: int | None = None
    first_move: str | None = None
    board: int | None = None
    sort: str | None = None

    @property
    def order(self) -> str:
        """Of exact results."""
        return self.sort or "margin"

    def check(self, run: Run) -> None:
        if self.board is not None and not 1 <= self.board <= len(run.job.games):
            raise InputError(f"--board: the boards of {run.path} are numbered from 1 to {len(run.job.games)}")
        if self.order not in ORDERS:
            raise InputError(f"sort: {self.sort!r} is unknown; {suggest(str(self.sort), ORDERS)}")


def chosen_depth(surveys: Sequence[Survey], choice: Choice, *, many_boards: bool) -> int:
    deepest = max((survey.depth for survey in surveys), default=0)
    is_filtered = choice.first_move is not None
    if is_filtered and not deepest:
        raise InputError("--first-move: the run has the value of its starting position only, not of any move")
    if choice.depth is None:
        usual = min(each.depth for each in surveys) if surveys else 0
        return max(int(is_filtered), min(usual, is_filtered + (not many_boards)))
    if not is_filtered <= choice.depth <= deepest:
        reach = f"the run goes {counted(deepest, 'move')} deep"
        raise InputError(f"--depth: {reach}, so choose from {int(is_filtered)} to {deepest}")
    return choice.depth


def chosen_openings(surveys: Sequence[Survey], depth: int, first_move: str | None) -> dict[Survey, list[Opening]]:
    """A first move must be legal in one of the games at least."""
    if first_move is None:
        return {survey: survey.openings(min(depth, survey.depth)) for survey in surveys}
    found, refusals = {}, []
    for survey in surveys:
        try:
            found[survey] = survey.openings_after(survey.root.play(one_move(first_move)), min(depth, survey.depth))
        except IllegalMove as error:
            found[survey] = []
            refusals.append(error)
    if refusals and len(refusals) == len(surveys):
        raise InputError(f"--first-move: {refusals[0]}")
    return found


def board_number(survey: Survey) -> int:
    return survey.run.job.games.index(survey.game) + 1


def board_columns(survey: Survey) -> dict[str, Any]:
    settings = survey.game.settings()
    return {"board": board_number(survey), **{name: settings.get(name) for name in GAME_SETTINGS}}


def run_summary(run: Run, whole: Opening | None) -> dict[str, Any]:
    """For JSON. The value is that of the one game that is shown, if there is only one."""
    return {
        "kind": run.job.kind.name,
        "finished": run.is_finished,
        "margin": whole and whole.margin,
        "winner": whole and whole.winner,
        **(whole.value.bounds._asdict() if whole and whole.value.bounds else {}),
        **Work.of(run.subtrees)._asdict(),
    }
