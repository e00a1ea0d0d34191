"""Checks all that a run or a book says without searching, and lists the claims that only a search can confirm."""

import hashlib
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from mijnlieff.base.wording import counted
from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.core.state import State
from mijnlieff.jobs.audit import referee_of
from mijnlieff.jobs.prove import Prove, with_needed
from mijnlieff.jobs.rows import Subtree, move_cells
from mijnlieff.proof.audit import AuditFailed, Claim, Coverage, position_after, where
from mijnlieff.proof.referee import Referee

from .book import OpeningBook
from .run import RESULT_FILE, Run

_NODES_A_SECOND = 10e6
_CHECKED_COLUMNS = ("moves", "first_move", "reply", "margin", "winner", "copies", "at_least", "at_most", "needed")


class Subject(NamedTuple):
    """A run or a book that has passed every check but the searches. It is correct if its `facts` are."""

    source: Run | OpeningBook
    sha256: str
    moves: str  # These moves lead to its starting position.
    inner: dict[Game, list[str]]  # The bounds of these positions follow from those of their children.
    facts: list[Claim]  # Only a search can confirm these.
    needed: list[Claim]  # The overall result rests on these facts.
    claims: int  # The bounds of this many positions were derived from the facts.

    @property
    def has_margins(self) -> bool:
        """Whether it states margins. A `count` run states a number of games instead, which no audit checks."""
        return not isinstance(self.source, Run) or self.source.tree().has_margins

    @property
    def unchecked_columns(self) -> list[str]:
        """The columns that record the original searches, such as their nodes, which no audit can confirm."""
        names = self.source.job.columns if isinstance(self.source, Run) else []
        return [name for name in names if name not in _CHECKED_COLUMNS]


def subject_of(source: Run | OpeningBook, sha256: str | None = None) -> Subject:
    """Check a run or a book without searching, and return what is left to confirm. Raise `AuditFailed` at a fault.

    Give `sha256` for a file that can't be read again, such as a pipe.
    """
    sha256 = sha256 or _digest(source)
    return _of_run(source, sha256) if isinstance(source, Run) else _of_book(source, sha256)


def _digest(source: Run | OpeningBook) -> str:
    """Return the SHA-256 of the source's file or, for an unfinished run that has none yet, of its rows' bounds."""
    file = source.path / RESULT_FILE if source.path.is_dir() else source.path
    if isinstance(source, Run) and not file.exists():
        statements = sorted(f"{row.moves}{row.bounds}" for row in source.subtrees)
        return hashlib.sha256("".join(statements).encode()).hexdigest()
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _of_run(run: Run, sha256: str) -> Subject:
    """Check that the rows prove the bounds of the run's start and of each first move, and check their other columns."""
    if run.is_stored_as_finished and run.size != run.expected:
        size = f"only {run.size:,}" if run.size < run.expected else f"{run.size:,}"
        raise AuditFailed(f"it was stored as finished with {counted(run.expected, 'row')}, and has {size}")
    if run.is_stored_as_finished and not run.is_finished:
        raise AuditFailed("it was stored as finished, but its rows don't cover every move that the result depends on")
    subject = Subject(run, sha256, run.job.moves, {}, [], [], 0)
    results: list[Claim] = []
    for game, rows in run.rows.items():
        tree = run.tree(game)
        facts = _facts_in(game, rows)
        inner = {row.moves for row in rows if row.outcome == "split"}
        inner.update(moves for row in rows for moves in _path(tree.root, row.moves)[:-1])
        cover = Coverage(referee_of(game), facts, inner)
        for position in (tree.root, *(child for child, _ in tree.root.distinct_children())):
            if (bounds := tree.bounds(position)) != UNBOUNDED:
                results.append(Claim(game, position.text, bounds))
                cover.require(results[-1])
        _check_cells(run, game)
        subject.inner[game] = sorted(inner)
        subject.facts.extend(facts)
        # In a solve, each subtree's margin is a result in itself.
        subject.needed.extend(fact for fact in facts if run.job.depth is not None or fact in cover.used)
    if not any(map(_needs_search, (*results, *subject.facts))):
        raise AuditFailed("there is nothing to verify: the run states no bound that isn't known without a search")
    return subject._replace(claims=len(results))


def _facts_in(game: Game, rows: list[Subtree]) -> list[Claim]:
    return [Claim(game, row.moves, row.bounds, row.nodes, row.seconds) for row in rows if row.bounds != UNBOUNDED]


def _needs_search(claim: Claim) -> bool:
    """Return whether the claim's bounds are tighter than those that the rules give without a search."""
    referee = referee_of(claim.game)
    given = referee.given(position_after(referee, claim.moves))
    return claim.bounds.within(given) != given


def _path(root: State, moves: str) -> list[str]:
    """Return each prefix of `moves`, from the one that reaches `root` to the whole."""
    words = moves.split()
    path = [" ".join(words[:length]) for length in range(len(root.text.split()), len(words) + 1)]
    if path[:1] != [root.text] or path[-1] != moves:
        raise AuditFailed(f"the row {where(moves)} doesn't go on from the run's start, in standard notation")
    return path


