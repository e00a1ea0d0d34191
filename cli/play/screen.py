"""Plays on a curses screen: paints the view, and turns keys into moves."""

import contextlib
import curses

from .session import Session, command_in
from .view import Entry, Style, view

_STEPS: dict[int | str, tuple[int, int]] = {
    curses.KEY_LEFT: (-1, 0),
    curses.KEY_RIGHT: (1, 0),
    curses.KEY_UP: (0, 1),
    curses.KEY_DOWN: (0, -1),
}
_END_OF_INPUT = "\x04"  # This is Ctrl-D.
_CLEARING_KEYS = ("\x1b", "\x15")  # These are Escape and Ctrl-U.
_LONGEST_ENTRY = 60


def has_screen() -> bool:
    """Return whether the terminal can move its cursor. Ask before `initscr`, which may exit if it fails."""
    try:
        curses.setupterm()
    except curses.error:
        return False
    return curses.tigetstr("cup") is not None


def play_on_screen(session: Session) -> None:
    curses.wrapper(lambda window: _Screen(window, session).run())


class _Screen:
    def __init__(self, window: curses.window, session: Session) -> None:
        self._window = window
        self._session = session
        self._entry = Entry()
        self._styles = _styles()
        curses.set_escdelay(100)

    def run(self) -> None:
        session = self._session
        self._aim()
        while not session.has_quit:
            if session.computer_is_to_move:
                self._paint(is_thinking=True)
                session.let_computer_move()
                self._aim()
            else:
                self._paint()
                self._press(self._next_key())

    def _next_key(self) -> int | str:
        for _ in range(100):  # A signal fails one read, and a terminal that has gone fails them all.
            with contextlib.suppress(curses.error):
                return self._window.get_wch()
        return _END_OF_INPUT

    def _press(self, key: int | str) -> None:
        entry = self._entry
        position = self._session.position
        held = position.legal_tiles()
        by_digit: dict[int | str, str] = {str(digit): tile for digit, tile in enumerate(position.rules.tiles, 1)}
        if key == _END_OF_INPUT:
            self._session.handle("quit")
        elif key in ("\n", "\r", curses.KEY_ENTER):
            self._submit()
        elif key in (curses.KEY_BACKSPACE, "\x7f", "\b"):
            entry.typed = entry.typed[:-1]
        elif key in _CLEARING_KEYS:
            entry.typed = ""
        elif key in _STEPS:
            entry.typed = ""
            self._step(*_STEPS[key])
        elif key in ("\t", curses.KEY_BTAB) and held and entry.tile:
            entry.tile = held[(held.index(entry.tile) + (1 if key == "\t" else -1)) % len(held)]
        elif key in by_digit and not entry.typed:
            entry.tile = by_digit[key] if by_digit[key] in held else entry.tile
        elif isinstance(key, str) and key.isprintable():
            entry.typed = (entry.typed + key).lstrip()[:_LONGEST_ENTRY]

    def _submit(self) -> None:
        """Carry out what was typed, or else place the chosen tile on the cursor's square."""
        session = self._session
        entry = self._entry
        before = session.position
        text = entry.typed.strip()
        entry.typed = ""
        square = before.rules.board.by_name.get(text.lower()) if text else entry.square
        if before.is_over:
            text = text or "quit"
        elif square is not None:
            text = before.rules.move(entry.tile, square)
        elif command_in(text) == "hint":
            self._paint(is_thinking=True)
        session.handle(text)
        if session.hinted:
            entry.tile, entry.square = before.rules.parts(session.hinted[0])
        elif session.position is not before:
            self._aim()

    def _aim(self) -> None:
        """Put the cursor on the nearest legal square, and choose a tile that is still in hand."""
        entry = self._entry
        position = self._session.position
        if position.to_move != self._session.human:
            return
        cells = position.rules.board.cells
        x, y = cells[entry.square]
        squares = position.legal_squares()
        entry.square = min(squares, key=lambda square: abs(cells[square][0] - x) + abs(cells[square][1] - y))
        if (held := position.legal_tiles()) and entry.tile not in held:
            entry.tile = held[0]

    def _step(self, dx: int, dy: int) -> None:
        """Move the cursor to the next square in that direction, over any gap, or else to the nearest on that side."""
        cells = self._session.position.rules.board.cells
        x, y = cells[self._entry.square]
        offsets = [((cx - x) * dx + (cy - y) * dy, abs((cx - x) * dy + (cy - y) * dx)) for cx, cy in cells]
        beyond = [(aside > 0, ahead + aside, square) for square, (ahead, aside) in enumerate(offsets) if ahead > 0]
        if beyond:
            self._entry.square = min(beyond)[2]

    def _paint(self, *, is_thinking: bool = False) -> None:
        window = self._window
        height, width = window.getmaxyx()
        window.erase()
        for y, line in enumerate(view(self._session, self._entry, width, height, is_thinking=is_thinking)):
            # curses fails on the last cell, on a terminal that has just shrunk, and on letters that the locale lacks.
            with contextlib.suppress(curses.error, UnicodeError):
                window.move(y, 0)
                for text, style in line:
                    window.addnstr(text, width - window.getyx()[1], self._styles[style])
        window.refresh()


def _styles() -> dict[Style, int]:
    styles: dict[Style, int] = {"plain": curses.A_NORMAL, "faint": curses.A_DIM, "strong": curses.A_BOLD}
    styles |= {"first": curses.A_BOLD, "second": curses.A_BOLD, "legal": curses.A_BOLD}
    with contextlib.suppress(curses.error, ValueError):  # The terminal may have no colours.
        curses.use_default_colors()
        curses.init_pair(1, curses.COLOR_WHITE, curses.COLOR_BLUE)
        curses.init_pair(2, curses.COLOR_BLACK, curses.COLOR_YELLOW)
        styles["first"] |= curses.color_pair(1)
        styles["second"] = curses.color_pair(2)
    return styles
