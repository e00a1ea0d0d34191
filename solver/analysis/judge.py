"""Picks out the good moves: exactly, from the book or the search, or roughly, by looking a few moves ahead."""

from mijnlieff.core.players import sign_of
from mijnlieff.core.searcher import Pace
from mijnlieff.core.state import State

from .book import disagreement
from .oracle import Oracle


class Judge(Oracle):
    """A source of exact margins (an `Oracle`) that also picks out the best moves."""

    def best_moves(self, position: State) -> list[str]:
        """Return every move that keeps the margin."""
        margin = self.margin(position)
        children = position.distinct_children()
        best = {move for child, twins in children if self.is_best(position, margin, child) for move in twins}
        if not best:
            raise disagreement(position, self.sources)
        return [move for move in position.legal_moves() if move in best]

    def strongest(self, position: State, best: list[str] | None = None, pace: Pace = "fast") -> list[str]:
        """Return the best moves that lose latest, or that win soonest ("fast") or latest ("slow").

        Pass `best` if the result of `best_moves` is known already.
        """
        lead = self.margin(position) * sign_of(position.to_move)
        if lead > 0 and pace == "fast" and position.rules.paces:  # This spares the proofs that the other moves draw.
            return self.searchers(position.rules).quickest_wins(position)
        best = best or self.best_moves(position)
        if not (lead and position.rules.paces):
            return best
        pace = pace if lead > 0 else "fast"  # A loser must expect the opponent to hurry.
        lengths: dict[str, int] = {}
        for child, twins in position.distinct_children():
            if twins[0] in best:
                lengths |= dict.fromkeys(twins, self.moves_to_end(child, pace) or 0)
        return [move for move in best if lengths[move] == max(lengths.values())]

    def trickiest(self, position: State, moves: list[str]) -> list[str]:
        """Return those of these best moves that leave the opponent the most bad replies, and then the fewest good."""
        candidates = [each for each in position.distinct_children() if each.moves[0] in moves]
        if len(candidates) == 1:
            return moves
        margin = self.margin(position)
        chosen: list[str] = []
        highest = (-1, 0)  # A move's score is its number of bad replies, and then minus its number of good ones.

        def count_replies(child: State) -> int:
            return 0 if child.to_move == position.to_move else len(child.legal_moves())  # A forced pass can't go wrong.

        # Moves with many replies go first, and a count stops once it can't be highest, so most replies aren't searched.
        for child, twins in sorted(candidates, key=lambda each: -count_replies(each.child)):
            replies = count_replies(child)
            good = 0
            for reply, reply_twins in child.distinct_children() if replies else ():
                fewest_good = max(good, 1)  # Some reply keeps the margin.
                if (replies - fewest_good, -fewest_good) < highest:
                    break
                if self.is_best(child, margin, reply):
                    good += len(reply_twins)
            else:
                score = (replies - good, -good)
                if score > highest:
                    highest = score
                    chosen.clear()
                if score == highest:
                    chosen += twins
        return [move for move in moves if move in chosen]

    def guesses(self, position: State) -> list[str]:
        """Return the sensible moves, in the order of how good they look to the search's own evaluation."""
        searcher = self.searchers(position.rules)
        ranked = [searcher.guess(position), *searcher.estimates(position, position.holding_target)]
        if position.rules.is_own:  # Its searcher may have no evaluation.
            ranked[1:1] = promising_moves(position, 2)
        ranks = {move: rank for rank, move in enumerate(dict.fromkeys(ranked))}
        return sorted(searcher.sensible_moves(position), key=lambda move: ranks.get(move, len(ranks)))


def promising_moves(position: State, plies: int) -> list[str]:
    """Return the moves that give the best score by minimax to a depth of `plies`. This is quick on any board."""
    if not plies:
        return list(position.legal_moves())
    leads = position.leads_within(plies)
    best = max(leads) if position.to_move == "first" else min(leads)
    return [move for move, lead in zip(position.legal_moves(), leads, strict=True) if lead == best]
