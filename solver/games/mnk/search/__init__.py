"""The jitted search of m,n,k games. Importing a module here loads numba."""

MAX_SQUARES = 49  # a table entry keeps a set of squares and 14 more bits in each of its words
