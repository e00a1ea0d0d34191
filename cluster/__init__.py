"""Jobs as functions. The names in `__all__` are the public API; the modules are not."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .jobs import atlas, count, prove, solve

__all__ = ["atlas", "count", "prove", "solve"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: workers import this package too, and have no pyarrow.
    if name in __all__:
        return getattr(importlib.import_module(".jobs", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
