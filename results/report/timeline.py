"""The tasks on a timeline by host. However many there are, the drawing stays small."""

from __future__ import annotations

import heapq
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from mijnlieff.base.wording import counted, seconds_in_words
from mijnlieff.display.markup import Html, joined, tag

from ..store.schema import Subtree

MOST_TASKS = 600  # beyond this a task is thinner than a pixel, and each host's load is drawn instead
MOST_HOSTS = 24
_WIDTH, _COLUMNS = 1000, 125
_LONG_PAUSE = 60.0  # seconds in which nothing ran, as between a stop and a resumption
_GREYS, _ORANGE = ("#5d6d80", "#93a1b1"), "#f0a04b"
_HUES = (210, 140, 280, 180, 330, 100, 245)  # none near orange
_NEEDLESS = "work that the proof did not need"


class _Task(NamedTuple):
    start: float
    row: Subtree

    @property
    def end(self) -> float:
        return self.start + self.row.seconds


def timeline(rows: list[Subtree], first_moves: dict[Subtree, str] | None = None) -> Html:
    """A proof keeps every core busy, so its tasks are coloured by their `first_moves`, to show how it went."""
    tasks, pauses = _without_pauses(rows)
    names = (
        {task.row: _NEEDLESS if task.row.needed is False else first_moves.get(task.row, "") for task in tasks}
        if first_moves
        else {}
    )
    moves = [name for name in dict.fromkeys(names.values()) if name != _NEEDLESS]
    colours = {
        name: f"hsl({_HUES[index % len(_HUES)]} 40% {(42, 62, 78)[index % 3]}%)" for index, name in enumerate(moves)
    }
    colours |= {_NEEDLESS: _ORANGE} if _NEEDLESS in names.values() else {}
    fills = {row: colours[name] for row, name in names.items()}
    length = max(task.end for task in tasks)
    scale = _WIDTH / (length or 1)
    is_detailed = len(tasks) <= MOST_TASKS
    cuts = [tag("path", d=f"M{pause * scale:.1f} 0v100", class_="cut") for pause in pauses[:20]]
    strips = []
    for host, own in _by_host(tasks).items():
        lanes = _lanes(own)
        shapes = _bars(lanes, scale, fills) if is_detailed else _load(own, length or 1, len(lanes), fills)
        busy = seconds_in_words(sum(task.row.seconds for task in own))
        words = f"{counted(len(own), 'subtree')}, {busy}, up to {len(lanes):,} at once"
        height = min(max(24 * len(lanes), 36), 120)
        strips += [
            tag("p", tag("b", host), f" {words}", class_="host"),
            tag(
                "svg",
                *shapes,
                *cuts,
                viewBox=f"0 0 {_WIDTH} 100",
                preserveAspectRatio="none",
                height=height,
                role="img",
                aria_label=f"{host}: {words}",
            ),
        ]
    note = "Each bar is a subtree." if is_detailed else "The height shows how many subtrees were being searched."
    if colours:
        note += " The colours tell the first moves apart."
    if pauses:
        note += f" Dashed lines mark where nothing ran for a minute or more: {counted(len(pauses), 'pause')}, left out."
    axis = tag("p", *(tag("span", seconds_in_words(length * part / 2)) for part in range(3)), class_="axis")
    keys = (tag("li", tag("svg", tag("circle", cx=6, cy=6, r=6, fill=fill)), name) for name, fill in colours.items())
    legend = tag("ul", *keys, class_="legend") if colours else ""
    return joined(tag("p", note, class_="note"), tag("div", *strips, axis, legend, id="timeline"))


def _without_pauses(rows: list[Subtree]) -> tuple[list[_Task], list[float]]:
    """The tasks in order, timed from the first, and the moments at which long pauses were cut out."""
    ordered = sorted(rows, key=lambda row: row.started)
    tasks, pauses = [], []
    skipped = busy_until = 0.0
    for row in ordered:
        start = (row.started - ordered[0].started).total_seconds() - skipped
        if start - busy_until >= _LONG_PAUSE:
            skipped, start = skipped + start - busy_until, busy_until
            pauses.append(start)
        tasks.append(_Task(start, row))
        busy_until = max(busy_until, tasks[-1].end)
    return tasks, pauses


def _by_host(tasks: list[_Task]) -> dict[str, list[_Task]]:
    hosts: dict[str, list[_Task]] = {}
    for task in tasks:
        hosts.setdefault(task.row.host, []).append(task)
    names = sorted(hosts)
    if len(names) > MOST_HOSTS:
        names, others = names[: MOST_HOSTS - 1], set(names[MOST_HOSTS - 1 :])
        names.append(f"{len(others):,} other hosts")
        hosts[names[-1]] = [task for task in tasks if task.row.host in others]
    return {name: hosts[name] for name in names}


def _lanes(tasks: list[_Task]) -> list[list[_Task]]:
    """As few rows as keep overlapping tasks apart. A run doesn't record which worker took which."""
    lanes: list[list[_Task]] = []
    free: list[tuple[float, int]] = []
    for task in tasks:
        if free and free[0][0] <= task.start + 1e-4:  # the start and the length come from different clocks
            lane = heapq.heappop(free)[1]
        else:
            lane = len(lanes)
            lanes.append([])
        lanes[lane].append(task)
        heapq.heappush(free, (task.end, lane))
    return lanes


def _bars(lanes: list[list[_Task]], scale: float, fills: dict[Subtree, str]) -> list[Html]:
    height = 100 / len(lanes)
    return [
        tag(
            "rect",
            tag("title", f"{task.row.moves or 'the start'}: {seconds_in_words(task.row.seconds)}"),
            x=f"{min(task.start * scale, _WIDTH - 1):.1f}",
            y=f"{(number + 0.08) * height:.1f}",
            width=f"{max(task.row.seconds * scale, 1):.1f}",
            height=f"{0.84 * height:.1f}",
            fill=fills.get(task.row, _GREYS[index % 2]),
        )
        for number, lane in enumerate(lanes)
        for index, task in enumerate(lane)
    ]


def _load(tasks: list[_Task], length: float, most: int, fills: dict[Subtree, str]) -> list[Html]:
    """A layer for each colour, stacked."""
    step, layers = length / _COLUMNS, defaultdict[str, list[_Task]](list)
    for task in tasks:
        layers[fills.get(task.row, _GREYS[0])].append(task)
    busy, shapes = [0.0] * _COLUMNS, []
    for fill in sorted(layers, key=_ORANGE.__eq__):
        for task in layers[fill]:
            for column in range(int(task.start / step), min(int(task.end / step) + 1, _COLUMNS)):
                busy[column] += min(task.end, (column + 1) * step) - max(task.start, column * step)
        runs = groupby(round(100 - 100 * seconds / step / most) for seconds in busy)
        outline = "".join(f"V{top}h{len(list(columns)) * _WIDTH // _COLUMNS}" for top, columns in runs)
        shapes.append(tag("path", d=f"M0 100{outline}V100z", fill=fill))
    return shapes[::-1]  # each hides the lower part of the one behind it
