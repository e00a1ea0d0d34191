"""The compiled search of m,n,k games. Importing a module of this package loads numba.

A set of squares is one signed 64-bit word, so a set that has the 64th square is negative. The terms are these:

- The *attacker* tries to complete a line, and the *defender* to prevent that.
- A line is *live* for a player if the opponent has no square on it. Its *missing* squares are its empty ones.
- A *threat* is the only missing square of a live line. A *forcing* move makes a threat, and a *fork* makes two at once.
"""

MAX_SQUARES = 64
