"""The report's section on the work: nodes per subtree, the timeline, and a count's games per opening."""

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
_MOST_OPENINGS = 40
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
        _games_per_opening(survey) if not survey.tree.has_margins else "",
        tag("h3", "Nodes per subtree"),
        _nodes_per_subtree(surveys, work.nodes),
        tag("h3", "Timeline"),
        timeline(rows, _first_move_of_rows(survey) if survey.has_probes else {}),
    )


def _first_move_of_rows(survey: Survey) -> dict[Subtree, str]:
    positions = [opening.position for opening in survey.openings(1)]
    return {row: position.moves[-1] for position in positions for row in survey.rows_after(position)}


def _games_per_opening(survey: Survey) -> Html:
    openings = sorted(survey.openings(min(2, survey.depth)), key=lambda each: -each.work.games)
    groups = [(each.moves or "the start", survey.rows_after(each.position)) for each in openings]
    if len(rest := groups[_MOST_OPENINGS - 1 :]) > 1:
        groups[_MOST_OPENINGS - 1 :] = [(f"{len(rest):,} others", [row for _, rows in rest for row in rows])]
    return joined(
        tag("h3", "Games per opening"),
        note("The search stops at the first winning reply, so it enters only these openings."),
        _work_table("games", "opening", groups, ["games", "nodes"], survey.whole.work.games),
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
    return joined(note(words), chart, _work_table("heaviest", "the heaviest", heaviest, ["nodes"], total))


def _work_table(
    table_id: str, heading: str, groups: list[tuple[str, list[Subtree]]], measures: list[str], total: int
) -> Html:
    """Return a table with a line for each named group of rows.

    `measures` are the fields of `Work` to show. The first is also drawn as a bar, and given as a share of `total`.
    """
    largest = max(getattr(Work.of(rows), measures[0]) for _, rows in groups) or 1

    def cells(name: str, rows: list[Subtree]) -> list[str]:
        work = Work.of(rows)
        size, *others = (getattr(work, each) for each in measures)
        figures = [f"{size:,}", f"{size / (total or 1):.1%}", *(f"{each:,}" for each in others)]
        hosts = hosts_of(rows)
        more = f" and {len(hosts) - _MOST_HOSTS:,} more" if hosts[_MOST_HOSTS:] else ""
        fill = tag("rect", width=f"{100 * size / largest:.1f}%", height="100%", class_="even")
        bar = tag("svg", fill, height=12, aria_hidden="true")
        return [name, *figures, seconds_in_words(work.seconds), ", ".join(hosts[:_MOST_HOSTS]) + more, bar]

    numbers = dict.fromkeys([measures[0], "share", *measures[1:], "time"], "number")
    columns = {heading: "", **numbers, "hosts": "words", "": "bar"}
    return table(columns, (cells(*group) for group in groups), id=table_id, class_="sizes")
