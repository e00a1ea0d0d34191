"""Check a certificate that an m,n,k game is a draw: `python check_mnk.py FILE`, or `-` for standard input.

The certificate shows that a defender who moves second can block every line. Either player can play that way, so neither
can force a win. It lists positions that the defender holds, with the attacker to move. Each is checked once, against
earlier ones. docs/formal.md gives the format, and formal/ proves in Lean that these checks are enough.

This file stands alone: it imports only Python's standard library, and searches nothing.

A set of squares is an integer with a bit for each square, and a set of lines is one with a bit for each line.
"""

import json
import lzma
import struct
import sys
from array import array
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import chain, islice, product, takewhile
from operator import or_
from typing import IO, Any

KIND = "m,n,k certificate"
MAX_POSITIONS = 10_000_000  # The checker keeps 16 bytes for each, and little else.
PIECE_BYTES = 1 << 20
ALL_SQUARES = (1 << 64) - 1


class Refused(Exception):
    """Raised when a certificate is malformed, passes the limit or fails to prove its claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


class Checker:
    """Checks positions on one board, and remembers those that have passed.

    A position is two sets. The defender has the squares that aren't *usable*, the squares of the *zone* are empty, and
    the attacker has the rest. A line is *live* if all its squares are usable, and its *remainder* is its empty squares.
    """

    def __init__(self, columns: int, rows: int, k: int) -> None:
        require(all(type(size) is int and size > 0 for size in (columns, rows, k)), "a size is not a whole number")
        require(columns * rows <= 64 and k <= max(columns, rows), "the board has over 64 squares, or no line")
        self.size = columns * rows
        square_at = {(x, y): 1 << y * columns + x for x in range(columns) for y in range(rows)}
        self.lines = []
        for (x, y), (dx, dy) in product(square_at, [(1, 0), (0, 1), (1, 1), (1, -1)]):
            run = [square_at.get((x + i * dx, y + i * dy), 0) for i in range(k)]
            if all(run):
                self.lines.append(sum(run))
        self.every_line = (1 << len(self.lines)) - 1
        self.through = [sum(1 << n for n, line in enumerate(self.lines) if line >> square & 1) for square in range(256)]
        self.through_byte = [[0] for _ in range(8)]  # This has the lines through any of the squares in a byte of a set.
        for square in range(64):
            table = self.through_byte[square // 8]
            table += [lines | self.through[square] for lines in table]
        self.pairs = {}  # This maps a pair's two bytes to its squares and, above those 64 bits, the lines through both.
        for one, other in product(range(64), repeat=2):
            self.pairs[one << 8 | other] = (self.through[one] & self.through[other]) << 64 | 1 << one | 1 << other
        self.usable = array("Q", [0])  # Position 0 has no live line.
        self.zones = array("Q", [0])

    def avoiding(self, squares: int) -> int:
        """Return the lines that have none of these squares."""
        touched = 0
        for table in self.through_byte:
            touched |= table[squares & 255]
            squares >>= 8
        return self.every_line & ~touched

    def each(self, lines: int) -> Iterator[int]:
        """Yield the squares of each line in a set."""
        while lines:
            number = lines.bit_length() - 1
            lines ^= 1 << number
            yield self.lines[number]

    def require_covered(self, wanted: Iterable[int], lines: int, zone: int, complaint: str) -> None:
        """Require that each wanted set of squares holds the remainder of one of the lines, and so is blocked too."""
        for squares in wanted:
            require(lines & self.avoiding(zone & ~squares), complaint)

    def earlier(self, data: Iterator[int]) -> tuple[int, int]:
        """Read the number of a position that has passed. Return its live lines and its zone."""
        number = int.from_bytes(take(data, 4), "little")
        require(number < len(self.zones), "it rests on a position that doesn't come before it")
        return (self.avoiding(~self.usable[number]), self.zones[number]) if number else (0, 0)

    def check_defence(self, data: Iterator[int], live: int, zone: int) -> int:
        """Check that a reply, some pairs and an earlier position block the live lines. Return the squares they use."""
        reply, pair_count = take(data, 2)
        lines, rest = self.earlier(data)
        pairs = array("H", take(data, 2 * pair_count))
        paired = reduce(or_, map(self.pairs.__getitem__, pairs), 0)
        used = 1 << reply | paired & ALL_SQUARES | rest
        require(used.bit_count() == 1 + 2 * pair_count + rest.bit_count(), "a defence uses a square twice")
        require(not used & ~zone, "a defence uses a square outside the zone")
        if unblocked := live & ~(self.through[reply] | paired >> 64 | lines):
            self.require_covered(self.each(unblocked), lines, rest, "a defence leaves a line open")
        return used

    def check_answers(self, data: Iterator[int], defences: int, live: int, zone: int) -> None:
        """Check that every move in the zone has a defence that doesn't use it, or is dominated by one that has."""
        unanswered = zone
        for _ in range(defences):
            unanswered &= self.check_defence(data, live, zone)
        for _ in range(take(data, 1)[0]):
            move, better = take(data, 2)
            require((zone & ~unanswered) >> better & 1, "a dominating move is not answered")
            lone = live & self.through[move] & ~self.through[better]
            self.require_covered(self.each(lone), live & ~lone, zone, "a move is not dominated")
            unanswered &= ~(1 << move)
        require(not unanswered, "a move is not answered")

    def check_mirror(self, data: Iterator[int], live: int, zone: int) -> None:
        """Check that an earlier position, with its squares renamed, is at least as hard to hold."""
        lines, earlier_zone = self.earlier(data)
        images = take(data, self.size)
        require(sorted(images) == list(range(self.size)), "its mirror is not a permutation of the squares")
        remainders = (line & zone for line in self.each(live))
        sources = (sum(1 << at for at, image in enumerate(images) if each >> image & 1) for each in remainders)
        self.require_covered(sources, lines, earlier_zone, "its mirror leaves a line open")

    def check_positions(self, data: Iterator[int]) -> None:
        for defences in data:
            number = len(self.zones)
            require(number <= MAX_POSITIONS, f"it passes the limit of {MAX_POSITIONS:,} positions")
            try:
                usable, zone = struct.unpack("<QQ", take(data, 16))
                if defences:
                    self.check_answers(data, defences, self.avoiding(~usable), zone)
                else:
                    self.check_mirror(data, self.avoiding(~usable), zone)
            except Refused as refusal:
                raise Refused(f"position {number}: {refusal}") from None
            self.usable.append(usable)
            self.zones.append(zone)

    def require_held(self, defender: int, empty: int, may_move: bool) -> None:
        """Require that the last position is this one, or harder to hold. If `may_move`, the defender is to move."""
        taken = (1 << self.size) - 1 & ~self.usable[-1] & ~defender
        is_reached = not (taken | self.zones[-1]) & ~empty and taken.bit_count() <= may_move
        require(len(self.zones) > 1 and is_reached, "its last position is not the start")


