"""Builds HTML in which every string is escaped, unless it is `Html` already."""

from collections.abc import Iterable

from markupsafe import Markup

from mijnlieff.base.wording import printable

Html = Markup


def tag(name: str, *children: str, **attributes: object) -> Html:
    """Return an element. In an attribute's name, write `_` for `-`, and `class_` for `class`."""
    pairs = (f' {key.rstrip("_").replace("_", "-")}="{joined(str(value))}"' for key, value in attributes.items())
    return Html(f"<{name}{''.join(pairs)}>{joined(*children)}</{name}>")


def joined(*children: str) -> Html:
    return Html().join(child if isinstance(child, Html) else printable(child) for child in children)


def simple_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Html:
    """Return a table that needs no style sheet, for a notebook. None gives an empty cell."""

    def row(name: str, cells: Iterable[object]) -> Html:
        return tag("tr", *(tag(name, "" if cell is None else str(cell), style="text-align: left") for cell in cells))

    return tag("table", tag("thead", row("th", header)), tag("tbody", *(row("td", cells) for cells in rows)))
