"""Write docs/reference.md from the command line's parsers. Run it after changing a command, a flag or a help text.

python scripts/write_reference.py

It doesn't use argparse's own formatting, which depends on the terminal's width and on the version of Python.
"""

import argparse
import re
from pathlib import Path

from mijnlieff.cli.main import EXIT_STATUSES, GROUPS, command_parser

PAGE = Path(__file__).parent.parent / "docs/reference.md"
INTRODUCTION = f"""# Command reference

`python scripts/write_reference.py` generates this page from the commands' own `--help`, so don't edit it by hand.
`mijnlieff --version` prints the version.

{EXIT_STATUSES}"""


def reference() -> str:
    index = ["| aim | commands |", "|---|---|"]
    sections = []
    for aim, commands in GROUPS.items():
        links = ", ".join(f"[`{name}`](#{name})" for name in commands)
        index.append(f"| {aim} | {links} |")
        sections += map(section, commands)
    return "\n\n".join([INTRODUCTION, "\n".join(index), *sections]) + "\n"


def section(command: str) -> str:
    parser = command_parser(command)
    arguments = [action for action in parser._actions if action.dest != "help" and action.help != argparse.SUPPRESS]
    usage = [parser.prog, *(spelling(action) for action in arguments if action.required or not action.option_strings)]
    if any(action.option_strings for action in arguments):
        usage.append("[options]")
    rows = [f"| `{spelling(action)}` | {escaped((action.help or '') % vars(action))} |" for action in arguments]
    parts = [
        f"## `{command}`",
        escaped(parser.description or ""),
        f"```sh\n{' '.join(usage)}\n```",
        "\n".join(["| argument | meaning |", "|---|---|", *rows]),
        escaped(parser.epilog or ""),
    ]
    return "\n\n".join(filter(None, parts))


def spelling(action: argparse.Action) -> str:
    """Return how an argument is typed, such as `--out DIR` or `[MOVES ...]`."""
    choices = action.choices and "{" + ",".join(map(str, action.choices)) + "}"
    value = action.metavar or choices or action.dest.upper()
    forms = {None: "{0}", 0: "", "?": "[{0}]", "*": "[{0} ...]", "+": "{0} [{0} ...]"}
    return f"{', '.join(action.option_strings)} {forms[action.nargs].format(value)}".strip()


def escaped(text: str) -> str:
    """Escape what Markdown would take as markup. Spans in backticks stay code, where only a table's bar is special."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    pieces[::2] = [re.sub(r"([\\*_<\[])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
