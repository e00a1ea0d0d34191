"""Copy finished `prove` runs into the package. Each becomes one file, named after the run's folder.

python scripts/ship_proof.py runs/5x5-ten [RUN ...]
"""

import json
import shutil
import sys
from pathlib import Path

import pyarrow.parquet as pq

from mijnlieff import MijnlieffError
from mijnlieff.results import read_run

PROOFS = Path(__file__).parent.parent / "results/data/proofs"


def ship(folder: Path) -> None:
    file = folder / "subtrees.parquet"
    if not (read_run(folder).is_finished and file.exists()):
        raise MijnlieffError(f"{folder} is not the folder of a finished run")
    job = json.loads(pq.read_metadata(file).metadata[b"mijnlieff"])
    if job["kind"] != "prove" or job["settings"]["moves"] or job["settings"]["table_mb"]:
        raise MijnlieffError(f"{folder} is not a proof from the empty board with the default table")
    shutil.copyfile(file, PROOFS / f"{folder.resolve().name}.parquet")


if __name__ == "__main__":
    try:
        for name in sys.argv[1:] or sys.exit(__doc__):
            ship(Path(name))
    except MijnlieffError as error:
        sys.exit(str(error))
