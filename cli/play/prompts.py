"""Plays by plain lines of text: for pipes, dumb terminals and screen readers."""

import io
import sys
from collections.abc import Iterator

from mijnlieff.notation.text_files import lines_of

from .match import Match


def play_by_prompts(match: Match) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    print(match.introduction(), "Type a move, or hint, undo, help or quit.")
    shown, lines = None, lines_of(sys.stdin) if sys.stdin else iter(())
    while not match.has_quit:
        while match.computer_is_to_move:
            match.let_computer_move()
        for line in match.news:
            print(line)
        if match.position is not shown:
            shown = match.position
            print(f"\n{shown}\n")
        if match.position.is_over:
            return
        match.hear(_ask("Your move (* marks the legal squares): ", lines))


def _ask(prompt: str, lines: Iterator[str]) -> str:
    """The next line; the end of the input means quit."""
    print(prompt, end="", flush=True)
    line = ""
    try:
        line = next(lines, "")
    finally:
        if not (line.endswith("\n") and sys.stdin.isatty()):  # no Enter was echoed
            print()
    return line or "quit"
