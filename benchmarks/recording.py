"""Records what each probe of a proof finds and costs, so that simulations search it only once."""

import threading
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mijnlieff.base.stopping import StopToken
from mijnlieff.cluster.tasks import Worker
from mijnlieff.jobs.task import Done, Task
from mijnlieff.proof.probe import Probed, Question
from mijnlieff.results.store.files import write_atomically

_SECONDS_BETWEEN_SAVES = 60


class Recording:
    """The results and the nodes of one game's probes, by their moves and their target.

    A replay takes a probe's nodes to be the same whichever others share its task and table.
    """

    def __init__(self, file: Path | None = None) -> None:
        """With a `file`, begin with the probes that it holds, and save new ones there."""
        self._file = file
        self._local = threading.local()  # Several threads may search at once, each with its own worker.
        self._lock = threading.RLock()
        self._probes: dict[tuple[str, int], list[Probed]] = defaultdict(list)
        self._saved_at = time.monotonic()
        self.searched_nodes = 0
        for row in pq.read_table(file).to_pylist() if file and file.exists() else ():
            saved = tuple((tuple(each["moves"]), each["answer"]) for each in row["saved"])
            probed = Probed("outgrown" if row["answer"] is None else "answered", row["answer"], row["nodes"], 0, saved)
            self._probes[row["moves"], row["target"]].append(probed)

    def run(self, task: Task) -> list[Probed]:
        """Return what `probe_each` would give for a task. From its first unrecorded probe on, search and record."""
        question: Question = task.questions[0]
        results: list[Probed] = []
        for index, line in enumerate(task.lines):
            if (probed := self._replay(line, question)) is None:
                return results + self._search(replace(task, lines=task.lines[index:], questions=task.questions[index:]))
            results.append(probed)
            if probed.answer in (None, question.enough) or sum(each.nodes for each in results) >= question.budget:
                break
        return results

    def save(self) -> None:
        with self._lock:
            self._saved_at = time.monotonic()
            if self._file and self.searched_nodes:
                rows = [_row(*key, probed) for key, results in sorted(self._probes.items()) for probed in results]
                data = pa.BufferOutputStream()
                pq.write_table(pa.Table.from_pylist(rows), data, compression="zstd", use_dictionary=False)
                write_atomically(self._file, data.getvalue().to_pybytes())

    def _replay(self, line: str, question: Question) -> Probed | None:
        recorded = self._probes.get((line, question.target), []).copy()
        within = [each for each in recorded if each.nodes <= question.budget]
        if answered := [each for each in within if each.answer is not None]:
            return answered[0]
        if len(within) == len(recorded):
            return None
        # The probe is known to pass its budget. It keeps only what it is recorded to have proved within that.
        return Probed("outgrown", None, question.budget, 0, max((each.saved for each in within), key=len, default=()))

    def _search(self, task: Task) -> list[Probed]:
        if not hasattr(self._local, "worker"):
            self._local.worker = Worker()
        # One worker here stands for many, each of which would have met few of these positions before.
        routine = self._local.worker.load(task.routine, task.game, task.table_mb)
        routine.searcher.clear_table(nodes=task.questions[0].budget)
        done: Done = StopToken().run(partial(self._local.worker.run, task))
        results: list[Probed] = [each.value for each in done.results]
        with self._lock:
            for line, probed in zip(task.lines, results, strict=False):
                self._probes[line, task.questions[0].target].append(probed)
                self.searched_nodes += probed.nodes
            if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
                self.save()
        return results


def _row(moves: str, target: int, probed: Probed) -> dict[str, object]:
    saved = [{"moves": further, "answer": answer} for further, answer in probed.saved]
    return {"moves": moves, "target": target, "answer": probed.answer, "nodes": probed.nodes, "saved": saved}
