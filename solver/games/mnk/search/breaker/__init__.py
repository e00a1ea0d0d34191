"""Proofs that a defender who only ever blocks can stop every line: a win for *Breaker* in the Maker–Breaker game.

That shows that the attacker can't win the real game either. The converse is false, so a failure here proves nothing.
A position is just the attacker's live lines and the empty squares.

A proof comes with its relevance *zone*: the empty squares that it relies on. It holds even if the attacker is given all
the others. A position's *cost* is a guess at the logarithm of the size of its proof.
"""
