"""A match as a page: the first moves ranked, and under each its replies. It needs no script."""

from mijnlieff.base.wording import sentence
from mijnlieff.core.players import Player
from mijnlieff.display.markup import Html, joined, tag

from ..compare import match_words as words
from ..compare.chances import RESULTS, Chances
from ..compare.choice import Choice
from ..compare.matches import Standings
from ..compare.verdicts import progress_in_words
from ..store.run import Run
from .document import document

_SHADES = ("first by2", "draw", "second by2")


def match_page(run: Run, board: int | None, first_move: str | None) -> str:
    """The replies to `first_move` are open."""
    depth = run.job.depth or 0
    found = Standings(run, Choice(min(1, depth), board=board))
    opened = Standings(run, Choice(first_move=first_move)).after(first_move) if first_move else None
    whole, subject = found.whole, sentence(words.subject_in_words(found))
    answer = f"The first player wins {whole.share('first').value:.0%} of games" if whole.games else "No games yet"
    gloss = [words.size_in_words(found), *words.guesses_in_words(found), words.INTERVALS, words.MODELS]
    if whole.margin is not None:
        gloss.insert(0, f"With perfect play: {words.perfect_play_in_words(whole)}.")
    header = tag(
        "header",
        tag("p", subject, class_="subject"),
        tag("h1", answer),
        joined(tag("p", words.shares_in_words(whole)), _bar(whole), _legend()) if whole.games else "",
        tag("p", " ".join(gloss), class_="gloss"),
        "" if run.is_finished else tag("p", f"This run is {progress_in_words(run)}.", id="unfinished", class_="notice"),
    )
    sections = []
    if depth and found.rows:
        sections.append(_section("The first moves", found, _table(found.rows, found.player)))
    if depth > 1 and found.rows:
        second = Standings(run, Choice(2))
        replies = (
            _replies(each, second, is_open=each.position == (opened or found.rows[0]).position) for each in found.rows
        )
        sections.append(_section("The replies", second, *replies))
    return document(run, f"{answer} · {subject}", joined(header, *sections))


def _section(title: str, found: Standings, *content: Html) -> Html:
    caption = f"{words.ranking_in_words(found)} A move stands for its mirror images too."
    return tag("section", tag("h2", title), tag("p", caption, class_="note"), *content)


def _replies(opening: Chances, found: Standings, *, is_open: bool) -> Html:
    if not opening.after:
        return Html()
    table = _table(found.ranked(opening, 1), opening.position.to_move or found.player)
    passed = f", when the {opening.position.passed} player must pass" if opening.position.passed else ""
    summary = tag("summary", f"After {opening.position.moves[-1]}{passed}")
    return tag("details", summary, table, **({"open": ""} if is_open else {}))


def _table(rows: list[Chances], player: Player) -> Html:
    names = (f"{player}'s score", *words.HEADINGS)

    def row(each: Chances) -> Html:
        shares = each.score(player), *map(each.share, RESULTS)
        figures = (
            tag(
                "td",
                tag("b" if share is shares[0] else "span", value),
                " ",
                tag("small", rest),
                class_="number",
                data_name=name,
            )
            for name, share in zip(names, shares, strict=True)
            for value, _, rest in [words.percent(share).partition(" ")]
        )
        perfect = tag("td", words.perfect_play_in_words(each), data_name="perfect play:", class_="hosts")
        return tag("tr", tag("td", each.position.moves[-1]), tag("td", _bar(each), class_="bar"), *figures, perfect)

    numbers = (tag("th", name, class_="number") for name in names)
    head = tag("tr", tag("th", "move"), tag("th"), *numbers, tag("th", "with perfect play", class_="hosts"))
    return tag("table", tag("thead", head), tag("tbody", *map(row, rows)), class_="sizes chances")


def _bar(chances: Chances) -> Html:
    parts, left = [], 0.0
    for result, shade in zip(RESULTS, _SHADES, strict=True):
        width = 100 * chances.share(result).value
        parts.append(tag("rect", x=f"{left:.2f}", width=f"{width:.2f}", height=1, class_=shade))
        left += width
    return tag("svg", *parts, viewBox="0 0 100 1", preserveAspectRatio="none", class_="stack", aria_hidden="true")


def _legend() -> Html:
    keys = (tag("li", tag("i", class_=shade), name) for shade, name in zip(_SHADES, words.HEADINGS, strict=True))
    return tag("ul", *keys, class_="legend")
