"""Forgeries of an m,n,k certificate, which both checkers must refuse, and for the same reason.

The format is read and written here as docs/formal.md gives it.
"""

import io
import json
import lzma
import struct
from dataclasses import dataclass, field

from mijnlieff.results.data import CERTIFICATE

SOUND = lzma.decompress(CERTIFICATE.with_name("mnk-7-7-5-certificate.xz").read_bytes())


@dataclass
class Defence:
    reply: int
    earlier: int
    pairs: list


@dataclass
class Position:
    usable: int
    zone: int
    defences: list = field(default_factory=list)
    dominations: list = field(default_factory=list)
    earlier: int = 0  # Only a mirror image has this, and `images`.
    images: bytes = b""


def read(text):
    file = io.BytesIO(text)
    header, positions = json.loads(file.readline()), []

    def pairs(count):
        return [tuple(file.read(2)) for _ in range(count)]

    while start := file.read(17):
        count, usable, zone = struct.unpack("<BQQ", start)
        positions.append(position := Position(usable, zone))
        for _ in range(count):
            reply, pair_count, earlier = struct.unpack("<BBI", file.read(6))
            position.defences.append(Defence(reply, earlier, pairs(pair_count)))
        if count:
            position.dominations = pairs(file.read(1)[0])
        else:
            position.earlier = int.from_bytes(file.read(4), "little")
            position.images = file.read(header["rules"]["columns"] * header["rules"]["rows"])
    return header, positions


def written(header, positions):
    parts = [json.dumps(header).encode() + b"\n"]
    for position in positions:
        parts.append(struct.pack("<BQQ", len(position.defences), position.usable, position.zone))
        for each in position.defences:
            parts += [struct.pack("<BBI", each.reply, len(each.pairs), each.earlier), *map(bytes, each.pairs)]
        if position.defences:
            parts += [bytes([len(position.dominations)]), *map(bytes, position.dominations)]
        else:
            parts += [position.earlier.to_bytes(4, "little"), position.images]
    return b"".join(parts)


def squares_of(zone):
    return [square for square in range(64) if zone >> square & 1]


def forged(kind):
    header, positions = read(SOUND)
    first = positions[0]
    pairing = first.defences[0]
    mirror = next(each for each in positions if each.images)
    number, parent, onward = next(
        (number, position, defence)
        for number, position in enumerate(positions, 1)
        for defence in position.defences
        if defence.earlier
    )
    match kind:
        case "none":
            pass
        case "a wrong margin":
            header["margin"] = 1
        case "an unknown rule":
            header["rules"]["gravity"] = 1
        case "a dropped reply":
            first.defences.pop()
        case "a dropped pair":
            pairing.pairs.pop()
        case "overlapping pairs":
            pairing.pairs.append((pairing.pairs[0][0], pairing.pairs[1][0]))
        case "a pair of one square":
            pairing.pairs[0] = (pairing.pairs[0][0],) * 2
        case "a reply in a pair":
            pairing.reply = pairing.pairs[0][0]
        case "a pair in the earlier zone":
            onward.pairs.append(tuple(squares_of(positions[onward.earlier - 1].zone)[:2]))
        case "a reply in the earlier zone":
            onward.reply = squares_of(positions[onward.earlier - 1].zone)[0]
        case "a zone without a reply":
            first.zone ^= 1 << pairing.reply
        case "a zone without a paired square":
            first.zone ^= 1 << pairing.pairs[0][0]
        case "a zone without the earlier zone":
            parent.defences = [onward]
            parent.zone ^= 1 << squares_of(positions[onward.earlier - 1].zone)[0]
        case "a position that rests on itself":
            onward.earlier = number
        case "a position that rests on nothing":
            onward.earlier = 0
        case "moves that dominate themselves":
            first.defences = [pairing]
            first.dominations = [(square, square) for square in squares_of(first.zone)]
        case "a false domination":
            used = {pairing.reply, *(square for pair in pairing.pairs for square in pair)}
            answered = min(set(squares_of(first.zone)) - used)
            first.defences = [pairing]
            first.dominations = [(square, answered) for square in sorted(used)]
        case "a mirror that merges squares":
            mirror.images = bytes(len(mirror.images))
        case "a wrong mirror":
            mirror.images = bytes(range(len(mirror.images)))
        case "no start":
            positions.pop()
        case "no positions":
            positions.clear()
        case "a last byte missing":
            return SOUND[:-1]
        case "a won board":
            header["rules"]["k"] = 4
        case "a won board, with no line left":
            header["rules"] = {"columns": 4, "rows": 3, "k": 3}
            positions = [Position(0, 0b11, [Defence(0, 0, []), Defence(1, 0, [])])]
        case "a won board, with a pair for each line":
            header["rules"] = {"columns": 3, "rows": 1, "k": 2}
            positions = [Position(0b111, 0b111, [Defence(1, 0, []), Defence(0, 0, [(1, 2)])])]
    return written(header, positions)


# Each forgery has a pattern for the complaint.
FORGERIES = {
    "a wrong margin": "its margin is not 0",
    "an unknown rule": "gravity",
    "a dropped reply": "position 1: a.* move is not answered",
    "a dropped pair": "position 1: a defence leaves a line open",
    "overlapping pairs": "position 1: a defence uses a square twice",
    "a pair of one square": "uses a square twice",
    "a reply in a pair": "uses a square twice",
    "a pair in the earlier zone": "uses a square twice",
    "a reply in the earlier zone": "uses a square twice",
    "a zone without a reply": "position 1: a defence uses a square outside the zone",
    "a zone without a paired square": "outside the zone",
    "a zone without the earlier zone": "outside the zone",
    "a position that rests on itself": "doesn't come before it",
    "a position that rests on nothing": "leaves a line open",
    "moves that dominate themselves": "a dominating move is not answered",
    "a false domination": "a move is not dominated",
    "a mirror that merges squares": "not a permutation",
    "a wrong mirror": "its mirror leaves a line open",
    "no start": "not the start",
    "no positions": "not the start",
    "a last byte missing": "cut short",
    "a won board": "leaves a line open",
    "a won board, with no line left": "not the start",
    "a won board, with a pair for each line": "a move is not answered",
}
