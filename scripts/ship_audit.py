"""Records audits of shipped files in the package. An unfinished one is copied there too, as a folder to go on from.

python scripts/ship_audit.py runs/audit-5x5-twelve [AUDIT ...]
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path

from mijnlieff.cluster.checking import examine, full_plan
from mijnlieff.results import read_run
from mijnlieff.results.data import AUDITED
from mijnlieff.results.store.folder import DiskFolder

AUDITS = Path(__file__).parent.parent / "results/data/audits.json"


def record_of(audit, file):
    plan = full_plan(subject := examine("file", file), None)
    plan.begin(audit.rows, lambda: None)
    if audit.is_finished:
        plan.require_cover(audit.rows)
    proved, bounds = plan.bounds_proved
    return {
        "sha256": subject.sha256,
        "complete": audit.is_finished,
        "rows": len(subject.facts),
        "bounds": bounds,
        "bounds_proved": proved,
        "nodes": sum(row.nodes for row in audit.subtrees),
        "core_hours": round(sum(row.seconds for row in audit.subtrees) / 3600, 4),
        "version": audit.version,
    }


if __name__ == "__main__":
    files = {hashlib.sha256(file.read_bytes()).hexdigest(): file for file in AUDITED}
    records = json.loads(AUDITS.read_text()) if AUDITS.exists() else {}
    for audit in map(read_run, sys.argv[1:]):
        if (file := files.get(audit.job.sha256)) is None:
            sys.exit(f"{audit.path} is not an audit of a file that the package has")
        records[file.name] = record_of(audit, file)
        shutil.rmtree(copy := AUDITS.with_name("unfinished-audits") / file.stem, ignore_errors=True)
        if not audit.is_finished:
            with DiskFolder(copy) as folder:
                folder.begin(audit.job, 0)
                folder.add(audit.rows)
            (copy / ".lock").unlink()
    AUDITS.write_text(json.dumps(dict(sorted(records.items())), indent=2) + "\n")
