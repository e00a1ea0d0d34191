"""The kinds of job, with no Ray and no files. A new kind is one module here and one line in `JOBS`."""

from .atlas import Atlas
from .audit import Audit
from .count import Count
from .job import Job
from .label import Label
from .match import Match
from .prove import Prove
from .solve import Solve

JOBS: dict[str, type[Job]] = {
    "solve": Solve,
    "count": Count,
    "atlas": Atlas,
    "prove": Prove,
    "audit": Audit,
    "label": Label,
    "match": Match,
}
