"""Builds HTML in which text stays text: a string is escaped unless it is `Html`."""

from html import escape

from mijnlieff.core.wording import printable


class Html(str):
    """Markup that is safe as it stands."""


def tag(name: str, *children: str, **attributes: object) -> Html:
    """An attribute is spelt with `_` for `-`, and `class_` for `class`."""
    pairs = (f' {key.rstrip("_").replace("_", "-")}="{_text(str(value))}"' for key, value in attributes.items())
    return Html(f"<{name}{''.join(pairs)}>{joined(*children)}</{name}>")


def joined(*children: str) -> Html:
    return Html("".join(child if isinstance(child, Html) else _text(child) for child in children))


def _text(text: str) -> str:
    return escape(printable(text))
