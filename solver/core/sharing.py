"""The searchers that casual questions share, so that each helps the next."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from .heartbeat import follow

if TYPE_CHECKING:
    from .interface import Game, Searcher

_Result = TypeVar("_Result")


class Searchers:
    """Those of the last two games that were asked about. A searcher serves one search at a time."""

    def __init__(self) -> None:
        self.of: Callable[[Game], Searcher] = lru_cache(maxsize=2)(lambda rules: rules.searcher())

    def serving(self, work: Callable[[], _Result]) -> _Result:
        """Lets work on this thread use these, so that it doesn't wait for the searches of others."""
        outer = _chosen.set(self)
        try:
            return work()
        finally:
            _chosen.reset(outer)


_usual = Searchers()
_chosen: ContextVar[Searchers | None] = ContextVar("searchers", default=None)


def shared_searcher(rules: Game) -> Searcher:
    searcher = (_chosen.get() or _usual).of(rules)
    follow(searcher)
    return searcher
