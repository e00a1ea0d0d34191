"""The driver's process: it starts a private Ray or joins a cluster. `ray.init` is called here and nowhere else."""

import contextlib
import importlib
import json
import logging
import os
import pickle
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NoReturn

from mijnlieff.base.errors import MijnlieffError

from ..limits import mb_for_ray_tasks, usable_cores
from .messages import Event, Request
from .shortcuts import take_shortcuts
from .submitter import serve

_JOB_CONFIG = "RAY_JOB_CONFIG_JSON_ENV_VAR"
_QUIETLY = {"log_to_driver": False, "logging_level": logging.CRITICAL}


def drive(address: str | None, cores: int | None) -> NoReturn:
    """Connect to Ray, serve the requests on standard input with events on standard output, and exit."""
    requests = os.fdopen(os.dup(0), "rb")
    events = os.fdopen(os.dup(1), "wb")
    writing = threading.Lock()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever Ray prints goes to the log.

    def tell(event: Event) -> None:
        with writing, contextlib.suppress(OSError):
            events.write(pickle.dumps(event))
            events.flush()

    try:
        if address:
            _join(address)
        else:
            _start_private(cores)
    except Exception as error:
        tell(MijnlieffError(_explain(error, address)))
    else:
        serve(_read(requests), tell)
    finally:
        os._exit(0)  # The supervisor does the cleaning up.


def _read(pipe: IO[bytes]) -> Iterator[Request]:
    try:
        while True:
            yield pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):  # The caller has closed, or was killed as it wrote.
        return


def _start_private(cores: int | None) -> None:
    import ray

    take_shortcuts()
    ray.init(
        "local",
        num_cpus=cores or usable_cores(),
        num_gpus=0,
        _memory=mb_for_ray_tasks() << 20,
        object_store_memory=100 << 20,
        include_dashboard=False,
        **_QUIETLY,
    )


def _join(address: str) -> None:
    """Join a cluster, and ship it the part of this package that workers run."""
    import ray

    shipped = Path.cwd() / "shipped" / "mijnlieff"
    for name, skipped in (("mijnlieff", ["cli", "cluster", "results"]), ("mijnlieff.cluster", [])):
        source = Path(str(importlib.import_module(name).__file__)).parent
        ignore = shutil.ignore_patterns("__pycache__", *skipped)
        shutil.copytree(source, shipped.parent.joinpath(*name.split(".")), ignore=ignore)
    ray.init(address, runtime_env={"py_modules": [str(shipped), *_take_jobs_modules()]}, **_QUIETLY)


def _take_jobs_modules() -> list[str]:
    """Remove the `py_modules` from a submitted job's settings and return them. Ray won't merge them with ours."""
    if _JOB_CONFIG not in os.environ:
        return []
    config = json.loads(os.environ[_JOB_CONFIG])
    modules = (config.get("runtime_env") or {}).pop("py_modules", None)
    os.environ[_JOB_CONFIG] = json.dumps(config)
    return list(modules or ())


def _explain(error: Exception, address: str | None) -> str:
    detail = " ".join(str(error.__cause__ or error).split())[:500]
    if isinstance(error, ModuleNotFoundError):
        return f"Ray can't be loaded ({detail}); install it, or use `executor=threads`"
    if address is None:
        return f"Ray failed to start: {detail}"
    if type(error).__name__ == "AuthenticationError":
        return (
            f"can't join Ray at {address}: our token is missing or wrong. If the cluster has authentication off, set "
            "RAY_AUTH_MODE=disabled here too. Otherwise copy the head's ~/.ray/auth_token here, or set RAY_AUTH_TOKEN"
        )
    return f"can't join Ray at {address}: {detail}"
