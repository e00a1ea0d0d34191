"""Draws each host's searches on a timeline. However many there are, the drawing stays small."""

import heapq
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from mijnlieff.base.wording import counted, seconds_in_words
from mijnlieff.display.markup import Html, joined, tag
from mijnlieff.jobs.rows import Subtree

from ..compare.survey import hosts_of
from .document import note

_MOST_TASKS = 600  # Beyond this a task is thinner than a pixel, and each host's load is drawn instead.
_MOST_HOSTS = 24
_MOST_PAUSES = 20
_WIDTH = 1000
_LOAD_COLUMNS = 125
_LONG_PAUSE_SECONDS = 60.0  # Idle spells this long, such as before a resumption, are cut out.
_GREYS = ("#5d6d80", "#93a1b1")
_ORANGE = "#f0a04b"
_HUES = (210, 140, 280, 180, 330, 100, 245)  # None of these is near orange.
_LIGHTNESSES = (42, 62, 78)


class _Task(NamedTuple):
    """The search of one subtree, timed in seconds along the timeline."""

    row: Subtree
    start: float
    end: float
    colour: str | None


def timeline(rows: list[Subtree], first_moves: dict[Subtree, str]) -> Html:
    """Return the drawing with its caption. The rows in `first_moves` are coloured by their first move."""
    rows = sorted(rows, key=lambda row: row.started)
    needless = "work that the proof did not need"
    names = [needless if row.needed is False else first_moves.get(row) for row in rows]
    moves = dict.fromkeys(name for name in names if name and name != needless)
    colours = {move: _colour(index) for index, move in enumerate(moves)}
    if needless in names:
        colours[needless] = _ORANGE
    tasks, pauses = _without_pauses(rows, [name and colours[name] for name in names])
    length = max(task.end for task in tasks)
    scale = _WIDTH / (length or 1)
    is_detailed = len(tasks) <= _MOST_TASKS
    cuts = [tag("path", d=f"M{pause * scale:.1f} 0v100", class_="cut") for pause in pauses[:_MOST_PAUSES]]

    strips = []
    for host, own in _by_host(tasks).items():
        tracks = _tracks(own)
        shapes = _bars(tracks, scale) if is_detailed else _load(own, length or 1, len(tracks))
        busy = seconds_in_words(sum(task.row.seconds for task in own))
        words = f"{counted(len(own), 'subtree')}, {busy}, up to {len(tracks):,} at once"
        height = min(max(24 * len(tracks), 36), 120)
        size = {"viewBox": f"0 0 {_WIDTH} 100", "preserveAspectRatio": "none", "height": height}
        strips.append(tag("p", tag("b", host), f" {words}", class_="host"))
        strips.append(tag("svg", *shapes, *cuts, role="img", aria_label=f"{host}: {words}", **size))

    words = "Each bar is a subtree." if is_detailed else "The height shows how many subtrees were being searched."
    if colours:
        words += " The colours tell the first moves apart."
    if pauses:
        words += f" Dashed lines mark {counted(len(pauses), 'pause')} of a minute or more, which the scale leaves out."
    axis = tag("p", *(tag("span", seconds_in_words(length * part / 2)) for part in range(3)), class_="axis")
    keys = (tag("li", tag("svg", tag("circle", cx=6, cy=6, r=6, fill=fill)), name) for name, fill in colours.items())
    legend = tag("ul", *keys, class_="legend") if colours else ""
    return joined(note(words), tag("div", *strips, axis, legend, id="timeline"))


def _colour(index: int) -> str:
    return f"hsl({_HUES[index % len(_HUES)]} 40% {_LIGHTNESSES[index % len(_LIGHTNESSES)]}%)"


def _without_pauses(rows: list[Subtree], colours: list[str | None]) -> tuple[list[_Task], list[float]]:
    """Place the rows on a timeline with its long idle gaps cut out. Return the tasks, and the time of each cut."""
    tasks = []
    pauses = []
    skipped = busy_until = 0.0
    for row, colour in zip(rows, colours, strict=True):
        start = (row.started - rows[0].started).total_seconds() - skipped
        if start - busy_until >= _LONG_PAUSE_SECONDS:
            skipped += start - busy_until
            start = busy_until
            pauses.append(start)
        tasks.append(_Task(row, start, start + row.seconds, colour))
        busy_until = max(busy_until, start + row.seconds)
    return tasks, pauses


def _by_host(tasks: list[_Task]) -> dict[str, list[_Task]]:
    """Group the tasks by host, the busiest first. If there are too many hosts, the last group takes the rest."""
    names = list(hosts_of(task.row for task in tasks))
    shown = names if len(names) <= _MOST_HOSTS else names[: _MOST_HOSTS - 1]
    others = f"{len(names) - len(shown):,} other hosts"
    groups: dict[str, list[_Task]] = {name: [] for name in shown}
    for task in tasks:
        groups.setdefault(task.row.host if task.row.host in groups else others, []).append(task)
    return groups


def _tracks(tasks: list[_Task]) -> list[list[_Task]]:
    """Arrange the tasks in as few horizontal lanes as avoid overlaps. A run doesn't record which worker ran each."""
    tracks: list[list[_Task]] = []
    free_at: list[tuple[float, int]] = []
    for task in tasks:
        if free_at and free_at[0][0] <= task.start + 1e-4:  # The start and the length come from different clocks.
            track = heapq.heappop(free_at)[1]
        else:
            track = len(tracks)
            tracks.append([])
        tracks[track].append(task)
        heapq.heappush(free_at, (task.end, track))
    return tracks


def _bars(tracks: list[list[_Task]], scale: float) -> list[Html]:
    height = 100 / len(tracks)
    return [
        tag(
            "rect",
            tag("title", f"{task.row.moves or 'the start'}: {seconds_in_words(task.row.seconds)}"),
            x=f"{min(task.start * scale, _WIDTH - 1):.1f}",
            y=f"{(number + 0.08) * height:.1f}",
            width=f"{max(task.row.seconds * scale, 1):.1f}",
            height=f"{0.84 * height:.1f}",
            fill=task.colour or _GREYS[index % 2],
        )
        for number, track in enumerate(tracks)
        for index, task in enumerate(track)
    ]


def _load(tasks: list[_Task], length: float, most_at_once: int) -> list[Html]:
    """Draw a stacked area chart of how many tasks ran at once. Work that the proof didn't need is the top layer."""
    layers = defaultdict[str, list[_Task]](list)
    for task in tasks:
        layers[task.colour or _GREYS[0]].append(task)
    step = length / _LOAD_COLUMNS
    busy = [0.0] * _LOAD_COLUMNS
    shapes = []
    for fill in sorted(layers, key=lambda colour: colour == _ORANGE):
        for task in layers[fill]:
            for column in range(int(task.start / step), min(int(task.end / step) + 1, _LOAD_COLUMNS)):
                busy[column] += min(task.end, (column + 1) * step) - max(task.start, column * step)
        levels = groupby(round(100 - 100 * seconds / step / most_at_once) for seconds in busy)
        outline = "".join(f"V{top}h{len(list(columns)) * _WIDTH // _LOAD_COLUMNS}" for top, columns in levels)
        shapes.append(tag("path", d=f"M0 100{outline}V100z", fill=fill))
    return shapes[::-1]  # Each shape hides the lower part of the one behind it.