def _check_cells(run: Run, game: Game) -> None:
    """Check the columns `first_move`, `reply`, `copies` and `needed`, which follow from the rows' moves and bounds."""
    rows = run.rows[game]
    copies = _copies(run, game) if run.job.depth is not None else [1] * len(rows)
    for row, count, is_needed in zip(rows, copies, _needed(run, game), strict=True):
        _, first_move, reply = move_cells(row.moves)
        right = {"first_move": first_move, "reply": reply, "copies": count, "needed": is_needed}
        for column, value in right.items():
            if (stored := getattr(row, column)) != value:
                raise AuditFailed(f"the row {where(row.moves)} has {column} {stored!r}, which should be {value!r}")


def _copies(run: Run, game: Game) -> list[int]:
    """Count the symmetric move sequences that each row stands for. Raise if a row is out of place or has been lost."""
    root = run.tree(game).root
    found = {root.text: (root, 1)}  # This maps a move sequence to its position and its number of copies.
    entered: set[str] = set()
    rows = run.rows[game]
    for row in rows:
        *above, _ = _path(root, row.moves)
        for moves in above:
            if moves in found and moves not in entered:
                entered.add(moves)
                position, copies = found[moves]
                found |= {child.text: (child, copies * len(twins)) for child, twins in position.distinct_children()}
        depth = run.job.depth or 0
        if row.moves not in found or len(above) > depth or (len(above) < depth and not found[row.moves][0].is_over):
            raise AuditFailed(f"the row {where(row.moves)} is not one of the run's subtrees, at depth {depth}")
    missing = found.keys() - entered - {row.moves for row in rows}
    if missing and run.is_stored_as_finished:
        raise AuditFailed(f"it was stored as finished, but has no row {where(min(missing))}")
    return [found[row.moves][1] for row in rows]


def _needed(run: Run, game: Game) -> list[bool | None]:
    """Return what each row's `needed` column should hold. In a finished proof, check that the needed rows suffice."""
    tree = run.tree(game)
    rows = run.rows[game]
    if not (isinstance(run.job, Prove) and run.is_stored_as_finished):
        return [None] * len(rows)
    marked = with_needed(run.job, tree, rows)
    needed = [row for row in marked if row.needed]
    splits = (row.moves for row in needed if row.outcome == "split")
    result = Claim(game, tree.root.text, tree.bounds(tree.root))
    Coverage(referee_of(game), _facts_in(game, needed), splits).require(result)
    return [row.needed for row in marked]


def _of_book(book: OpeningBook, sha256: str) -> Subject:
    """Check that the margins of a book's shallower positions follow from those of its deepest, and return its claims.

    Every position along a row's best line is claimed to have that row's margin.
    """
    game = book.rules
    referee = referee_of(game)
    _check_book_rows(book, referee)
    facts: dict[Hashable, Claim] = {}
    inner = []
    nodes = {}  # A book stores no costs, so they are estimated, once for each ply.
    for start, margin, line in book.rows():
        for moves in _along(referee, start, line):
            position = position_after(referee, moves)
            ply = len(moves.split())
            if ply not in nodes:
                nodes[ply] = int(game.parse(moves).effort() * _NODES_A_SECOND)
            claim = Claim(game, moves, Bounds(margin, margin), nodes[ply])
            if ply < book.depth and position.to_move:
                inner.append(claim)
            else:
                facts.setdefault((position.key, margin), claim)
    cover = Coverage(referee, facts.values(), (claim.moves for claim in inner))
    for claim in inner:
        cover.require(claim)
    derived = sorted({claim.moves for claim in inner})
    needed = list(facts.values())
    return Subject(book, sha256, "", {game: derived}, needed, needed, len(derived))


def _check_book_rows(book: OpeningBook, referee: Referee) -> None:
    """Check that the book has exactly the positions down to its depth, with a best line for all but the deepest."""
    if book.depth < 1:
        raise AuditFailed(f"the book's depth is {book.depth}, and must be at least 1")
    start = referee.parse("")
    wanted = {start.key: start.text}
    held = set()
    for moves, margin, line in book.rows():
        if not (isinstance(moves, str) and type(margin) is int and isinstance(line, str | None)):
            raise AuditFailed(f"the book's row {where(str(moves))} lacks its moves or its margin")
        position = position_after(referee, moves)
        ply = len(moves.split())
        if ply > book.depth or moves != " ".join(book.rules.parse(moves).moves):
            raise AuditFailed(f"the book's row {where(moves)} is not up to {book.depth} moves in standard notation")
        if ply < book.depth and line is None:
            raise AuditFailed(f"the book's row {where(moves)} has no line, though the book's depth is {book.depth}")
        if ply < book.depth:
            wanted |= {child.key: child.text for child in map(position.play, position.legal_moves())}
        held.add(position.key)
    if not held:
        raise AuditFailed("there is nothing to verify: the book is empty")
    if missing := [moves for key, moves in wanted.items() if key not in held]:
        raise AuditFailed(f"the book's depth is {book.depth}, but it has no row {where(missing[0])}")


def _along(referee: Referee, moves: str, line: str | None) -> Iterator[str]:
    """Yield `moves`, and then `moves` extended by each move of `line` in turn. Raise unless the line ends the game."""
    yield moves
    for move in (line or "").split():
        moves = f"{moves} {move}".strip()
        yield moves
    if line is not None and position_after(referee, moves).to_move:
        raise AuditFailed(f"a line of the book stops before the game does, {where(moves)}")
