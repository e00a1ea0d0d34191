"""Plays by plain lines of text: for pipes, dumb terminals and screen readers."""

import io
import sys
from collections.abc import Iterator

from mijnlieff.notation.text_files import lines_of

from .session import Session


def play_by_prompts(session: Session) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    print(session.introduction(), "Type a move, or hint, undo, help or quit.")
    lines = lines_of(sys.stdin) if sys.stdin else iter(())
    shown = None
    while not session.has_quit:
        while session.computer_is_to_move:
            session.let_computer_move()
        for line in session.messages:
            print(line)
        if session.position is not shown:
            shown = session.position
            print(f"\n{shown}\n")
        if session.position.is_over:
            return
        session.handle(_ask("Your move (* marks the legal squares): ", lines))


def _ask(prompt: str, lines: Iterator[str]) -> str:
    """Show the prompt and return the next line, or "quit" at the end of the input."""
    print(prompt, end="", flush=True)
    line = ""
    try:
        line = next(lines, "")
    finally:
        if not (line.endswith("\n") and sys.stdin.isatty()):  # The terminal echoed no newline.
            print()
    return line or "quit"
