"""Parses and checks the address of a cluster's head."""

import re
import socket

from mijnlieff.base.errors import InputError, MijnlieffError


def parse_address(address: str) -> tuple[str, int]:
    if "://" in address or "@" in address:  # It may hold a password, so it isn't shown.
        raise InputError("address: give the head's HOST:PORT, not a URL; run on a node, or through `ray job submit`")
    match = re.fullmatch(r"\[?([\w.:-]+?)\]?:([0-9]{1,5})", address)
    if not match or not 0 < int(match[2]) < 2**16:
        raise InputError(f"address: {address!r} is not the head's HOST:PORT, such as 10.0.0.1:6379")
    return match[1], int(match[2])


def check_reachable(address: str) -> str:
    """Check that something listens at the address, and return its IP. Ray would take many minutes to give up."""
    try:
        with socket.create_connection(parse_address(address), timeout=4) as connection:
            return str(connection.getpeername()[0])
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise MijnlieffError(f"nothing answers at {address} ({reason}); is the Ray head running there?") from None
