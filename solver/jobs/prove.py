"""The job `prove`: finds one position's margin by running the yes-or-no searches (probes) likeliest to be needed."""

import socket
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from mijnlieff.analysis.book import Book
from mijnlieff.base.stopping import StopToken
from mijnlieff.base.wording import counted, listed, printable
from mijnlieff.core.bounds import Bounds
from mijnlieff.core.cost import CostGuess
from mijnlieff.core.game import Game
from mijnlieff.core.searcher import Searcher
from mijnlieff.core.state import State
from mijnlieff.display.terminal import after
from mijnlieff.jit.cache import compiling_once
from mijnlieff.proof.agenda import Agenda, Goal
from mijnlieff.proof.probe import Probed, Question, probe_each
from mijnlieff.proof.tree import BoundsTree, Node

from .job import Job, Results, Summary
from .plan import Plan
from .rows import PROBE_COLUMNS, Rows, Subtree, cost_fault, probe_fault, probe_row
from .task import Batch, Done, Routine, Task, Timed
from .tree import Tree, lines_above

_MOST_BACKLOG = 1 / 8  # A queued task was chosen from results that may be out of date, so few may queue.
_SURE = 0.9  # A task waits for a core only if it is this likely to be needed.
_WORTHWHILE = 0.02  # A task gets an idle core only if it is this likely, or the driver would do little else.
_LONG_SECONDS = 3
_PRIOR_SECONDS = 0.2  # The game's usual node rate counts as a measurement of this length.


@dataclass(frozen=True)
class ProbingJob(Job):
    """A job that stores a row for each yes-or-no search (probe). Which ones run depends on the order of results."""

    row_type = Subtree
    row_name = "row"
    columns = PROBE_COLUMNS
    table_decides_rows = False

    def row_key(self, row: Subtree) -> Hashable:
        return row

    def faults(self, rows: Rows) -> Iterator[str | None]:
        return (cost_fault(row) or probe_fault(row) for of_game in rows.values() for row in of_game)

    def fold(self, rows: Rows) -> dict[Game, Tree]:
        return {root.rules: Tree(root, rows[root.rules]) for root in self.roots}


@dataclass(frozen=True)
class Prove(ProbingJob):
    every_move: bool = False  # If so, the margin after each first move is wanted too.
    least_depth: int = field(default=1, compare=False)  # Shallower positions are always expanded, not searched.
    inherited: Sequence[Subtree] = field(default=(), compare=False, repr=False)  # A new run begins with these rows.

    name = "prove"
    added_settings = ("every_move",)

    def plan(self) -> Plan:
        return ProvePlan(self)

    def wanted(self, tree: BoundsTree) -> list[Node]:
        """Return the nodes whose margins the job asks for."""
        return tree.root_and_moves() if self.every_move else [tree.root]

    def is_proved(self, tree: BoundsTree) -> bool:
        lacks_moves = self.every_move and not (tree.root.children or tree.root.position.is_over)
        return not lacks_moves and all(node.is_exact for node in self.wanted(tree))

    def moves_settled(self, tree: BoundsTree) -> tuple[int, int]:
        """Return how many distinct first moves need no more search, as far as is known, and how many there are."""
        settled, moves = tree.moves_settled
        return sum(node.is_exact for node in self.wanted(tree)[1:]) if self.every_move else settled, moves

    def is_finished(self, results: Results) -> bool:
        return self.is_proved(results.trees[self.game].folded)

    def progress_in_words(self, results: Results) -> str:
        settled, moves = self.moves_settled(results.trees[self.game].folded)
        return f"it has settled {settled} of {counted(moves, 'first move')}"

    def remarks(self, results: Results) -> list[str]:
        tree = results.trees[self.game]
        rows = results.rows[self.game]
        # A row that came from a book has the book's name in place of a host's.
        books = {row.host for row in rows if row.outcome == "saved"} - {row.host for row in rows if row.is_search}
        sources = [printable(f"Some bounds are from {listed(sorted(books))}.")] if books else []
        if tree.best_move is None:
            return sources
        if rows[0].needed is None:  # Only the finished file stores that column.
            rows = with_needed(self, tree, rows)
        needed = sum(row.nodes for row in rows if row.needed)
        share = f" The proof needed {needed / results.nodes:.0%} of the nodes that were searched." if needed else ""
        return [f"A best move: {tree.best_move}.{share}", *sources]

    def summary(self, results: Results) -> Summary:
        tree = results.trees[self.game]
        margin = tree.value()
        bounds = Bounds(margin, margin)
        facts = {"margin": margin, "winner": bounds.winner, **bounds._asdict()}
        headline = f"With perfect play{after(self.moves)}: {self.game.in_words(margin)}."
        text = "\n".join([headline, *self.remarks(results)])
        return Summary({**facts, "best_move": tree.best_move, "depth": tree.depth}, text)


