"""What is said after a game: the result, its moves, and where the human lost ground."""

import contextlib
import shlex
from itertools import pairwise

from mijnlieff.core.interface import Game
from mijnlieff.core.stopping import Stopped, within
from mijnlieff.games import make_game, unusual_settings

from .match import Match, moves_in_words

REVIEW_SECONDS = 5.0


def record(match: Match) -> str:
    position = match.position
    command = ["mijnlieff", "analyse", " ".join(position.moves), *_flags(position.rules)]
    result = match.result() if position.is_over else "The game is unfinished; to go on, put play in place of analyse."
    if match.human != "first" and not position.is_over:
        result = f"{result[:-1]}, and add --side {match.human}."
    return f"{result}\n  {shlex.join(command)}"


def slips_of(match: Match) -> list[str]:
    """Each of the human's moves that changed the margin. Works backwards, as far as can be solved in good time."""
    judge, words = match.judge, match.position.rules.in_words
    turns = [(before, after) for before, after in pairwise(match.history) if before.to_move == match.human]
    slips: list[str] = []
    judged = 0

    def judge_turns() -> None:
        nonlocal judged
        for before, after in reversed(turns):
            was, became = judge.margin(before), judge.margin(after)
            if was != became:
                slips[:0] = [
                    f"  Move {len(after.moves)}, {after.moves[-1]}. Before it: {words(was)}. "
                    f"After it: {words(became)}.",
                    f"    Better: {moves_in_words(before, judge.best_moves(before))}",
                ]
            judged += 1

    with contextlib.suppress(Stopped):
        within(REVIEW_SECONDS, judge_turns)
    lines = ["Where you lost ground, against perfect play:", *slips] if slips else []
    if judged < len(turns):
        last = len(turns[-judged - 1][1].moves)
        lines.append(f"Your moves up to move {last} would take too long to judge.")
        if judged and not slips:
            lines.append("After that you lost no ground.")
    elif turns and not slips:
        lines.append("You lost no ground: each of your moves kept the best result open to you.")
    return lines


def _flags(rules: Game) -> list[str]:
    """The flags that choose these rules."""
    name = rules.settings()["game"]
    chosen = ({} if name == make_game().settings()["game"] else {"game": name}) | unusual_settings(rules)
    return [word for name, value in chosen.items() for word in (f"--{name}", value)]
