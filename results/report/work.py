"""Where the work went: nodes per subtree, the timeline, and a count's games per opening."""

from statistics import median
from typing import NamedTuple

from mijnlieff.base.wording import counted, seconds_in_words
from mijnlieff.display.markup import Html, joined, tag

from ..compare.survey import Survey, Work, hosts_of
from ..store.run import Run
from ..store.schema import Subtree
from .timeline import timeline

MOST_BARS = 250
_HEAVIEST = 8
_MOST_OPENINGS, _MOST_HOSTS = 40, 3


class _Size(NamedTuple):
    name: str
    size: int
    more: tuple[str, ...]  # for a table's last columns
    hosts: str


def work_section(run: Run, surveys: list[Survey]) -> Html:
    rows = [row for row in run.subtrees if row.is_search]
    if not rows:
        return tag("section", tag("h2", "Where the work went"), tag("p", "No subtree has been searched yet."))
    work = Work.of(rows)
    facts = {
        "subtrees": f"{work.subtrees:,}",
        "positions searched (nodes)": f"{work.nodes:,}",
        **({"finished games reached": f"{work.games:,}"} if work.games else {}),
        f"of the workers' time, summed, on {counted(len(hosts_of(rows)), 'host')}": seconds_in_words(work.seconds),
    }
    return tag(
        "section",
        tag("h2", "Where the work went"),
        tag("ul", *(tag("li", tag("b", figure), f" {name}") for name, figure in facts.items()), class_="facts"),
        _games_per_opening(surveys[0]) if run.job.kind.counts_games else "",
        tag("h3", "Nodes per subtree"),
        _nodes_per_subtree(surveys),
        tag("h3", "Timeline"),
        timeline(rows, _first_move_of(surveys[0]) if run.job.kind.has_probes else None),
    )


def _first_move_of(survey: Survey) -> dict[Subtree, str]:
    return {
        row: opening.position.moves[-1] for opening in survey.openings(1) for row in survey.rows_after(opening.position)
    }


def _games_per_opening(survey: Survey) -> Html:
    openings = sorted(survey.openings(min(2, survey.depth)), key=lambda each: -each.work.games)
    groups = [(each.moves or "the start", survey.rows_after(each.position)) for each in openings]
    if len(rest := groups[_MOST_OPENINGS - 1 :]) > 1:
        groups[_MOST_OPENINGS - 1 :] = [(f"{len(rest):,} others", [row for _, rows in rest for row in rows])]
    sizes = []
    for name, rows in groups:
        work, hosts = Work.of(rows), hosts_of(rows)
        listed = ", ".join(hosts[:_MOST_HOSTS]) + (
            f" and {len(hosts) - _MOST_HOSTS:,} more" if hosts[_MOST_HOSTS:] else ""
        )
        sizes.append(_Size(name, work.games, (f"{work.nodes:,}", seconds_in_words(work.seconds)), listed))
    note = "The search stops at the first winning reply, so it enters only these openings."
    table = _bar_table("games", ("opening", "games", "nodes", "time", "hosts"), sizes, sum(each.size for each in sizes))
    return joined(tag("h3", "Games per opening"), tag("p", note, class_="note"), table)


def _nodes_per_subtree(surveys: list[Survey]) -> Html:
    sizes = [
        _Size(
            (f"board {number}: " if len(surveys) > 1 else "") + (row.moves or "the start"),
            row.nodes,
            (seconds_in_words(row.seconds),),
            row.host,
        )
        for number, survey in enumerate(surveys, 1)
        for row in survey.rows
        if row.is_search
    ]
    sizes.sort(key=lambda each: -each.size)
    most, step = sizes[0].size, -(-len(sizes) // MOST_BARS)
    bars = [
        tag(
            "rect",
            tag("title", f"{name}: {counted(nodes, 'node')}"),
            x=index,
            y=f"{100 - (height := max(100 * nodes / (most or 1), 0.5)):.1f}",
            width=0.85,
            height=f"{height:.1f}",
            class_="even",
        )
        for index, (name, nodes, *_) in enumerate(sizes[::step])
    ]
    middle = f"{median(each.size for each in sizes):,.1f}".removesuffix(".0")
    note = f"Heaviest first: from {most:,} down to {sizes[-1].size:,}, with a median of {middle}."
    if step > 1:
        note += f" Each bar is the heaviest of {step:,} subtrees."
    box = f"0 0 {max(len(bars), 12)} 100"
    return joined(
        tag("p", note, class_="note"),
        tag("svg", *bars, id="nodes", viewBox=box, preserveAspectRatio="none", height=120, role="img", aria_label=note),
        _bar_table(
            "heaviest", ("the heaviest", "nodes", "time", "host"), sizes[:_HEAVIEST], sum(each.size for each in sizes)
        ),
    )


def _bar_table(name: str, header: tuple[str, ...], sizes: list[_Size], total: int) -> Html:
    most = max(each.size for each in sizes) or 1

    first, measure, *others, last = header
    names = measure, "share", *others

    def row(label: str, size: int, more: tuple[str, ...], hosts: str) -> Html:
        """On a phone each cell shows its column's name."""
        bar = tag("svg", tag("rect", width=f"{100 * size / most:.1f}%", height="100%", class_="even"), height=12)
        figures = zip(names, (f"{size:,}", f"{size / (total or 1):.1%}", *more), strict=True)
        cells = [tag("td", text, class_="number", data_name=column) for column, text in figures]
        cells += [tag("td", hosts, class_="hosts", data_name=last), tag("td", bar, class_="bar", aria_hidden="true")]
        return tag("tr", tag("td", label), *cells)

    head = tag(
        "tr", tag("th", first), *(tag("th", each, class_="number") for each in names), tag("th", last, class_="hosts")
    )
    return tag("table", tag("thead", head), tag("tbody", *(row(*each) for each in sizes)), id=name, class_="sizes")
