"""Executors run a job's tasks, on Ray or on threads, behind one interface."""

from typing import TYPE_CHECKING

from mijnlieff.base.lazy import lazy_names

if TYPE_CHECKING:
    from .choice import EXECUTORS, make_executor

__all__ = ["EXECUTORS", "make_executor"]
# The names load lazily, so that Ray's driver, which is in this package, starts without the solver.
__getattr__, __dir__ = lazy_names(__name__, **dict.fromkeys(__all__, ".choice"))
