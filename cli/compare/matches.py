"""`compare` of a match, or of two."""

from mijnlieff.base.wording import printable, sentence, signed
from mijnlieff.display.terminal import paragraphs, table
from mijnlieff.results.compare import match_words as words
from mijnlieff.results.compare.chances import RESULTS, Chances
from mijnlieff.results.compare.difference import rule_differences
from mijnlieff.results.compare.matches import MatchDifference, Standings
from mijnlieff.results.compare.verdicts import progress_in_words


def standings_in_words(found: Standings) -> str:
    lines = [] if found.run.is_finished else [f"This run is {progress_in_words(found.run)}."]
    if not found.whole.games:
        return paragraphs(*lines)
    lines += [
        f"Match of {words.subject_in_words(found)}: {words.size_in_words(found)}",
        words.shares_in_words(found.whole),
    ]
    if found.whole.margin is not None:
        lines.append(f"With perfect play: {words.perfect_play_in_words(found.whole)}.")
    parts = [paragraphs(*lines, *words.guesses_in_words(found), f"{words.INTERVALS} {words.MODELS}")]
    if found.depth and found.rows:
        rows = (
            [each.position.text, _margin(each), each.games, *_shares(each), _score(each, found)] for each in found.rows
        )
        caption = f"{words.ranking_in_words(found)} The margin is the first player's with perfect play."
        parts.append(
            f"{paragraphs(caption)}\n{table(['opening', 'margin', 'games', *words.HEADINGS, 'score'], rows, '<>>>>>>')}"
        )
    return "\n\n".join(parts)


def match_difference_in_words(found: MatchDifference, names: list[str]) -> str:
    sides = found.a, found.b
    lines = [_fairness(found)]
    lines += [
        f"{name} is {progress_in_words(each.run)}."
        for name, each in zip("AB", sides, strict=True)
        if not each.run.is_finished
    ]
    if (found.a.run.job.depth, words.players_in_words(found.a)) != (
        found.b.run.job.depth,
        words.players_in_words(found.b),
    ):
        lines.append("The players or the depths differ, so this is no test of the rules alone.")
    lines += [*(line for each in sides for line in words.guesses_in_words(each)), f"{words.INTERVALS} {words.MODELS}"]
    parts = [paragraphs(*lines), _totals(found, names)]
    if found.a.depth and found.rows:
        header = ["opening", "margin in A", "margin in B", "score in A", "score in B"]
        rows = ([moves, _margin(a), _margin(b), _score(a, found.a), _score(b, found.b)] for moves, a, b in found.rows)
        caption = paragraphs(f"In A's order. {words.ranking_in_words(found.a)}")
        parts.append(f"{caption}\n{table(header, rows, '<>>>>')}")
    return "\n\n".join(parts)


def _fairness(found: MatchDifference) -> str:
    if found.fairer is None:
        return "These games don't show that either match is fairer than the other."
    return f"{sentence(found.fairer)} is fairer in these games: its first player's score is nearer to 50%."


def _totals(found: MatchDifference, names: list[str]) -> str:
    def column(side: Standings) -> list[object]:
        whole = side.whole
        figures = [*_shares(whole), words.percent(whole.score("first"))] if whole.games else [""] * 4
        about = words.players_in_words(side), side.run.job.depth or 0, whole.games
        return [*about, *figures, words.perfect_play_in_words(whole)]

    rules = rule_differences(found.a.run, found.b.run)
    rows: list[list[object]] = [["run", *map(printable, names)]]
    rows += [[name, *(printable(str(each or "none"))[:60] for each in values)] for name, values in rules.items()]
    labels = "players", "depth", "games", *words.HEADINGS, "first's score", "perfect play"
    return table(["", "A", "B"], [*rows, *zip(labels, column(found.a), column(found.b), strict=True)])


def _shares(chances: Chances) -> list[str]:
    return [words.percent(chances.share(each)) for each in RESULTS]


def _score(chances: Chances | None, found: Standings) -> str:
    return words.percent(chances.score(found.player)) if chances else "not played"


def _margin(chances: Chances | None) -> str:
    return "" if chances is None else "?" if chances.margin is None else signed(chances.margin)
