"""Sets a run or a book before the auditor: what it says, and which of that follows from the rest."""

import hashlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mijnlieff.core.bounds import UNBOUNDED, Bounds
from mijnlieff.core.game import Game
from mijnlieff.proof.audit import AuditFailed, Claim, Coverage, position_after, where
from mijnlieff.proof.referee import Referee

from .book import OpeningBook
from .run import RESULT_FILE, Run

_NODES_A_SECOND = 10e6


class Subject(NamedTuple):
    """Once the referee's rules have shown that its facts give all else that it says."""

    source: Run | OpeningBook
    sha256: str
    moves: str  # where it starts
    inner: dict[Game, list[str]]  # for each game, the positions whose bounds follow from their moves'
    facts: list[Claim]  # which only a search can bear out
    needed: list[Claim]  # those of them that the result rests on
    claims: int  # that were found to follow from them


referee_of = cache(Referee)


def subject_of(source: Run | OpeningBook, sha256: str | None = None) -> Subject:
    """Raises `AuditFailed`. Give the digest of a file that can't be read again."""
    sha256 = sha256 or _digest(source)
    return _of_run(source, sha256) if isinstance(source, Run) else _of_book(source, sha256)


def _digest(source: Run | OpeningBook) -> str:
    """Of its one file; or, while a run is in parts, of what its rows say."""
    file = source.path / RESULT_FILE if source.path.is_dir() else source.path
    if isinstance(source, Run) and not file.exists():
        return hashlib.sha256(
            "".join(sorted(f"{row.moves}{row.bounds}" for row in source.subtrees)).encode()
        ).hexdigest()
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _of_run(run: Run, sha256: str) -> Subject:
    """What a run says is the bounds of its start and of each first move."""
    if run.is_stored_as_finished and len(run.subtrees) < run.expected:
        raise AuditFailed(f"it was stored as finished with {run.expected:,} rows, and has only {len(run.subtrees):,}")
    if run.is_stored_as_finished and not run.is_finished:
        raise AuditFailed("it was stored as finished, but its rows don't cover every move that the result depends on")
    subject, claims = Subject(run, sha256, run.job.moves, {}, [], [], 0), 0
    for game, rows in run.rows.items():
        tree = run.tree(game)
        facts = [Claim(game, row.moves, row.bounds, row.nodes, row.seconds) for row in rows if row.bounds != UNBOUNDED]
        inner = {row.moves for row in rows if row.outcome == "split"}
        for words in (row.moves.split() for row in rows):
            inner |= {" ".join(words[:length]) for length in range(len(tree.root.text.split()), len(words))}
        cover = Coverage(referee_of(game), facts, inner)
        for position in (tree.root, *(child for child, _ in tree.root.distinct_children())):
            if (bounds := tree.bounds(position)) != UNBOUNDED:
                cover.require(Claim(game, position.text, bounds))
                claims += 1
        subject.inner[game] = sorted(inner)
        subject.facts.extend(facts)
        # Each subtree's margin is a result in itself.
        subject.needed.extend(fact for fact in facts if run.job.kind.is_exhaustive or fact in cover.used)
    return subject._replace(claims=claims)


def _of_book(book: OpeningBook, sha256: str) -> Subject:
    """A row with a line says that every position on it has the row's margin."""
    game, referee = book.rules, referee_of(book.rules)
    facts: dict[object, Claim] = {}
    inner, nodes = [], {}  # a book stores no costs, so one guess serves each ply
    for moves, margin, line in book.rows():
        if not (isinstance(moves, str) and type(margin) is int and isinstance(line, str | None)):
            raise AuditFailed(f"the book's row {where(str(moves))} lacks its moves or its margin")
        for each in _along(referee, moves, line):
            position, ply = position_after(referee, each), len(each.split())
            if ply not in nodes:
                nodes[ply] = int(game.parse(each).effort() * _NODES_A_SECOND)
            claim = Claim(game, each, Bounds(margin, margin), nodes[ply])
            if ply < book.depth and position.to_move:
                inner.append(claim)
            else:
                facts.setdefault((position.key, margin), claim)
    cover = Coverage(referee, facts.values(), (claim.moves for claim in inner))
    for claim in inner:
        cover.require(claim)
    lines, needed = sorted({claim.moves for claim in inner}), list(facts.values())
    return Subject(book, sha256, "", {game: lines}, needed, needed, len(lines))


def _along(referee: Referee, moves: str, line: str | None) -> Iterator[str]:
    yield moves
    for move in (line or "").split():
        yield (moves := f"{moves} {move}".strip())
    if line is not None and position_after(referee, moves).to_move:
        raise AuditFailed(f"a line of the book stops before the game does, {where(moves)}")
