"""Which moves are good: exactly, from the book or the search, or roughly, by looking a few moves ahead."""

from collections.abc import Hashable, Iterable

from mijnlieff.core.bounds import Bounds
from mijnlieff.core.interface import Preference, State, Twins
from mijnlieff.core.players import sign_of
from mijnlieff.core.sharing import shared_searcher
from mijnlieff.core.stopping import interruptibly

from .oracle import Book, Oracle


class Judge:
    def __init__(self, book: Book | None) -> None:
        self.oracle = Oracle(book)
        self.margin = self.oracle.margin

    def keeps(self, position: State, margin: int, child: State) -> bool:
        """Whether the move from `position`, which is worth `margin`, to `child` gives nothing away."""
        assert position.to_move is not None
        known = self.oracle.known(child)
        if known.margin is not None or known.contradicts(Bounds(margin, margin)):
            return known.margin == margin
        return shared_searcher(position.rules).keeps(child, position.to_move, margin)

    def a_best_move(self, position: State) -> str:
        """One that keeps the margin, which takes little more than the margin did."""
        margin = self.margin(position)
        moves = position.legal_moves()
        if self.oracle.known(position).margin is None:
            moves = (*filter(None, [shared_searcher(position.rules).guess(position)]), *moves)
        return next(move for move in moves if self.keeps(position, margin, position.play(move)))

    def keeping_moves(self, position: State) -> list[str]:
        """Every move that keeps the margin."""
        kept = {move for _, twins in self._kept(position) for move in twins}
        return [move for move in position.legal_moves() if move in kept]

    def best_moves(self, position: State, prefer: Preference = "fast") -> list[str]:
        """The same, but in a race the loser delays, and the winner does as it prefers."""
        margin, kept = self.margin(position), self._kept(position)
        if position.rules.is_race and margin:
            is_winning = margin * sign_of(position.to_move) > 0
            pace = prefer if is_winning else "fast"  # a loser must expect the opponent to hurry
            lengths = [shared_searcher(position.rules).moves_to_end(child, pace) for child, _ in kept]
            wanted = min(lengths) if is_winning and prefer == "fast" else max(lengths)
            kept = [each for each, length in zip(kept, lengths, strict=True) if length == wanted]
        best = {move for _, twins in kept for move in twins}
        return [move for move in position.legal_moves() if move in best]

    def trickiest(self, position: State, moves: Iterable[str]) -> str:
        """Of these best moves, the one with the most replies that give ground; then with the fewest that don't."""
        margin = self.margin(position)
        children: dict[Hashable, State] = {}
        for child in map(position.play, moves):
            children.setdefault(child.key, child)

        def choices(child: State) -> int:
            return 0 if child.to_move == position.to_move else len(child.legal_moves())  # a pass can't go wrong

        # Those with many replies go first, and a count stops once it can't win: most replies are never searched.
        ranked = sorted(children.values(), key=choices, reverse=True)
        chosen, to_beat = ranked[0], (0, -len(ranked[0].legal_moves()))
        for child in ranked if len(ranked) > 1 else ():
            total, sound = choices(child), 0
            if not total:
                break
            for reply, twins in child.distinct_children():
                if (total - max(sound, 1), -max(sound, 1)) <= to_beat:
                    break
                sound += len(twins) * self.keeps(child, margin, reply)
            else:
                if (total - sound, -sound) > to_beat:
                    chosen, to_beat = child, (total - sound, -sound)
        return chosen.moves[-1]

    def _kept(self, position: State) -> list[Twins]:
        margin = self.margin(position)
        return [each for each in position.distinct_children() if self.keeps(position, margin, each.child)]


def guessed_moves(position: State) -> list[str]:
    """What looks best when there is no time to prove it."""
    guess = interruptibly(lambda: shared_searcher(position.rules).guess(position))
    return [guess] if guess else promising_moves(position, 2)


def promising_moves(position: State, plies: int) -> list[str]:
    """The moves that leave the best lead so many placements from now. Needs no search, so it suits any board."""

    def lead(position: State, plies: int) -> int:
        if position.is_over or not plies:
            return position.lead
        leads = (lead(position.play(move), plies - 1) for move in position.legal_moves())
        return max(leads) if position.to_move == "first" else min(leads)

    side = sign_of(position.to_move)
    worths = {move: side * lead(position.play(move), plies - 1) for move in position.legal_moves()}
    most = max(worths.values())
    return [move for move, worth in worths.items() if worth == most]
