"""What the game's screen shows, as lines of styled text that fit a size. Knows nothing of curses."""

import textwrap
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Literal

from mijnlieff.core.drawing import square_labels

from .match import Match, tile_rule

Style = Literal["plain", "faint", "strong", "first", "second", "legal"]
Line = list[tuple[str, Style]]


@dataclass
class Entry:
    """The move that the human is putting together."""

    square: int = 0
    tile: str | None = None
    typed: str = ""


def view(match: Match, entry: Entry, width: int, height: int, *, is_thinking: bool) -> list[Line]:
    """At most `height` lines, the last being the prompt. A small terminal loses the spacing, the help, the hands."""

    def text(style: Style, *paragraphs: str) -> list[Line]:
        return [[(line, style)] for each in paragraphs for line in textwrap.wrap(each, max(width, 1))]

    position = match.position
    title, notes = text("strong", match.introduction()), text("plain", *position.notes())
    news = text("plain", *match.news) + (text("strong", match.result()) if position.is_over else [])
    tiles = _tiles(match, entry, width)
    rule = text("faint", tile_rule(position.rules, entry.tile)) if tiles and entry.tile else []
    keys = text("faint", *_keys(match))
    prompt: Line = [("Thinking...", "strong")] if is_thinking else _prompt(match, entry, width)
    gap: list[Line] = [[]]
    roomy, tight = _board(match, entry, is_roomy=True), _board(match, entry, is_roomy=False)
    run_on = text("plain", " ".join([*match.news, *([match.result()] if position.is_over else [])]))
    for lines in (
        title + gap + roomy + gap + notes + gap + tiles + rule + keys + gap + news,
        title + gap + tight + gap + notes + gap + tiles + rule + keys + gap + news,
        title + tight + notes + tiles + keys + news,
        tight + notes + tiles + run_on,
        tight + tiles + run_on[: max(height - 1 - len(tight + tiles), 1)],
    ):
        if len(lines) < height and all(_length(line) <= width for line in lines):
            return [*lines, prompt]
    plea = text("plain", "Too small for the board: enlarge the terminal.", *match.news)
    return [*plea[: max(height - 1, 0)], prompt]


def _length(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def _board(match: Match, entry: Entry, *, is_roomy: bool) -> list[Line]:
    """Brackets mark the cursor and parentheses the last move, so that nothing depends on colour."""
    position, rules = match.position, match.position.rules
    board, labels = rules.board, square_labels(position)
    inner = max(4 if rules.tiles else 1, *map(len, labels))
    pad = " " if is_roomy else ""
    last = rules.parts(position.moves[-1])[1] if position.moves else position.picture.last
    hinted = {square for tile, square in map(rules.parts, match.hinted) if tile == entry.tile}
    is_choosing = position.to_move == match.human

    def cell(square: int | None) -> tuple[str, Style]:
        if square is None:
            return " " * (inner + 2) + 2 * pad, "plain"
        label: str = labels[square]
        style: Style = "first" if position.owners[0] >> square & 1 else "second"
        if label == "*" and is_choosing:
            label, style = "!" if square in hinted else "*", "legal"
        elif label in ("*", "."):
            label, style = ".", "faint"
        left, right = "[]" if is_choosing and square == entry.square else "()" if square == last else "  "
        return f"{pad}{left}{label:^{inner}}{right}{pad}", style

    lines: list[Line] = []
    for y in reversed(range(board.height)):
        lines.append([(f"{y + 1:>2} ", "faint"), *(cell(board.numbers.get((x, y))) for x in range(board.width))])
        lines += [[] for _ in pad]
    letters = "".join(f"{pad} {letter:^{inner}} {pad}" for letter in ascii_lowercase[: board.width])
    return [*lines, [(f"   {letters}", "faint")]]


def _tiles(match: Match, entry: Entry, width: int) -> list[Line]:
    """The tiles that the human may place, under the keys that choose them."""
    position = match.position
    if position.to_move != match.human or not entry.tile:
        return []
    held = {position.rules.parts(move)[0] for move in position.legal_moves()}
    line: Line = [
        (f"[{key} {tile}]", "strong") if tile == entry.tile else (f" {key} {tile} ", "plain")
        for key, tile in enumerate(position.rules.tiles, 1)
        if tile in held
    ]
    return [line if _length(line) <= width else [(f"[{entry.tile}]", "strong")]]


def _keys(match: Match) -> list[str]:
    if match.position.is_over:
        return ["Enter leaves, and shows the review. Or type undo."]
    tile = "Tab or a digit picks a tile, " if match.position.rules.tiles else ""
    return [
        f"Arrows pick a square (* is legal), {tile}Enter places.",
        "Or type a move, hint, undo or quit, then Enter.",
    ]


def _prompt(match: Match, entry: Entry, width: int) -> Line:
    if entry.typed or match.position.is_over:
        return [("> ", "strong"), (entry.typed[-max(width - 3, 1) :], "plain")]
    return [("> ", "strong"), (match.position.rules.move(entry.tile, entry.square), "faint")]
