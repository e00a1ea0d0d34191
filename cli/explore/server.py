"""Serves the analysis board on loopback, and answers requests from that page only."""

import asyncio
import contextlib
import errno
import json
import os
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import Any

from aiohttp import web

from mijnlieff.base.errors import InputError, MijnlieffError
from mijnlieff.core.state import State
from mijnlieff.results.report.document import shared_file

from .answers import SEARCHES, BookFinder, position_in, work_for
from .commentary import in_the_forms_words
from .searches import Busy, Searches
from .views import choices, game_view

MAX_REQUEST_BYTES = 64 << 10
_HOSTS = ("127.0.0.1", "localhost")  # Any other name could be a stranger's, pointed at this machine.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


async def serve(port: int, home: State, books: BookFinder, announce: Callable[[int], None]) -> None:
    """Serve until interrupted. `home` is the position that the bare address opens, and `announce` gets the port."""
    searches = Searches()
    # A page that moves on drops its request. That cancels the handler, which stops the search.
    application = _application(searches, home, books)
    runner = web.AppRunner(application, handler_cancellation=True, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, _HOSTS[0], port).start()
        except OSError as error:
            in_use = "it is in use, perhaps by another `mijnlieff explore`"
            reason = in_use if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
            raise MijnlieffError(f"can't listen on port {port}: {reason}; choose another with --port") from None
        announce(runner.addresses[0][1])
        searches.warm_up(home.rules)
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


def _application(searches: Searches, home: State, books: BookFinder) -> web.Application:
    application = web.Application(middlewares=[_guard], client_max_size=MAX_REQUEST_BYTES)
    texts = {each.name: each.read_text("utf-8") for each in files(__package__).joinpath("page").iterdir()}
    for name, text in (texts | {name: shared_file(name) for name in ("board.js", "board.css")}).items():
        application.router.add_get("/" + name.removesuffix("index.html"), partial(_file, text, name.rpartition(".")[2]))
    application.router.add_post("/api/choices", partial(_choices, home))
    application.router.add_post("/api/game", _game)
    for name in SEARCHES:
        application.router.add_post(f"/api/{name}", partial(_stream, searches, books, name))
    application.on_response_prepare.append(_add_headers)
    return application


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Refuse requests from other sites, and turn errors into responses."""
    host = request.headers.get("Host", "")
    name, _, port = host.partition(":")
    is_ours = name in _HOSTS and (port or "80").isdigit()
    if not is_ours or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return _refusal(403, "this server answers only its own page, at 127.0.0.1 or localhost")
    if request.method == "POST" and request.content_type != "application/json":
        return _refusal(415, "a request must be JSON")
    try:
        return await handler(request)
    except web.HTTPRequestEntityTooLarge:
        return _refusal(413, f"the request passes the limit of {MAX_REQUEST_BYTES >> 10} kB")
    except Busy as error:
        return _refusal(429, str(error))
    except InputError as error:
        return _refusal(400, in_the_forms_words(str(error)))


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def _file(text: str, kind: str, _: web.Request) -> web.Response:
    return web.Response(text=text, content_type=_TYPES[kind])


async def _choices(home: State, _: web.Request) -> web.Response:
    return web.json_response(choices(home))


async def _game(request: web.Request) -> web.Response:
    fields = await _fields(request)
    return web.json_response(game_view(position_in(fields), fields.get("moves", ""), fields.get("lines", [])))


async def _stream(searches: Searches, books: BookFinder, name: str, request: web.Request) -> web.StreamResponse:
    """Run a search, and answer with a line of JSON for each finding as it is made."""
    work = work_for(name, await _fields(request), books)
    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    async with searches.running(work) as findings:
        with contextlib.suppress(ConnectionError):  # The page may have dropped the request.
            await response.prepare(request)
            while (finding := await findings.get()) is not None:
                await response.write(f"{json.dumps(finding)}\n".encode())
    return response


async def _fields(request: web.Request) -> dict[str, Any]:
    try:
        fields = json.loads(await request.read())
    except (RecursionError, ValueError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("a request must be a JSON object")
    return fields


def _refusal(status: int, reason: str) -> web.Response:
    return web.json_response({"error": reason}, status=status)
