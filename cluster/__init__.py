"""Jobs as functions. The names in `__all__` are the public API; the modules are not."""

from typing import TYPE_CHECKING

from mijnlieff.base.lazy import lazy_names

if TYPE_CHECKING:
    from .checking import verify
    from .jobs import atlas, audit, count, dry_run, label, match, prove, shipped_atlas, solve

__all__ = ["atlas", "audit", "count", "dry_run", "label", "match", "prove", "shipped_atlas", "solve", "verify"]
# The names load lazily, since workers import this package too and may lack pyarrow.
__getattr__, __dir__ = lazy_names(__name__, **dict.fromkeys(__all__, ".jobs") | {"verify": ".checking"})
