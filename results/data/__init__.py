"""The tables that ship with the package. docs/files.md gives the commands that make them."""

from pathlib import Path

OPENING_BOOK = Path(__file__).with_name("opening-book.parquet")
ATLASES = {gaps: Path(__file__).with_name(f"atlas-{gaps}.parquet") for gaps in ("block", "cross")}
CERTIFICATE = OPENING_BOOK.with_name("standard-certificate.xz")
PROOFS = sorted(OPENING_BOOK.with_name("proofs").glob("*.parquet"))
AUDITED = [OPENING_BOOK, *ATLASES.values(), *PROOFS]  # audits.json has their records
