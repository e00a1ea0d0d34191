"""A match in words, for the terminal and the report."""

from mijnlieff.base.wording import counted, printable
from mijnlieff.games import rules_in_words

from .chances import CONFIDENCE, Chances, Share
from .matches import Standings

HEADINGS = ("first wins", "drawn", "second wins")
INTERVALS = f"In brackets are {CONFIDENCE:.0%} confidence intervals."
MODELS = "The levels are models of players, not measured people."


def percent(share: Share) -> str:
    return f"{share.value:.1%} ({100 * share.low:.1f}–{100 * share.high:.1f})"


def players_in_words(found: Standings) -> str:
    terms = found.run.job.terms
    return printable(f"{terms['first']} against {terms['second']}")


def subject_in_words(found: Standings) -> str:
    root = found.whole.position
    return f"{players_in_words(found)}, in {rules_in_words(root.rules)}{f' after {root.text}' * bool(root.text)}"


def size_in_words(found: Standings) -> str:
    whole, depth = found.whole, found.run.job.depth or 0
    games = counted(whole.games, "game")
    if not depth:
        return f"{games}."
    openings = counted(sum(1 for _ in whole.below(depth)), "opening")
    drawn = "the first move" if depth == 1 else f"the first {depth} moves"
    return f"{games} from {openings}. The shares of them all are as if {drawn} had been made at random."


def shares_in_words(chances: Chances) -> str:
    first, draw, second = (percent(chances.share(each)) for each in ("first", "draw", "second"))
    return f"The first player wins {first}, the second {second}, and {draw} are drawn."


def perfect_play_in_words(chances: Chances) -> str:
    return "not searched" if chances.margin is None else chances.position.rules.in_words(chances.margin)


def ranking_in_words(found: Standings) -> str:
    order = {
        "score": f"The best in practice for the {found.player} player come first.",
        "margin": f"The best with perfect play for the {found.player} player come first.",
        "moves": "In alphabetical order.",
    }.get(found.order, f"Those with the most {found.order} come first.")
    pooled = f" The rest of the first {found.run.job.depth} moves are as if made at random." if found.is_pooled else ""
    return f"{order} The score is the {found.player} player's, with a draw as half a win.{pooled}"


def guesses_in_words(found: Standings) -> list[str]:
    if not (guesses := found.whole.guesses):
        return []
    return [f"Of the moves that were meant to be perfect, the limit on thinking left {guesses:,} as guesses."]
