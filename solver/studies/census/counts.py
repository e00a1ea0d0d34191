"""What a census finds."""

from dataclasses import dataclass

from mijnlieff.core.players import Winner


@dataclass(frozen=True)
class Census:
    """The counts of a game's move sequences. Each tuple has an entry for each ply, from ply 1."""

    perft: tuple[int, ...]  # There are this many sequences of each length.
    finished: tuple[int, ...]  # This many of them end the game.

    # Only a sudden-death game has these. In any other, the census doesn't follow who owns which square.
    results: dict[Winner, int] | None = None  # This counts the finished games by winner.
    positions: tuple[int, ...] | None = None
    classes: tuple[int, ...] | None = None  # This counts the positions up to symmetry.

    @property
    def games(self) -> int:
        return sum(self.finished)
