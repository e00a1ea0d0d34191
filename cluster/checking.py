"""Checks a certificate, or audits a run or a book: by a sample, or in full."""

import contextlib
import hashlib
import io
import lzma
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from mijnlieff.base.errors import InputError, MijnlieffError, expect, whole_number
from mijnlieff.jobs.audit import Audit, referee_of
from mijnlieff.proof import check, check_mnk
from mijnlieff.proof.audit import AuditFailed, Claim, sample_of
from mijnlieff.results.data import CERTIFICATE
from mijnlieff.results.store.audit import Subject, subject_of
from mijnlieff.results.store.book import OpeningBook, is_book
from mijnlieff.results.store.locations import Location, Url, Where, locate
from mijnlieff.results.store.reader import load_run
from mijnlieff.results.store.run import Run

from .loop import run_job, run_unstored
from .progress import Progress
from .settings import Settings

_PARQUET = b"PAR1"

Source = Run | Where | IO[bytes]


class NotVerified(MijnlieffError):
    """The file has a fault, or states nothing that could be verified."""


class Verification(NamedTuple):
    margin: int | None
    complete: bool  # This is true if everything was checked, and no row was taken on trust.
    rows_trusted: int
    engine: str
    details: dict[str, Any]  # These are the other keys of the command's JSON.
    checked: Run | OpeningBook | None = None  # This is None for a certificate.
    run: Run | None = None  # A full audit stores its own searches as this run.
    rows_reused: int = 0  # A resumed audit found this many of its own rows in its folder, and trusted them.
    searches: int = 0  # A full audit made this many searches in this call.


def verify(
    file: Source = CERTIFICATE, *, sample: int | None = None, seed: int = 0, progress: bool = True
) -> Verification:
    """Check a certificate, or search `sample` rows of a run or a book again. Raise `NotVerified` at a fault."""
    size = None if sample is None else whole_number("sample", sample, 0)
    if isinstance(subject := examine("file", file), Verification):
        return subject
    chosen = sample_of(subject.needed, seed, size)
    job = audit_of(subject, chosen)
    with _as_not_verified(AuditFailed):
        job.require_cover(run_unstored(job, job.plan(), Progress(is_shown=progress)))
    return _verification(subject, len(chosen), _rows_in(subject) - len(chosen), seed=seed)


def verify_all(file: Source, settings: Settings, *, hints: bool = True) -> Verification:
    """Check every row by a resumable job. Even rows that the result doesn't need count, since `compare` shows them."""
    if isinstance(subject := examine("run", file), Verification):
        return subject
    if (out := settings.location()) and str(out.absolute()) == str(subject.source.path.absolute()):
        raise InputError("out: that is what is being audited, which is never changed; choose another")
    job = audit_of(subject, subject.facts, hints=hints)
    with _as_not_verified(AuditFailed):
        run = run_job(job, settings)
        if not run.cost.searches:  # If the audit was finished already, nothing has checked its stored rows yet.
            job.require_cover(run.rows)
    trusted = len(subject.facts) if run.cost.reused and not run.cost.searches else 0
    found = _verification(subject, len(subject.facts) - trusted, trusted, sha256=subject.sha256, hints=hints)
    is_complete = not trusted and subject.has_margins
    return found._replace(complete=is_complete, run=run, rows_reused=run.cost.reused, searches=run.cost.searches)


def audit_of(subject: Subject, claims: list[Claim], *, hints: bool = True) -> Audit:
    expect("hints", hints, bool, "True or False")
    games = tuple(subject.inner)
    if not hints and any(referee_of(game).engine == "same" for game in games):
        raise InputError("only Mijnlieff has a second engine, so this can't be audited without the first")
    return Audit(games, subject.moves, sha256=subject.sha256, hints=hints, claims=claims, inner=subject.inner)


def examine(name: str, file: Source) -> Subject | Verification:
    """Read a file and check it without searching. Return what is left to audit, or a certificate's `Verification`."""
    kinds = Run | str | os.PathLike | Url | io.BufferedIOBase | io.RawIOBase
    expect(name, file, kinds, "a run, a path, or a file open for bytes")
    source = file.path if isinstance(file, Run) else locate(file) if isinstance(file, str | os.PathLike | Url) else file
    if isinstance(source, Location) and not source.exists():
        raise InputError(f"{source} does not exist")
    with _as_not_verified(check.Refused, check_mnk.Refused, MijnlieffError):
        stored, sha256 = _read(source)
        if isinstance(stored, dict):
            return Verification(stored.pop("margin"), True, 0, "independent", stored)
        if not isinstance(stored, Run) or stored.trees:
            return subject_of(stored, sha256)
    raise stored.has_no_tree()


@contextlib.contextmanager
def _as_not_verified(*faults: type[Exception]) -> Iterator[None]:
    try:
        yield
    except faults as error:
        raise NotVerified(str(error)) from None


def _read(source: Location | IO[bytes]) -> tuple[Run | OpeningBook | dict[str, Any], str | None]:
    """Return a run, a book or a certificate's checked claim, with the SHA-256 of a run or a book from a pipe."""
    if isinstance(source, Location) and source.is_dir():
        return load_run(source), None
    path = source if isinstance(source, Location) else Path("-")
    with source.open("rb") if isinstance(source, Location) else contextlib.nullcontext(source) as file:
        start = file.read(check.MAX_BYTES + 1)
        if not start.startswith(_PARQUET):
            return check_mnk.check(file, start) if _is_of_mnk(start) else check.check(io.BytesIO(start)), None
        data = None if path is source and path.is_file() else start + file.read()
    stored = OpeningBook(path, data) if is_book(path, data) else load_run(path, data)
    return stored, None if data is None else hashlib.sha256(data).hexdigest()


def _is_of_mnk(start: bytes) -> bool:
    """Return whether a file that starts with these bytes calls itself an m,n,k certificate."""
    with contextlib.suppress(check_mnk.Refused, lzma.LZMAError):
        start = next(check_mnk.unpacked(io.BytesIO(start)))
    return check_mnk.KIND.encode() in start.partition(b"\n")[0]


def _rows_in(subject: Subject) -> int:
    return len(subject.source.subtrees) if isinstance(subject.source, Run) else len(subject.facts)


def _verification(subject: Subject, searched: int, trusted: int, **more: Any) -> Verification:
    source = subject.source
    result = source if isinstance(source, Run) else source.look_up(source.rules.start()).bounds
    details = {
        "winner": result.winner,
        "at_least": result.at_least,
        "at_most": result.at_most,
        "finished": not isinstance(source, Run) or source.is_finished,
        **more,
        "claims": subject.claims,
        "rows_used": len(subject.needed),
        "rows_searched": searched,
        "unchecked_columns": subject.unchecked_columns,
    }
    engines = {referee_of(game).engine for game in subject.inner}
    return Verification(result.margin, False, trusted, "same" if "same" in engines else "independent", details, source)
