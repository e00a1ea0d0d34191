"""The tasks on a timeline by host. However many there are, the drawing stays small."""

from __future__ import annotations

import heapq
from typing import NamedTuple

from mijnlieff.core.wording import counted, seconds_in_words

from ..store.schema import Subtree
from .markup import Html, joined, tag

MOST_TASKS = 600  # beyond this a task is thinner than a pixel, and each host's load is drawn instead
MOST_HOSTS = 24
_WIDTH, _COLUMNS = 1000, 125
_LONG_PAUSE = 60.0  # seconds in which nothing ran, as between a stop and a resumption


class _Task(NamedTuple):
    start: float
    row: Subtree

    @property
    def end(self) -> float:
        return self.start + self.row.seconds


def timeline(rows: list[Subtree]) -> Html:
    tasks, pauses = _without_pauses(rows)
    length = max(task.end for task in tasks)
    scale = _WIDTH / (length or 1)
    is_detailed = len(tasks) <= MOST_TASKS
    cuts = [tag("path", d=f"M{pause * scale:.1f} 0v100", class_="cut") for pause in pauses[:20]]
    strips = []
    for host, own in _by_host(tasks).items():
        lanes = _lanes(own)
        shapes = _bars(lanes, scale) if is_detailed else _load(own, length or 1, len(lanes))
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
    if is_detailed and any(row.needed is False for row in rows):
        note += " The proof did not need the orange ones."
    if pauses:
        note += f" Dashed lines mark where nothing ran for a minute or more: {counted(len(pauses), 'pause')}, left out."
    axis = tag("p", *(tag("span", seconds_in_words(length * part / 2)) for part in range(3)), class_="axis")
    return joined(tag("p", note, class_="note"), tag("div", *strips, axis, id="timeline"))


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


def _bars(lanes: list[list[_Task]], scale: float) -> list[Html]:
    height = 100 / len(lanes)
    return [
        tag(
            "rect",
            tag("title", f"{task.row.moves or 'the start'}: {seconds_in_words(task.row.seconds)}"),
            x=f"{min(task.start * scale, _WIDTH - 1):.1f}",
            y=f"{(number + 0.08) * height:.1f}",
            width=f"{max(task.row.seconds * scale, 1):.1f}",
            height=f"{0.84 * height:.1f}",
            class_="needless" if task.row.needed is False else "odd" if index % 2 else "even",
        )
        for number, lane in enumerate(lanes)
        for index, task in enumerate(lane)
    ]


def _load(tasks: list[_Task], length: float, most: int) -> list[Html]:
    step = length / _COLUMNS
    busy = [0.0] * _COLUMNS
    for task in tasks:
        for column in range(int(task.start / step), min(int(task.end / step) + 1, _COLUMNS)):
            busy[column] += min(task.end, (column + 1) * step) - max(task.start, column * step)
    outline = "".join(f"V{100 - 100 * seconds / step / most:.0f}h{_WIDTH // _COLUMNS}" for seconds in busy)
    return [tag("path", d=f"M0 100{outline}V100z", class_="even")]
