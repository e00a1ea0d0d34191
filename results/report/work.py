"""The report's section on the work: by opening, by subtree, and on a timeline of the hosts."""

from functools import partial
from math import ceil
from statistics import median

from mijnlieff.base.wording import counted, seconds_in_words
from mijnlieff.display.markup import Html, joined, tag
from mijnlieff.jobs.rows import Subtree

from ..compare.survey import Survey, Work, hosts_of
from ..store.run import Run
from .document import note, table
from .timeline import timeline

_MOST_BARS = 250
_MOST_SUBTREES = 8
_MOST_OPENINGS = 250
_OPENINGS_UNFOLDED = 12
_MOST_HOSTS = 3


def work_section(run: Run, surveys: list[Survey]) -> Html:
    heading = tag("h2", "Where the work went")
    rows = [row for row in run.subtrees if row.is_search]
    if not rows:
        return tag("section", heading, tag("p", "No subtree has been searched yet."))
    work = Work.of(rows)
    facts = {
        "subtrees": f"{work.subtrees:,}",
        "nodes searched": f"{work.nodes:,}",
        **({"finished games reached": f"{work.games:,}"} if work.games else {}),
        f"of the workers' time, summed, on {counted(len(hosts_of(rows)), 'host')}": seconds_in_words(work.seconds),
    }
    survey = surveys[0]
    return tag(
        "section",
        heading,
        tag("ul", *(tag("li", tag("b", figure), f" {name}") for name, figure in facts.items()), class_="facts"),
        _work_per_opening(survey) if len(surveys) == 1 and survey.depth else "",
        tag("h3", "Nodes per subtree"),
        _nodes_per_subtree(surveys, work.nodes),
        tag("h3", "Timeline"),
        timeline(rows, _first_move_of_rows(survey) if survey.has_probes else {}),
    )


def _first_move_of_rows(survey: Survey) -> dict[Subtree, str]:
    positions = [opening.position for opening in survey.openings(1)]
    return {row: position.moves[-1] for position in positions for row in survey.rows_after(position)}


def _work_per_opening(survey: Survey) -> Html:
    """Return a table of the openings of two moves, or of one if the run has searched any of those whole."""
    measures = ["nodes"] if survey.tree.has_margins else ["games", "nodes"]
    is_shallow = any(
        row.is_search and len(row.moves.split()) < len(survey.root.text.split()) + 2 for row in survey.rows
    )
    openings = [each for each in survey.openings(1 if is_shallow else min(2, survey.depth)) if each.work.subtrees]
    openings.sort(key=lambda each: -getattr(each.work, measures[0]))
    groups = [(each.moves, survey.rows_after(each.position)) for each in openings]
    if not groups:
        return Html("")
    if len(rest := groups[_MOST_OPENINGS - 1 :]) > 1:
        groups[_MOST_OPENINGS - 1 :] = [(f"{len(rest):,} others", [row for _, rows in rest for row in rows])]
    whole = survey.whole.work
    largest = max(getattr(Work.of(rows), measures[0]) for _, rows in groups)
    tabulate = partial(_work_table, "opening", measures=measures, total=getattr(whole, measures[0]), largest=largest)
    later = groups[_OPENINGS_UNFOLDED:]
    words = "Each has the work of all the subtrees below it, the heaviest first."
    if not survey.tree.has_margins:
        words += " The search stops at the first winning reply, so it enters only these openings."
    return tag(
        "div",
        tag("h3", "Work per opening"),
        note(words),
        tabulate(groups[:_OPENINGS_UNFOLDED]),
        tag("details", tag("summary", "The other openings"), tabulate(later)) if later else "",
        id="openings",
    )


def _nodes_per_subtree(surveys: list[Survey], total: int) -> Html:
    def name(survey: Survey, row: Subtree) -> str:
        return (f"board {survey.number}: " if len(surveys) > 1 else "") + (row.moves or "the start")

    named = [(name(survey, row), row) for survey in surveys for row in survey.rows if row.is_search]
    named.sort(key=lambda each: -each[1].nodes)
    nodes = [row.nodes for _, row in named]
    step = ceil(len(named) / _MOST_BARS)
    bars = []
    for x, (label, row) in enumerate(named[::step]):
        height = max(100 * row.nodes / (nodes[0] or 1), 0.5)
        title = tag("title", f"{label}: {counted(row.nodes, 'node')}")
        bars.append(tag("rect", title, x=x, y=f"{100 - height:.1f}", width=0.85, height=f"{height:.1f}", class_="even"))
    middle = f"{median(nodes):,.1f}".removesuffix(".0")
    words = f"Heaviest first: from {nodes[0]:,} down to {nodes[-1]:,}, with a median of {middle}."
    if step > 1:
        words += f" Each bar is the heaviest of {step:,} subtrees."
    size = {"viewBox": f"0 0 {max(len(bars), 12)} 100", "preserveAspectRatio": "none", "height": 120}
    chart = tag("svg", *bars, id="nodes", role="img", aria_label=words, **size)
    heaviest = [(label, [row]) for label, row in named[:_MOST_SUBTREES]]
    listing = _work_table("the heaviest", heaviest, ["nodes"], total, nodes[0])
    return joined(note(words), chart, tag("div", listing, id="heaviest"))


def _work_table(
    heading: str, groups: list[tuple[str, list[Subtree]]], measures: list[str], total: int, largest: int
) -> Html:
    """Return a table with a line for each named group of rows.

    `measures` are the fields of `Work` to show. The first is also given as a share of `total`, and drawn as a bar
    that is full at `largest`.
    """

    def cells(name: str, rows: list[Subtree]) -> list[str]:
        work = Work.of(rows)
        size, *others = (getattr(work, each) for each in measures)
        figures = [f"{size:,}", f"{size / (total or 1):.1%}", *(f"{each:,}" for each in others)]
        fill = tag("rect", width=f"{100 * size / (largest or 1):.1f}%", height="100%", class_="even")
        bar = tag("svg", fill, height=12, aria_hidden="true")
        return [name, *figures, seconds_in_words(work.seconds), _hosts_in_words(rows), bar]

    numbers = dict.fromkeys([measures[0], "share", *measures[1:], "time"], "number")
    columns = {heading: "", **numbers, "hosts": "words", "": "bar"}
    return table(columns, (cells(*group) for group in groups), class_="sizes")


def _hosts_in_words(rows: list[Subtree]) -> str:
    """Name the hosts that searched most of these rows' nodes, each with its share."""
    shares = list(hosts_of(rows).items())
    if len(shares) == 1:
        return shares[0][0]
    named = [f"{host} {share:.0%}" for host, share in shares[:_MOST_HOSTS]]
    if rest := shares[_MOST_HOSTS:]:
        named.append(f"{len(rest):,} more {sum(share for _, share in rest):.0%}")
    return ", ".join(named)
