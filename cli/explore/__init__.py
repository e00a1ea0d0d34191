"""`mijnlieff explore`: opens the analysis board in the browser."""

import argparse
import asyncio
import threading
import webbrowser
from functools import partial
from urllib.parse import quote, urlencode

from mijnlieff.base.errors import InputError
from mijnlieff.results.books import book_for

from ..options import add_book_arguments, add_game_arguments, add_position_argument, game_from
from .server import serve
from .views import address_fields

DEFAULT_PORT = 8416  # The port is fixed, so that bookmarks work.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_position_argument(parser)
    port = f"the local port to listen on, or 0 for any free port (default: {DEFAULT_PORT})"
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N", help=port)
    parser.add_argument("--no-browser", action="store_true", help="print the address without opening a browser")
    add_book_arguments(parser)
    add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    position = game_from(args).parse(" ".join(args.moves))
    if not position.rules.makes_lines:
        raise InputError("game: the analysis board shows only games of making lines; use `mijnlieff analyse`")
    if not 0 <= args.port < 1 << 16:
        raise InputError(f"--port: {args.port} should be from 0 to 65535")
    fields = address_fields(position)
    own = None if args.no_book else book_for(position.rules, args.book, shipped=False)
    books = partial(book_for, own=own, shipped=not args.no_book)

    def announce(port: int) -> None:
        address = f"http://127.0.0.1:{port}/#{urlencode(fields, safe='@/,:', quote_via=quote)}".removesuffix("#")
        print(f"The analysis board is at {address}", "Ctrl-C stops it.", sep="\n", flush=True)
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    asyncio.run(serve(args.port, position, books, announce))
    return 0
