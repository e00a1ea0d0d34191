"""A match as a page: the first moves ranked, and under each its replies. It needs no script."""

from dataclasses import replace

from mijnlieff.base.wording import sentence
from mijnlieff.core.players import Player
from mijnlieff.display.markup import Html, joined, tag

from ..compare import match_words as words
from ..compare.chances import RESULTS, Chances
from ..compare.choice import Choice, order_in_words
from ..compare.matches import Standings
from ..store.run import Run
from .document import document, note, table

_SHADES = ("first by2", "draw", "second by2")


def match_page(run: Run, choice: Choice) -> str:
    """Return the page. It leads with the replies to the chosen first move, or else unfolds those to the best one."""
    found = Standings(run, choice._replace(depth=min(1, run.job.depth or 0)))
    whole = found.whole
    gloss = [words.size(found), *run.job.remarks(run), *words.caveats(whole), words.LEGEND]
    if whole.margin is not None:
        gloss.insert(0, f"With perfect play: {words.perfect_play(whole)}.")
    keys = (tag("li", tag("i", class_=shade), name) for shade, name in zip(_SHADES, words.HEADINGS, strict=True))
    totals = joined(tag("p", words.shares(whole)), _bar(whole), tag("ul", *keys, class_="legend"))
    summary = joined(totals if whole.games else "", tag("p", " ".join(gloss), class_="gloss"))

    sections = []
    if choice.first_move is not None:
        sections.append(_chosen_move(found, choice))
    first_moves = found.rows_after(whole.position) if found.depth else []
    if first_moves:
        caption = f"{order_in_words(found.order, found.player)} {words.scoring(found)}"
        sections.append(_section("The first moves", caption, _table(first_moves, found.player)))
    if first_moves and found.match_depth > 1:
        unfolded = first_moves[0] if choice.first_move is None else None
        replies = (_replies(each, found, is_open=each is unfolded) for each in first_moves if each.after)
        caption = "The best in these games for the player who replies come first."
        sections.append(_section("The replies", caption, *replies))
    answer = f"The first player wins {words.percent(whole.share('first'))} of games" if whole.games else "No games yet"
    return document(run, sentence(words.subject(found)), answer, summary, joined(*sections))


def _section(title: str, caption: str, *content: Html) -> Html:
    legend = note(f"{caption} A move stands for its mirror images too. {words.LUCK_AT_THE_TOP}")
    return tag("section", tag("h2", title), legend, *content)


def _chosen_move(found: Standings, choice: Choice) -> Html:
    """Return the results after the chosen move and each reply, named as on the board that the user asked about."""
    (position,) = choice.starts([found.whole.position])
    assert position
    title = f"After {position.moves[-1]}"
    if not (stored := found.whole.find(position)):
        return tag("section", tag("h2", title), note("It has no games yet."))
    if not (position.to_move and stored.after):
        return tag("section", tag("h2", title), tag("p", words.shares(stored)))
    as_asked = {child.key: child for child, _ in position.distinct_children()}
    replies = [
        replace(each, position=as_asked[each.position.key]) for each in found.ranked(stored, 1, position.to_move)
    ]
    return _section(title, f"{words.shares(stored)} The best replies come first.", _table(replies, position.to_move))


def _replies(opening: Chances, found: Standings, *, is_open: bool) -> Html:
    position = opening.position
    assert position.to_move
    passed = f", when the {position.passed} player must pass" if position.passed else ""
    summary = tag("summary", f"After {position.moves[-1]}{passed}")
    replies = _table(found.ranked(opening, 1, position.to_move), position.to_move)
    return tag("details", summary, replies, **({"open": ""} if is_open else {}))


def _table(rows: list[Chances], player: Player) -> Html:
    def figure(percent: str, element: str = "span") -> Html:
        value, interval = percent.split()
        return joined(tag(element, value), " ", tag("small", interval))

    def cells(each: Chances, mark: str) -> list[str]:
        score = joined(mark and f"{mark} ", figure(words.percent(each.score(player)), "b"))
        figures = [score, *map(figure, words.percents(each))]
        return [each.position.moves[-1], _bar(each), *figures, words.perfect_play(each)]

    numbers = dict.fromkeys((f"{player}'s score", *words.HEADINGS), "number")
    columns = {"move": "", "": "bar", **numbers, "with perfect play": "words"}
    return table(columns, map(cells, rows, words.luck_marks(rows, player)), class_="sizes chances")


def _bar(chances: Chances) -> Html:
    parts = []
    left = 0.0
    for result, shade in zip(RESULTS, _SHADES, strict=True):
        width = 100 * chances.weights[result]
        parts.append(tag("rect", x=f"{left:.2f}", width=f"{width:.2f}", height=1, class_=shade))
        left += width
    return tag("svg", *parts, viewBox="0 0 100 1", preserveAspectRatio="none", class_="stack", aria_hidden="true")
