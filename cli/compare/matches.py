"""`compare` of a match, or of two."""

from mijnlieff.base.wording import printable, signed
from mijnlieff.display.terminal import paragraphs, table
from mijnlieff.games import GAME_SETTINGS
from mijnlieff.results.compare import match_words as words
from mijnlieff.results.compare.chances import Chances
from mijnlieff.results.compare.choice import order_in_words
from mijnlieff.results.compare.difference import setting_differences
from mijnlieff.results.compare.matches import MatchDifference, Standings
from mijnlieff.results.compare.verdicts import unfinished_in_words

from .one import mirror_in_words
from .two import change_in_words, only_in_words, setting_in_words


def standings_in_words(found: Standings, first_move: str | None = None) -> str:
    whole = found.whole
    lines = unfinished_in_words(found.run)
    if not whole.games:
        return paragraphs(*lines)
    lines += [f"Match of {words.subject(found)}: {words.size(found)}", words.shares(whole)]
    if whole.margin is not None:
        lines.append(f"With perfect play: {words.perfect_play(whole)}.")
    parts = [paragraphs(*lines, *found.run.job.remarks(found.run), *words.caveats(whole), words.LEGEND)]
    if first_move is not None:
        named = whole.position.play(first_move)
        if (stored := whole.find(named)) and stored.position.moves != named.moves:
            parts.append(mirror_in_words(named.moves[-1], stored.position.moves[-1]))
    if found.depth and found.rows:
        marks = words.luck_marks(found.rows, found.player)
        rows = (
            [each.position.text, _margin(each), each.games, *words.percents(each), _score(each, found), mark]
            for each, mark in zip(found.rows, marks, strict=True)
        )
        caption = f"{_caption(found)} The margin is the first player's with perfect play. {words.LUCK_AT_THE_TOP}"
        header = ["opening", "margin", "games", *words.HEADINGS, "score", ""]
        parts.append(f"{paragraphs(caption)}\n{table(header, rows, '<>>>>>><')}")
    return "\n\n".join(parts)


def match_difference_in_words(found: MatchDifference, names: list[str]) -> str:
    a, b = found.a, found.b
    lines = []
    if found.change in ("winner", "margin"):
        results = f"In A: {words.perfect_play(a.whole)}. In B: {words.perfect_play(b.whole)}."
        lines.append(f"{change_in_words(found.change)} with perfect play. {results}")
    if found.fairer:
        lines.append(f"{found.fairer.upper()} is fairer in these games: its first player's score is nearer to 50%.")
    else:
        lines.append("These games don't show that either match is fairer than the other.")
    lines += only_in_words(found.only_in, "opening")
    if a.match_depth != b.match_depth or words.players(a) != words.players(b):
        lines.append("The players or the depths differ, so this is no test of the rules alone.")
    for name, side in ("A", a), ("B", b):
        lines += unfinished_in_words(side.run, name)
        lines += [f"{name}: {caveat}" for caveat in words.caveats(side.whole)]
    parts = [paragraphs(*lines, words.LEGEND), _totals(found, names)]
    if a.depth and found.rows:

        def cells(moves: str, in_a: Chances | None, in_b: Chances | None) -> list[str]:
            is_luck = in_a and in_b and in_a.score(a.player).overlaps(in_b.score(a.player))
            return [moves, _margin(in_a), _margin(in_b), _score(in_a, a), _score(in_b, b), words.LUCK * bool(is_luck)]

        header = ["opening", "margin in A", "margin in B", f"{a.player}'s score in A", f"{b.player}'s score in B", ""]
        caption = paragraphs(f"The rows are in A's order. {_caption(a)} {words.LUCK_BETWEEN}")
        parts.append(f"{caption}\n{table(header, (cells(*row) for row in found.rows), '<>>>><')}")
    return "\n\n".join(parts)


def _totals(found: MatchDifference, names: list[str]) -> str:
    def column(side: Standings) -> list[object]:
        whole = side.whole
        figures = [*words.percents(whole), words.percent(whole.score("first"))] if whole.games else [""] * 4
        return [words.players(side), side.match_depth, whole.games, *figures, words.perfect_play(whole)]

    rows: list[list[object]] = [["run", *map(printable, names)]]
    for name, values in setting_differences(found.a.run, found.b.run).items():
        if name in (*GAME_SETTINGS, "moves"):
            rows.append([name, *(setting_in_words(name, each) for each in values)])
    labels = "players", "depth", "games", *words.HEADINGS, "first's score", "perfect play"
    return table(["", "A", "B"], [*rows, *zip(labels, column(found.a), column(found.b), strict=True)])


def _caption(found: Standings) -> str:
    return f"{order_in_words(found.order, found.player)} {words.scoring(found)}"


def _score(chances: Chances | None, found: Standings) -> str:
    return words.percent(chances.score(found.player)) if chances else "not played"


def _margin(chances: Chances | None) -> str:
    if chances is None:
        return ""
    return "?" if chances.margin is None else signed(chances.margin)