def rows_from(book: Book, root: State) -> list[Subtree]:
    """Return rows that state what a book knows from the root on, for a new proof to begin with."""
    now = time.time()
    rows = []
    for position, (bounds, sources) in book.walk(root):
        if position is root:  # A guarantee for the player to move doesn't name a best move, so it is proved again.
            bounds = bounds.ceiling_of(root.to_move)
        at_least, at_most = bounds
        for target, answer in (at_least, True), (None if at_most is None else at_most + 1, False):
            if target is not None and position.bounds.answer(target) is None:
                rows.append(probe_row(position.text, "saved", now, listed(list(sources)), target, answer))
    inner = lines_above(root, rows)
    return [*(probe_row(moves, "split", now, socket.gethostname()) for moves in inner), *rows]


class Probing(Routine):
    def run(self, task: Task) -> Iterator[Probed]:
        return probe_each(self.searcher, map(self.game.parse, task.lines), task.questions[0])


def estimator_of(game: Game) -> Searcher:
    """Return a searcher with no transposition table, which serves only to estimate moves' chances and costs."""

    def load() -> Searcher:
        with compiling_once(Probing.compiled_name(game)):
            return game.searcher(0)

    return StopToken().run(load)


class ProvePlan(Plan):
    """Schedules a proof's searches. Each work item is a `Goal`: is one position's margin at least some target?"""

    routine = Probing
    longest_task = 20
    shortest_round = 2  # Shorter probes gain too little from their transposition table.
    time_left = "{} left if the likeliest moves work"
    patience: float = 2  # A probe gives up at this many times its task's size.

    def __init__(self, job: Prove, node_rate: float | None = None) -> None:
        """`node_rate` replaces the game's usual nodes a second, as the guess until some probes have been timed."""
        super().__init__()
        self._usual_rate = node_rate or job.game.node_rate
        self.job = job
        self._root = job.roots[0]
        self._nodes_searched = 0

    def begin(self, stored: Rows, warm_up: Callable[[], None]) -> None:
        self._read(stored)
        if not self.is_done:
            warm_up()
            estimates = estimator_of(self.job.game).estimates
            depth = max(1, self.job.least_depth)  # The root is always expanded, so that a best move is known.
            self._agenda = Agenda(self._tree, estimates, self._note_split, _guessed_nodes(self._root), depth)
            if self.job.every_move:
                self._agenda.want_every_move(_guessed_nodes)

    def preview(self, stored: Rows) -> None:
        self._read(stored)

    def cost_left(self, error: float) -> CostGuess:
        if self.is_done:
            return CostGuess(0, 0)
        # The guess is for the whole proof, and an unfinished one has work left however much it has spent.
        positions = [each.child for each in self._root.distinct_children()] if self.job.every_move else [self._root]
        low, high = CostGuess.of(sum(position.effort() for position in positions), error)
        spent = self.nodes / self.job.game.node_rate
        return CostGuess(max(0, low - spent), max(high - spent, spent))

    def fold(self, rows: Sequence[Subtree]) -> BoundsTree:
        return Tree(self._root, rows).folded

    @property
    def effort_left(self) -> float:
        return 0 if self.is_done else self._agenda.nodes_left / self._rate

    @property
    def is_done(self) -> bool:
        return self.job.is_proved(self._tree)

    def tally(self) -> str:
        settled, moves = self.job.moves_settled(self._tree)
        return f"{settled} of {counted(moves, 'first move')} settled"

    def bounds(self) -> Bounds:
        return self._tree.root.bounds

    def nodes_in(self, seconds: float) -> float:
        """Return how many nodes one core is expected to search in this many seconds."""
        return seconds * self._rate

    def next_batch(self, seconds: float, backlog: float) -> Batch | None:
        if backlog > _MOST_BACKLOG:
            return None
        size = self.nodes_in(seconds)
        siblings = self._agenda.take(size, _SURE if backlog >= 0 else _WORTHWHILE)
        if siblings is None:
            return None
        goals = siblings.goals
        lines = [goal.node.position.text for goal in goals]
        questions = [Question(goals[0].target, int(self.patience * size), siblings.enough)] * len(goals)
        is_long = size > _LONG_SECONDS * self._rate
        return Batch(Task(self.routine, self.job.game, self.job.table_mb, lines, questions, is_long), goals)

    def record(self, batch: Batch, done: Done) -> Batch:
        """Process a task's results. Nothing is sent again: unanswered goals go back to the agenda, to be reranked."""
        self._agenda.release(cast(list[Goal], batch.items))
        super().record(batch, done)
        return batch.part(0, 0)

    def learn(self, goal: Goal, result: Timed) -> None:
        probed: Probed = result.value
        self._nodes_searched += probed.nodes
        self.effort_done += result.seconds
        row = probe_row(
            goal.node.position.text, probed.outcome, result.started, result.host, goal.target, probed.answer
        )
        self.note(goal.node, row._replace(nodes=probed.nodes, games=probed.games, seconds=result.seconds))
        if probed.outcome == "outgrown":
            self._agenda.split(goal.node)
        ended = result.started + result.seconds
        for moves, answer in probed.saved:
            node = self._node_below(goal.node, moves)
            if node.answer(goal.target) != answer:
                self.note(node, probe_row(node.position.text, "saved", ended, result.host, goal.target, answer))

    def note(self, node: Node, row: Subtree) -> None:
        self.add(self.job.game, row)  # This comes first, so that a contradiction is stored for someone to look into.
        self._agenda.learn(node, row.bounds)

    def is_needed(self, goal: Goal) -> bool:
        return self._agenda.is_open(goal)

    def take_dropped(self) -> list[Goal]:
        return self._agenda.take_dropped()

    def finish(self, rows: Rows) -> Rows:
        in_order = sorted(rows[self.job.game], key=lambda row: row.started)
        # A new tree gives what any reader will find. The plan's own may hold other mirror images, in another order.
        return {self.job.game: with_needed(self.job, Tree(self._root, in_order), in_order)}

    @property
    def _rate(self) -> float:
        """The nodes that one core searches in a second."""
        nodes = self._nodes_searched + _PRIOR_SECONDS * self._usual_rate
        return nodes / (self.effort_done + _PRIOR_SECONDS)

    def _read(self, stored: Rows) -> None:
        super().begin(stored, lambda: None)
        rows = stored[self.job.game]
        if not rows:
            rows = self.job.inherited
            for row in rows:
                self.add(self.job.game, row)
            self.reused = len(rows)
        self._tree = self.fold(rows)

    def _node_below(self, node: Node, moves: tuple[str, ...]) -> Node:
        """Return the tree's node after these moves, and expand each node on the way to it."""
        position = node.position  # A later node's own position may be a mirror image, in which the moves are illegal.
        for move in moves:
            self._agenda.split(node)
            position = position.play(move)
            node = self._tree.node(position)
        return node

    def _note_split(self, node: Node) -> None:
        self.add(self.job.game, probe_row(node.position.text, "split", time.time(), socket.gethostname()))


