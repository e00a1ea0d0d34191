"""Runs a few searches at once for the server, each on a thread, and stops one when nobody is listening."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.stopping import Stopped, StopToken
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searchers, searcher_cache

MAX_SEARCHES = 3  # a page needs two: its values or the computer's move, and a review
_PATIENCE_SECONDS = 1  # for one that has just been stopped to end

Finding = dict[str, Any]
Findings = asyncio.Queue[Finding | None]  # of one search, in order, and then None
Tell = Callable[[Finding], None]
Work = Callable[[Tell], object]


class Busy(MijnlieffError):
    """As many searches are running as may."""


class Searches:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._free: asyncio.LifoQueue[Searchers] = asyncio.LifoQueue()  # the last one used has the fullest table
        for _ in range(MAX_SEARCHES):
            self._free.put_nowait(searcher_cache())

    def warm_up(self, rules: Game) -> None:
        """Loads the kernel while the browser opens."""
        searchers = self._free.get_nowait()
        self._launch(StopToken(), searchers, lambda _: searchers(rules))

    @contextlib.asynccontextmanager
    async def running(self, work: Callable[[Searchers], Work]) -> AsyncIterator[Findings]:
        """Leaving it stops the search."""
        try:
            searchers = await asyncio.wait_for(self._free.get(), _PATIENCE_SECONDS)
        except TimeoutError:
            raise Busy(f"the limit is {MAX_SEARCHES} searches at once; is the board open in other tabs?") from None
        token = StopToken()
        try:
            findings = self._launch(token, searchers, work(searchers))
        except BaseException:
            self._free.put_nowait(searchers)
            raise
        try:
            yield findings
        finally:
            token.stop()

    def _launch(self, token: StopToken, searchers: Searchers, work: Work) -> Findings:
        findings = Findings()

        def hand_over(queue: asyncio.Queue[Any], item: object) -> None:
            with contextlib.suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(queue.put_nowait, item)

        def relay() -> None:
            try:
                work(partial(hand_over, findings))
            except Stopped:
                pass
            except Exception as error:
                hand_over(findings, {"error": f"the search failed: {error}"})
            finally:
                hand_over(self._free, searchers)
                hand_over(findings, None)

        token.start(relay)
        return findings
