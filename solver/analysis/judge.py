"""Which moves are good: exactly, from the book or the search, or roughly, by looking a few moves ahead."""

from mijnlieff.core.players import sign_of
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State

from .oracle import Oracle


class Judge(Oracle):
    def a_best_move(self, position: State) -> str:
        """One that keeps the margin, which takes little more than the margin did."""
        margin = self.margin(position)
        moves = position.legal_moves()
        if self.known(position).margin is None:
            moves = (*filter(None, [self.searchers(position.rules).guess(position)]), *moves)
        return next(move for move in moves if self.is_best(position, margin, position.play(move)))

    def best_moves(self, position: State) -> list[str]:
        """Every move that keeps the margin."""
        margin, children = self.margin(position), position.distinct_children()
        best = {move for child, twins in children if self.is_best(position, margin, child) for move in twins}
        return [move for move in position.legal_moves() if move in best]

    def strongest(self, position: State, best: list[str], pace: Pace = "fast") -> list[str]:
        """Of the best moves, those with which a loser delays, or a winner keeps this pace."""
        lead = self.margin(position) * sign_of(position.to_move)
        if not lead:
            return best
        pace = pace if lead > 0 else "fast"  # a loser must expect the opponent to hurry
        lengths: dict[str, int] = {}
        for child, twins in position.distinct_children():
            if twins[0] in best:
                lengths |= dict.fromkeys(twins, self.moves_to_end(child, pace) or 0)
        wanted = min(lengths.values()) if lead > 0 and pace == "fast" else max(lengths.values())
        return [move for move in best if lengths[move] == wanted]

    def trickiest(self, position: State, moves: list[str]) -> list[str]:
        """Of these best moves, those with the most replies that give ground; then with the fewest that don't."""
        margin, to_match = self.margin(position), (-1, 0)
        chosen: list[str] = []

        def choices(child: State) -> int:
            return 0 if child.to_move == position.to_move else len(child.legal_moves())  # a pass can't go wrong

        # Those with many replies go first, and a count stops once it can't match: most replies are never searched.
        candidates = [each for each in position.distinct_children() if each.moves[0] in moves]
        if len(candidates) == 1:
            return moves
        for child, twins in sorted(candidates, key=lambda each: -choices(each.child)):
            total, sound = choices(child), 0
            for reply, same in child.distinct_children() if total else ():
                if (total - max(sound, 1), -max(sound, 1)) < to_match:
                    break
                sound += len(same) if self.is_best(child, margin, reply) else 0
            else:
                if (trickiness := (total - sound, -sound)) > to_match:
                    chosen, to_match = [], trickiness
                chosen += twins if trickiness == to_match else []
        return [move for move in moves if move in chosen]

    def guessed_moves(self, position: State) -> list[str]:
        """What looks best when there is no time to prove it."""
        guess = self.searchers(position.rules).guess(position)
        return [guess] if guess else promising_moves(position, 2)


def promising_moves(position: State, plies: int) -> list[str]:
    """The moves that leave the best lead so many placements from now. Needs no search, so it suits any board."""
    if not plies:
        return list(position.legal_moves())
    leads = position.leads_within(plies)
    best = max(leads) if position.to_move == "first" else min(leads)
    return [move for move, lead in zip(position.legal_moves(), leads, strict=True) if lead == best]
