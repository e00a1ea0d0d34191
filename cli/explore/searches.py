"""Runs a few searches at once for the server, each on a thread, and stops one when nobody is listening."""

import asyncio
import contextlib
import threading
from collections.abc import Iterable, Iterator
from typing import Any, Self

from mijnlieff.core.errors import MijnlieffError
from mijnlieff.core.interface import Game
from mijnlieff.core.sharing import Searchers, shared_searcher
from mijnlieff.core.stopping import Halt, Stopped

MAX_SEARCHES = 3  # a page needs two: its values or the computer's move, and a review
_PATIENCE_SECONDS = 1  # for one that has just been stopped to end

Finding = dict[str, Any]


class Busy(MijnlieffError):
    """As many searches are running as may."""


class Findings:
    """Those of one search, in order. Closing it stops the search."""

    def __init__(self) -> None:
        self.halt = Halt()
        self.queue: asyncio.Queue[Finding | None] = asyncio.Queue()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Finding:
        if (finding := await self.queue.get()) is None:
            raise StopAsyncIteration
        return finding

    async def aclose(self) -> None:
        self.halt.set()


class Searches:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._free: asyncio.LifoQueue[Searchers] = asyncio.LifoQueue()  # the last one used has the fullest table
        for _ in range(MAX_SEARCHES):
            self._free.put_nowait(Searchers())

    def warm_up(self, rules: Game) -> None:
        """Loads the kernel while the browser opens."""

        def load() -> Iterator[Finding]:
            shared_searcher(rules)
            yield {}

        self._launch(self._free.get_nowait(), load())

    async def start(self, work: Iterable[Finding]) -> Findings:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                searchers = await self._free.get()
        except TimeoutError:
            raise Busy(f"the limit is {MAX_SEARCHES} searches at once; is the board open in other tabs?") from None
        return self._launch(searchers, work)

    def _launch(self, searchers: Searchers, work: Iterable[Finding]) -> Findings:
        findings = Findings()

        def hand_over(queue: asyncio.Queue[Any], item: object) -> None:
            with contextlib.suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(queue.put_nowait, item)

        def relay() -> None:
            for finding in work:
                hand_over(findings.queue, finding)

        def run() -> None:
            try:
                findings.halt.run(lambda: searchers.serving(relay))
            except Stopped:
                pass
            except Exception as error:
                hand_over(findings.queue, {"error": f"the search failed: {error}"})
            finally:
                hand_over(self._free, searchers)
                hand_over(findings.queue, None)

        threading.Thread(target=run, name="mijnlieff-search", daemon=True).start()
        return findings