def take(data: Iterator[int], count: int) -> bytes:
    taken = bytes(islice(data, count))
    require(len(taken) == count, "it is cut short")
    return taken


def unpacked(file: IO[bytes], start: bytes = b"") -> Iterator[bytes]:
    """Yield a file in pieces, whether or not it is compressed. `start` is what has been read from it already."""
    start += file.read(PIECE_BYTES)
    pieces = chain([start], iter(partial(file.read, PIECE_BYTES), b""))
    if not start.startswith(b"\xfd7zXZ"):
        yield from pieces
        return
    decompressor = lzma.LZMADecompressor(memlimit=128 << 20)
    while not decompressor.eof:
        piece = next(pieces, None) if decompressor.needs_input else b""
        require(piece is not None, "it is cut short")
        yield decompressor.decompress(piece or b"", PIECE_BYTES)
    require(not decompressor.unused_data and not next(pieces, b""), "it is added to")


def check(file: IO[bytes], start: bytes = b"") -> dict[str, Any]:
    """Return the claim that a certificate proves, with the number of positions checked. Otherwise raise `Refused`."""
    data = chain.from_iterable(unpacked(file, start))
    try:
        header = bytes(takewhile(ord("\n").__ne__, islice(data, 10_001)))
        require(len(header) <= 10_000, "its first line is too long for a certificate's")
        claim = json.loads(header)
        require(claim["kind"] == KIND and claim["format"] == 1, f"it is no {KIND} of format 1")
        require(type(claim["margin"]) is int and claim["margin"] == 0, "its margin is not 0")
        checker = Checker(**claim["rules"])
        checker.check_positions(data)
    except (OSError, lzma.LZMAError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Refused(f"it can't be read as a certificate: {type(error).__name__}: {error!s:.200}") from None
    checker.require_held(0, (1 << checker.size) - 1, may_move=False)
    return {"positions": len(checker.zones) - 1, "rules": claim["rules"], "position": "start", "margin": 0}


def holds(sizes: tuple[int, int, int], defender: int, empty: int, may_move: bool, proof: Iterable[bytes]) -> bool:
    """Return whether a certificate's positions, with no first line, show that the defender can block every line."""
    checker = Checker(*sizes)
    try:
        checker.check_positions(chain.from_iterable(proof))
        checker.require_held(defender, empty, may_move)
    except Refused:
        return False
    return True


def in_words(claim: dict[str, Any]) -> str:
    """Describe a claim that `check` has returned."""
    game = "{k} in a row on {columns} columns and {rows} rows, from the empty board".format(**claim["rules"])
    return (
        f"Verified. With perfect play: a draw.\nGame: {game}.\n"
        f"Either player can block every line: the defence held against every move. Positions: {claim['positions']:,}."
    )


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "give one file: python check_mnk.py FILE")
        path = 0 if sys.argv[1] == "-" else sys.argv[1]  # File descriptor 0 is standard input.
        with open(path, "rb") as certificate:
            print(in_words(check(certificate)))
    except (OSError, Refused) as refusal:
        sys.exit(f"NOT verified: {refusal}")
