"""What a census finds."""

from dataclasses import dataclass

from mijnlieff.core.players import Winner


@dataclass(frozen=True)
class Census:
    """The counts of a game's move sequences. Each tuple has an entry for each ply, from ply 1."""

    perft: tuple[int, ...]  # sequences of so many placements
    finished: tuple[int, ...]  # those of them that end the game

    # Only a sudden-death game has these. In any other, the census doesn't follow who owns which square.
    results: dict[Winner, int] | None = None  # the finished games, by winner
    positions: tuple[int, ...] | None = None
    classes: tuple[int, ...] | None = None  # positions up to symmetry

    @property
    def games(self) -> int:
        return sum(self.finished)
