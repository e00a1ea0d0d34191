"""Checks a certificate, or audits a run."""

import io
import os
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from mijnlieff.core.errors import InputError, MijnlieffError, expect, whole_number
from mijnlieff.proof import check
from mijnlieff.proof.audit import sample_of
from mijnlieff.results.data import CERTIFICATE
from mijnlieff.results.store.audit import needed_claims
from mijnlieff.results.store.locations import Location, Url, Where, locate
from mijnlieff.results.store.reader import load_run
from mijnlieff.results.store.run import Run

from .engines import CHECKING
from .executors import make_executor
from .loop import run_unstored
from .plans.listed import ListedPlan
from .plans.sizing import USUAL_RATE
from .plans.split import Leaf
from .progress import Progress

_PARQUET = b"PAR1"


class NotVerified(MijnlieffError):
    """A fault was found."""


class Verification(NamedTuple):
    margin: int | None
    complete: bool  # whether nothing was left on trust
    rows_trusted: int
    engine: str
    details: dict[str, Any]  # the rest of the command's JSON
    run: Run | None = None


def verify(
    file: Where | IO[bytes] = CERTIFICATE,
    *,
    sample: int | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Verification:
    """Raises at the first fault. Of a run, it searches `sample` rows again, chosen by `seed`."""
    expect("file", file, str | os.PathLike | Url | io.IOBase, "a path, or a file open for bytes")
    size = None if sample is None else whole_number("sample", sample, 0)
    source = locate(file) if isinstance(file, str | os.PathLike | Url) else file
    if isinstance(source, Location) and not source.exists():
        raise InputError(f"{source} does not exist")
    try:
        if isinstance(found := _read(source), Run):
            return _audit(found, seed, size, Progress(is_shown=progress))
        claim = check.check(io.BytesIO(found))
    except (check.Refused, MijnlieffError) as error:
        raise NotVerified(str(error)) from None
    return Verification(claim.pop("margin"), True, 0, "independent", claim)


def _read(source: Location | IO[bytes]) -> Run | bytes:
    """A pipe can be read only once."""
    if isinstance(source, Location) and source.is_dir():
        return load_run(source)
    path = source if isinstance(source, Location) else Path("-")
    with source.open("rb") if isinstance(source, Location) else source as file:
        data = file.read(check.MAX_BYTES + 1)
        return load_run(path, None if path.is_file() else data + file.read()) if data.startswith(_PARQUET) else data


def _audit(run: Run, seed: int, size: int | None, progress: Progress) -> Verification:
    positions, needed = needed_claims(run)
    chosen = sorted(sample_of(needed, seed, size), key=lambda claim: str(claim.position.rules))
    leaves = [Leaf(each.position.rules, each.position.text, 1, each.nodes / USUAL_RATE, each.bounds) for each in chosen]
    plan = ListedPlan(replace(run.job, table_mb=None), CHECKING, lambda: list(dict.fromkeys(leaves)))
    run_unstored(plan, make_executor("threads", None, None), progress)
    details = {name: getattr(run, name) for name in ("winner", "at_least", "at_most")}
    details |= {"finished": run.is_finished, "seed": seed, "claims": positions}
    details |= {"rows_used": len(needed), "rows_searched": len(chosen)}
    return Verification(run.margin, False, len(run.subtrees) - len(chosen), "same", details, run)
