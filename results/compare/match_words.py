"""A match in words, for the terminal and the report."""

from math import ceil, floor

from mijnlieff.base.wording import counted, printable
from mijnlieff.core.players import Player
from mijnlieff.display.terminal import after
from mijnlieff.games import title_of

from .chances import RESULTS, Chances
from .intervals import CONFIDENCE, Share
from .matches import Standings

HEADINGS = ("first wins", "drawn", "second wins")
LEGEND = f"In brackets are {CONFIDENCE:.0%} confidence intervals. The levels are models of players, not real people."
LUCK = "≈"
LUCK_AT_THE_TOP = f"{LUCK} marks the scores whose intervals overlap that of the highest, so luck could explain the gap."
LUCK_BETWEEN = f"{LUCK} marks the openings whose two intervals overlap, so luck could explain the difference."


def percent(share: Share) -> str:
    """Write a share with its interval, which is rounded outwards so that it never narrows."""
    return f"{share.value:.1%} ({floor(1000 * share.low) / 10:.1f}–{ceil(1000 * share.high) / 10:.1f})"


def percents(chances: Chances) -> list[str]:
    """Write the share of each result, in the order of `HEADINGS`."""
    return [percent(chances.share(result)) for result in RESULTS]


def luck_marks(rows: list[Chances], player: Player) -> list[str]:
    """Return a mark for each row whose score only luck may have kept below the highest, and "" for the others."""
    scores = [each.score(player) for each in rows]
    top = max(scores, key=lambda score: score.value, default=None)
    return [LUCK if top and score is not top and score.overlaps(top) else "" for score in scores]


def players(found: Standings) -> str:
    return printable("{first} against {second}".format_map(found.run.job.settings()))


def subject(found: Standings) -> str:
    root = found.whole.position
    return f"{players(found)}, in {title_of(root.rules)}{after(root.text)}"


def size(found: Standings) -> str:
    games = counted(found.whole.games, "game")
    if not (depth := found.match_depth):
        return f"{games}."
    openings = counted(len(list(found.whole.below(depth))), "opening")
    moves = "the first move" if depth == 1 else f"the first {depth} moves"
    return f"{games} from {openings}. The overall shares are as if {moves} had been made at random."


def shares(chances: Chances) -> str:
    first, draw, second = percents(chances)
    return f"The first player wins {first}, the second {second}, and {draw} are drawn."


def perfect_play(chances: Chances) -> str:
    return "not known" if chances.margin is None else chances.position.rules.in_words(chances.margin)


def scoring(found: Standings) -> str:
    """Return a caption that says whose score the table shows, and how it averages over an opening's later moves."""
    words = f"The score is the {found.player} player's, with a draw as half a win."
    if found.depth < found.match_depth:
        words += f" The rest of the first {found.match_depth} moves are as if made at random."
    return words


def caveats(whole: Chances) -> list[str]:
    """Return a sentence for each thing that weakens the match's figures."""
    lines = []
    if whole.played < 1:
        lines.append("The shares leave out the openings that have no games yet; the intervals allow for those.")
    if whole.distinct_games < whole.games:
        distinct = counted(whole.distinct_games, "distinct game")
        lines.append(f"Some games repeat others move for move, so the intervals rest on {distinct}.")
    if whole.guesses:
        lines.append(f"The limit on thinking left {whole.guesses:,} of the moves meant to be perfect as guesses.")
    return lines
