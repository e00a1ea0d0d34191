"""`mijnlieff verify`: checks a certificate, or audits a run."""

import argparse
import io
import json
from pathlib import Path
from typing import Any

from mijnlieff.core.errors import InputError, MijnlieffError
from mijnlieff.core.wording import counted, printable
from mijnlieff.proof import check
from mijnlieff.results.data import CERTIFICATE

from .options import add_json_argument
from .reading import standard_input
from .text import paragraphs

_PARQUET = b"PAR1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a certificate, a run's folder or its Parquet file, or - (default: the standard game's shipped certificate)"
    parser.add_argument("path", nargs="?", type=Path, default=CERTIFICATE, metavar="FILE | RUN", help=what)
    sample = "how many of a run's rows to search again (default: as many as take about half a minute)"
    parser.add_argument("--sample", type=int, metavar="N", help=sample)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses those rows (default: 0)")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    path = args.path.expanduser()
    if not (path.exists() or path == Path("-")):
        raise InputError(f"{path} does not exist")
    if args.sample is not None and args.sample < 0:
        raise InputError(f"--sample: {args.sample} should be a whole number from 0 up")
    try:
        facts, words = _verify(path, args.seed, args.sample)
    except (check.Refused, MijnlieffError) as error:
        if args.json:
            print(json.dumps({"verified": False, "complete": False, "margin": None, "error": str(error)}))
        raise MijnlieffError(printable(f"NOT verified: {error}")) from None
    print(json.dumps({"verified": True, **facts}) if args.json else words)
    return 0


def _verify(path: Path, seed: int, sample: int | None) -> tuple[dict[str, Any], str]:
    if path.is_dir():
        return _audit(path, None, seed, sample)
    with standard_input() if path == Path("-") else path.open("rb") as file:
        data = file.read(check.MAX_BYTES + 1)
        if data.startswith(_PARQUET):
            return _audit(path, None if path.is_file() else data + file.read(), seed, sample)
    claim = check.check(io.BytesIO(data))
    shipped = f"\nThat is the shipped certificate, {path}." if path == CERTIFICATE else ""
    return {**claim, "complete": True, "rows_trusted": 0, "engine": "independent"}, check.in_words(claim) + shipped


def _audit(path: Path, data: bytes | None, seed: int, sample: int | None) -> tuple[dict[str, Any], str]:
    from mijnlieff.games import rules_in_words
    from mijnlieff.results.compare.survey import surveys_of
    from mijnlieff.results.compare.verdicts import progress_in_words, tally_in_words, value_in_words
    from mijnlieff.results.store.audit import audit
    from mijnlieff.results.store.reader import load_run

    run = load_run(path, data)
    claims, used, searched, trusted = found = audit(run, seed, sample)
    first, *others = surveys = surveys_of(run)
    if others:
        result = f"with perfect play, {tally_in_words(each.value(each.root).winner for each in surveys)}"
    else:
        after = f", after {first.root.text}" if first.root.text else ""
        result = f"in {rules_in_words(first.game)}{after}: {value_in_words(first.game, *first.value(first.root))}"
    unfinished = "" if run.is_finished else f" It is {progress_in_words(run)}."
    games = "; and the counts of games" if run.job.kind.counts_games else ""
    words = paragraphs(
        f"Searched again: {searched:,} of the run's {counted(searched + trusted, 'row')}, chosen by seed {seed}. "
        f"Taken on trust: {trusted:,}, of which the result rests on {used - searched:,}.",
        f"No fault was found, but that is not a proof. The run says that {result}.{unfinished}",
        f"Checked from the rules: what it says of its start and first moves ({counted(claims, 'position')}) follows "
        "from its rows, with every legal move covered.",
        "Also taken on trust: this program's rules and its merging of mirror images; its search, which also made the "
        f"rows{games}.",
    )
    value = {name: getattr(run, name) for name in ("margin", "winner", "at_least", "at_most")}
    scope = {"complete": False, "engine": "same", "finished": run.is_finished, "seed": seed}
    return {**value, **scope, **found._asdict()}, words
