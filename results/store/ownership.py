"""Decides which job owns a run's folder. It needs no lock, only a store whose listings show every finished write.

The owner is the job that `run.json` describes. Each part (a file of rows) is marked with a job's identity, and
`run.json` lists the identities that belong to the run. To write `run.json`, a process must hold the folder's claim.
"""

import contextlib
import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Sequence

from mijnlieff.base.errors import InputError
from mijnlieff.jobs.job import Job

from .files import remove_if_possible, write_atomically
from .locations import Location
from .manifest import Manifest

IDENTITY_KEY = b"mijnlieff.identity"  # A part's metadata has its identity under this key.
CLAIM_PREFIX = ".claim-"
CLAIM_TRIES = 8
CLAIM_PAUSE_SECONDS = 1  # This is the longest wait between two tries.

Identity = str | None  # None stands for the parts of version 0.1, which carry no identity.


def identity_of(job: Job) -> str:
    """Return a hash of the job's settings, or a random string if it runs the caller's code, which can't be compared."""
    if job.has_own_code:
        return secrets.token_hex(12)
    return hashlib.sha256(Manifest(job, subtrees=0, version="").to_json().encode()).hexdigest()[:24]


def describe(manifest: Manifest, identities: Sequence[Identity]) -> bytes:
    """Return the content of `run.json`: the manifest, and the identities that mark this run's part files.

    There are several if the run was resumed with another table size, or by a release that stores settings differently.
    """
    return json.dumps({**json.loads(manifest.to_json()), "identities": list(dict.fromkeys(identities))}).encode()


def identities_in(description: bytes, source: Location) -> list[Identity]:
    """Return the identities that the content of a `run.json` lists."""
    try:
        return list(dict.fromkeys(json.loads(description).get("identities", [None])))
    except (AttributeError, RecursionError, TypeError, ValueError):
        raise InputError(f"{source} is damaged: its description can't be read") from None


@contextlib.contextmanager
def claimed(folder: Location, identity: str, allies: Sequence[Identity] = ()) -> Iterator[None]:
    """Keep other jobs from claiming the folder during the `with` block, except those whose identity is in `allies`.

    A process writes a claim file and then lists them all, so of two that overlap, at least one sees the other. That one
    withdraws and tries again. The file of a killed process stays, and keeps out only other jobs.
    """
    claim = folder / f"{CLAIM_PREFIX}{identity}-{secrets.token_hex(4)}"
    harmless = tuple(f"{CLAIM_PREFIX}{each}-" for each in (identity, *allies))

    def try_to_claim() -> None:
        write_atomically(claim, b"")
        if rivals := [each for each in folder.glob(f"{CLAIM_PREFIX}*") if not each.name.startswith(harmless)]:
            remove_if_possible(claim)
            remedy = f"choose another `out`, or if that job was killed, delete {rivals[0]}"
            raise InputError(f"another job is starting at {folder}; {remedy}")

    try:
        try:
            try_to_claim()
        except InputError:
            _retry_at_random_moments(try_to_claim)
        yield
    finally:
        remove_if_possible(claim)


def _retry_at_random_moments(action: Callable[[], None]) -> None:
    import tenacity  # It is slow to import, and few runs need it.

    tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(InputError),
        stop=tenacity.stop_after_attempt(CLAIM_TRIES),
        wait=tenacity.wait_random(0, CLAIM_PAUSE_SECONDS),
        reraise=True,
    )(action)
