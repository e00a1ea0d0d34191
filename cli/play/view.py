"""Lays out the game's screen as lines of styled text that fit a given size, without using curses."""

import textwrap
from dataclasses import dataclass
from string import ascii_lowercase

from mijnlieff.display.drawing import EMPTY, LEGAL

from .session import Session, tile_rule

Style = str  # A style is "plain", "faint", "strong", "first", "second" or "legal".
Line = list[tuple[str, Style]]


@dataclass
class Entry:
    """The user's input so far: the cursor's square, the selected tile and any typed text."""

    square: int = 0
    tile: str | None = None
    typed: str = ""


def view(session: Session, entry: Entry, width: int, height: int, *, is_thinking: bool) -> list[Line]:
    """Return at most `height` lines, ending in the prompt. To fit, drop the spacing, then the help, then the hands."""

    def text(style: Style, *paragraphs: str) -> list[Line]:
        return [[(line, style)] for each in paragraphs for line in textwrap.wrap(each, max(width, 1))]

    position = session.position
    title = text("strong", session.introduction())
    notes = text("plain", *position.notes())
    result = [session.result()] if position.is_over else []
    news = text("plain", *session.messages) + text("strong", *result)
    tiles = _tiles(session, entry, width)
    rule = text("faint", tile_rule(position.rules, entry.tile)) if tiles and entry.tile else []
    keys = text("faint", *_keys(session))
    prompt: Line = [("Thinking...", "strong")] if is_thinking else _prompt(session, entry, width)
    gap: list[Line] = [[]]
    roomy = _board(session, entry, is_roomy=True)
    tight = _board(session, entry, is_roomy=False)
    run_on = text("plain", " ".join(session.messages + result))
    for lines in (
        title + gap + roomy + gap + notes + gap + tiles + rule + keys + gap + news,
        title + gap + tight + gap + notes + gap + tiles + rule + keys + gap + news,
        title + tight + notes + tiles + keys + news,
        tight + notes + tiles + run_on,
        tight + tiles + run_on[: max(height - 1 - len(tight + tiles), 1)],
    ):
        if len(lines) < height and all(_length(line) <= width for line in lines):
            return [*lines, prompt]
    plea = text("plain", "Too small for the board: enlarge the terminal.", *session.messages)
    return [*plea[: max(height - 1, 0)], prompt]


def _length(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def _board(session: Session, entry: Entry, *, is_roomy: bool) -> list[Line]:
    """Draw the board. Brackets mark the cursor and parentheses the last move, so that nothing depends on colour."""
    position = session.position
    rules = position.rules
    board = position.view()
    inner = board.label_width
    pad = " " if is_roomy else ""
    last = position.last_square
    hinted = {square for tile, square in map(rules.parts, session.hinted) if tile == entry.tile}
    is_choosing = position.to_move == session.human

    def cell(x: int, y: int) -> tuple[str, Style]:
        if (square := rules.board.numbers.get((x, y))) is None:
            return " " * (inner + 2) + 2 * pad, "plain"
        label, owner = board.squares[x, y]
        if label == LEGAL:
            label = EMPTY if not is_choosing else "!" if square in hinted else LEGAL
        style = owner or ("faint" if label == EMPTY else "legal")
        left, right = "[]" if is_choosing and square == entry.square else "()" if square == last else "  "
        return f"{pad}{left}{label:^{inner}}{right}{pad}", style

    lines: list[Line] = []
    for y in reversed(range(board.height)):
        lines.append([(f"{y + 1:>2} ", "faint"), *(cell(x, y) for x in range(board.width))])
        lines += [[] for _ in pad]
    letters = "".join(f"{pad} {letter:^{inner}} {pad}" for letter in ascii_lowercase[: board.width])
    return [*lines, [(f"   {letters}", "faint")]]


def _tiles(session: Session, entry: Entry, width: int) -> list[Line]:
    """List the tiles that the user may place, each with the key that chooses it."""
    position = session.position
    if position.to_move != session.human or not entry.tile:
        return []
    line: Line = [
        (f"[{key} {tile}]", "strong") if tile == entry.tile else (f" {key} {tile} ", "plain")
        for key, tile in enumerate(position.rules.tiles, 1)
        if tile in position.legal_tiles()
    ]
    return [line if _length(line) <= width else [(f"[{entry.tile}]", "strong")]]


def _keys(session: Session) -> list[str]:
    if session.position.is_over:
        return ["Enter leaves, and shows the review. Or type undo."]
    tile = "Tab or a digit picks a tile, " if session.position.rules.tiles else ""
    return [
        f"Arrows pick a square (* is legal), {tile}Enter places.",
        "Or type a move, hint, undo or quit, then Enter.",
    ]


def _prompt(session: Session, entry: Entry, width: int) -> Line:
    if entry.typed or session.position.is_over:
        return [("> ", "strong"), (entry.typed[-max(width - 3, 1) :], "plain")]
    return [("> ", "strong"), (session.position.rules.move(entry.tile, entry.square), "faint")]