def _guessed_nodes(position: State) -> float:
    return position.effort() * position.rules.node_rate


def with_needed(job: Prove, tree: Tree, rows: list[Subtree]) -> list[Subtree]:
    """Return the rows with `needed` set, according to whether the proof of the wanted margins depends on each."""
    used, opened = _support(job.wanted(tree.folded), tree, rows)
    split = {node for node, _ in opened}

    def is_needed(row: Subtree, node: Node) -> bool:
        if row.outcome == "split":
            return node in split
        return (node, row.asked) in opened if row.outcome == "outgrown" else row in used

    return [row._replace(needed=is_needed(row, node)) for row, node in zip(rows, tree.row_nodes, strict=True)]


def _support(wanted: list[Node], tree: Tree, rows: list[Subtree]) -> tuple[set[Subtree], set[tuple[Node, int]]]:
    """Return the rows that prove the `wanted` margins, and each (node, target) whose answer comes from its children.

    Where several rows or moves would do, one is chosen.
    """
    rows_at: dict[Node, list[Subtree]] = {}
    for row, node in zip(rows, tree.row_nodes, strict=True):
        rows_at.setdefault(node, []).append(row)
    used: set[Subtree] = set()
    opened: set[tuple[Node, int]] = set()
    seen: set[tuple[Node, int]] = set()
    questions = [(node, target) for node in wanted if node.is_exact for target in (node.low, node.high + 1)]
    while questions:
        node, target = question = questions.pop()
        if question in seen or node.position.bounds.answer(target) is not None:  # The rules alone answer some.
            continue
        seen.add(question)
        answer = node.answer(target)
        if own := [row for row in rows_at.get(node, ()) if row.bounds.answer(target) == answer]:
            used.add(own[0])
            continue
        opened.add(question)
        agreeing = [(child, target) for child in (node.children or {}).values() if child.answer(target) == answer]
        if answer == (node.position.to_move == "first"):  # One move is enough, so prefer one that is used anyway.
            agreeing = [next((each for each in agreeing if each in seen), agreeing[0])]
        questions += agreeing
    return used, opened
