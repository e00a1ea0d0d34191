"""Runs `mijnlieff play` on a pseudo-terminal, and reads the screen as a terminal would draw it."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

UP, DOWN, RIGHT, LEFT = "\x1bOA", "\x1bOB", "\x1bOC", "\x1bOD"
TIMEOUT = 90  # A cold start compiles the search.

# The child takes the terminal as its own, so that Ctrl-C and resizing reach it as signals.
_START = """
import fcntl, signal, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
{prelude}
from mijnlieff.cli.main import main
sys.exit(main())
"""


class Terminal:
    def __init__(self, *args, rows=24, columns=80, term="linux", prelude=""):
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self._screen)
        self.output = b""
        self._master, slave = os.openpty()
        self.resize(rows, columns)
        self._modes = self.modes()
        self._arrows = {key: key.replace("O", "[") for key in (UP, DOWN, RIGHT, LEFT)} if term == "linux" else {}
        env = {name: value for name, value in os.environ.items() if name not in ("LINES", "COLUMNS")}
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START.format(prelude=prelude), "play", *args],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={**env, "TERM": term},
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    def modes(self):
        return termios.tcgetattr(self._master)[:4]

    def resize(self, rows, columns):
        self._screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def press(self, *keys):
        os.write(self._master, "".join(self._arrows.get(key, key) for key in keys).encode())

    def hang_up(self):
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def shows(self, *texts, without=None):
        """Waits until the screen has all of these."""
        deadline = time.monotonic() + TIMEOUT
        while not all(text in self.text for text in texts) or (without and without in self.text):
            assert self._read(deadline), f"no {texts} on the screen:\n{self.text}"

    def finish(self):
        """The exit status and all that was printed. The terminal must be left as it was found."""
        deadline = time.monotonic() + TIMEOUT
        while self._read(deadline):
            pass
        status = self.process.wait(5)
        assert b"Traceback" not in self.output
        assert self.modes() == self._modes
        return status, self.output.decode(errors="replace")

    def _read(self, deadline):
        if not select.select([self._master], [], [], max(0, deadline - time.monotonic()))[0]:
            return False
        try:
            data = os.read(self._master, 65536)
        except OSError:  # The program has ended.
            return False
        self.output += data
        self._stream.feed(data)
        return bool(data)
