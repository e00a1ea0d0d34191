"""The address of a cluster's head."""

import re
import socket

from mijnlieff.base.errors import InputError, MijnlieffError


def parse_address(address: str) -> tuple[str, int]:
    match = re.fullmatch(r"\[?([\w.:-]+?)\]?:([0-9]{1,5})", address)
    if not match or not 0 < int(match[2]) < 2**16:
        hint = "; run on a node of the cluster, or through `ray job submit`" if "://" in address else ""
        raise InputError(f"address: {address!r} is not the head's HOST:PORT, such as 10.0.0.1:6379{hint}")
    return match[1], int(match[2])


def check_reachable(address: str) -> str:
    """Checks that something listens there, which Ray would take many minutes to give up on. Returns its IP."""
    try:
        with socket.create_connection(parse_address(address), timeout=4) as connection:
            return str(connection.getpeername()[0])
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise MijnlieffError(f"nothing answers at {address} ({reason}); is the Ray head running there?") from None
