"""Runs a few searches at once for the server, each on its own thread."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.core.game import Game, Searchers, searcher_cache

MAX_SEARCHES = 3  # A page needs two: one for move values or the computer's move, and one for a review.
_WAIT_SECONDS = 1  # A new search waits this long for a stopped one to end.

Finding = dict[str, Any]  # A finding is one message to the page.
Findings = asyncio.Queue[Finding | None]  # This holds one search's findings in order, and then None.
Send = Callable[[Finding], None]
Work = Callable[[Searchers, Send], object]


class Busy(MijnlieffError):
    """The limit on running searches has been reached."""


class Searches:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._free: asyncio.LifoQueue[Searchers] = asyncio.LifoQueue()  # The last one used has the fullest table.
        for _ in range(MAX_SEARCHES):
            self._free.put_nowait(searcher_cache())

    def warm_up(self, rules: Game) -> None:
        """Load the compiled search while the browser opens."""
        self._start(StopToken(), self._free.get_nowait(), lambda searchers, _: searchers(rules))

    @contextlib.asynccontextmanager
    async def running(self, work: Work) -> AsyncIterator[Findings]:
        """Start the work and give its findings, or raise `Busy`. Leaving the context stops the work."""
        try:
            searchers = await asyncio.wait_for(self._free.get(), _WAIT_SECONDS)
        except TimeoutError:
            raise Busy(f"the limit is {MAX_SEARCHES} searches at once; is the board open in other tabs?") from None
        token = StopToken()
        try:
            yield self._start(token, searchers, work)
        finally:
            token.stop()

    def _start(self, token: StopToken, searchers: Searchers, work: Work) -> Findings:
        findings = Findings()

        def put(queue: asyncio.Queue[Any], item: object) -> None:
            with contextlib.suppress(RuntimeError):  # The server may have stopped.
                self._loop.call_soon_threadsafe(queue.put_nowait, item)

        def run() -> None:
            try:
                with contextlib.suppress(Stopped):
                    work(searchers, partial(put, findings))
            except Exception as error:
                put(findings, {"error": f"the search failed: {error}"})
            finally:
                put(self._free, searchers)
                put(findings, None)

        token.start(run)
        return findings
