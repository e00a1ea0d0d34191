"""The tables that ship with the package. docs/files.md gives the commands that make them."""

from pathlib import Path

_FOLDER = Path(__file__).parent
OPENING_BOOK = _FOLDER / "opening-book.parquet"
ATLASES = {gaps: _FOLDER / f"atlas-{gaps}.parquet" for gaps in ("block", "cross")}
CERTIFICATE = _FOLDER / "standard-certificate.xz"
DRAW_CERTIFICATES = sorted(_FOLDER.glob("mnk-*-certificate.xz"))
PROOFS = sorted(_FOLDER.glob("proofs/*.parquet"))
AUDITED = [OPENING_BOOK, *ATLASES.values(), *PROOFS]  # audits.json can record an audit of each of these.
