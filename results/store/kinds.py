"""The kinds of job, as a reader of their rows needs to know them."""

from typing import NamedTuple

MAX_ROWS = 10_000_000  # in a numbered run


class Kind(NamedTuple):
    name: str
    is_exhaustive: bool = True  # its rows cover every move, to a depth that the job states
    has_many_games: bool = False  # each row has its rules as columns
    counts_games: bool = False  # its result is the rows' games, and they have winners but no margins
    has_probes: bool = False  # its rows prove bounds, and their number isn't known until it finishes
    is_numbered: bool = False  # its rows are no subtrees, and each has an `index`
    row_name: str = "subtree"
    terms: tuple[str, ...] = ()  # the settings that it alone has

    def __str__(self) -> str:
        return self.name


SOLVE = Kind("solve")
COUNT = Kind("count", is_exhaustive=False, counts_games=True)
ATLAS = Kind("atlas", has_many_games=True)
PROVE = Kind("prove", is_exhaustive=False, has_probes=True, row_name="row")
AUDIT = Kind("audit", is_exhaustive=False, has_many_games=True, has_probes=True, row_name="row")
LABEL = Kind("label", is_exhaustive=False, is_numbered=True, row_name="position", terms=("brief",))
MATCH = Kind("match", is_numbered=True, row_name="game", terms=("first", "second", "games", "seed"))
JOB_KINDS = {kind.name: kind for kind in (SOLVE, COUNT, ATLAS, PROVE, AUDIT, LABEL, MATCH)}
