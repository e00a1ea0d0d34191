"""Builds HTML in which text stays text: a string is escaped unless it is `Html`."""

from collections.abc import Iterable
from html import escape

from mijnlieff.base.wording import printable


class Html(str):
    """Markup that is safe as it stands."""


def tag(name: str, *children: str, **attributes: object) -> Html:
    """An attribute is spelt with `_` for `-`, and `class_` for `class`."""
    pairs = (f' {key.rstrip("_").replace("_", "-")}="{_text(str(value))}"' for key, value in attributes.items())
    return Html(f"<{name}{''.join(pairs)}>{joined(*children)}</{name}>")


def joined(*children: str) -> Html:
    return Html("".join(child if isinstance(child, Html) else _text(child) for child in children))


def simple_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Html:
    """For a notebook, which has no style sheet of ours. None is an empty cell."""

    def row(name: str, cells: Iterable[object]) -> Html:
        return tag("tr", *(tag(name, "" if cell is None else str(cell), style="text-align: left") for cell in cells))

    return tag("table", tag("thead", row("th", header)), tag("tbody", *(row("td", cells) for cells in rows)))


def _text(text: str) -> str:
    return escape(printable(text))
