"""Pickles the caller's own code for workers that can't import it."""

import secrets
import site
import sys
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .errors import InputError


def carry(name: str, value: object, module: ModuleType | None) -> bytes:
    """Return a pickle of a value that includes the code of its module, and of the loaded modules in the same folder.

    Installed modules are only named, so a worker needs them too. Errors call the value `name`.
    """
    import cloudpickle

    already_carried = cloudpickle.list_registry_pickle_by_value()
    modules = {each for each in _own_modules_beside(module) if each.__name__ not in already_carried}
    try:
        for each in modules:
            cloudpickle.register_pickle_by_value(each)
        # The random token makes a worker that outlives the job load the next job's code afresh.
        return bytes(cloudpickle.dumps((secrets.token_bytes(8), value)))
    except Exception as error:
        remedy = "Install its module on every node, or use `executor=threads`"
        raise InputError(f"{name} can't be sent to Ray ({error}). {remedy}") from None
    finally:
        for each in modules:
            cloudpickle.unregister_pickle_by_value(each)


@lru_cache(maxsize=16)
def unpacked(carried: bytes) -> Any:
    import cloudpickle

    _, value = cloudpickle.loads(carried)
    return value


def _own_modules_beside(module: ModuleType | None) -> list[ModuleType]:
    if module is None or (folder := _own_folder(module)) is None:
        return []
    loaded = (each for name, each in list(sys.modules.items()) if getattr(each, "__name__", None) == name)
    return [each for each in loaded if _own_folder(each) == folder]


def _own_folder(module: ModuleType) -> Path | None:
    """Return the folder from which a module's top package was imported, or None if it is installed or is ours."""
    file = getattr(module, "__dict__", {}).get("__file__")
    if not isinstance(file, str) or module.__name__.partition(".")[0] == "mijnlieff":
        return None
    path = Path(file).absolute()
    if any(map(path.is_relative_to, (sys.prefix, sys.base_prefix, site.getuserbase()))):
        return None
    depth = module.__name__.count(".") + (path.stem == "__init__")
    return path.parents[min(depth, len(path.parents) - 1)]
