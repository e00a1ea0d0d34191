"""Record finished audits of shipped files in results/data/audits.json.

python scripts/ship_audit.py runs/audit-5x5-twelve [AUDIT ...]
"""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from mijnlieff import MijnlieffError
from mijnlieff.cluster import audit
from mijnlieff.results import read_run
from mijnlieff.results.data import AUDITED

RECORDS = Path(__file__).parent.parent / "results/data/audits.json"


def record_of(folder: Path) -> dict[str, Any]:
    """Return the entry of audits.json for the audit in this folder."""
    run = read_run(folder)
    file = folder / "subtrees.parquet"
    if not (run.is_finished and file.exists()):
        raise MijnlieffError(f"{folder} is not the folder of a finished run")
    job = json.loads(pq.read_metadata(file).metadata[b"mijnlieff"])
    sha256 = job["settings"].get("sha256")
    shipped = {hashlib.sha256(path.read_bytes()).hexdigest(): path for path in AUDITED}
    if sha256 not in shipped:
        raise MijnlieffError(f"{folder} is not an audit of a file that the package has")
    # On a finished folder this searches nothing. It raises unless the folder's rows prove every row of the file.
    checked = audit(shipped[sha256], folder, executor="threads", table_mb=job["settings"]["table_mb"], progress=False)
    record = {
        "sha256": sha256,
        "rows": checked.details["rows_searched"] + checked.rows_trusted,
        "nodes": sum(run.table["nodes"].to_pylist()),
        "core_hours": round(sum(run.table["seconds"].to_pylist()) / 3600, 4),
        "version": job["version"],
    }
    return {shipped[sha256].name: record}


if __name__ == "__main__":
    records = json.loads(RECORDS.read_text())
    try:
        for name in sys.argv[1:] or sys.exit(__doc__):
            records |= record_of(Path(name))
    except MijnlieffError as error:
        sys.exit(str(error))
    RECORDS.write_text(json.dumps(dict(sorted(records.items())), indent=2) + "\n")
