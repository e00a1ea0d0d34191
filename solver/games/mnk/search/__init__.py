"""The jitted search of m,n,k games. Importing a module here loads numba."""

MAX_SQUARES = 64  # a set of squares is one signed word, and so a kernel's set is negative if it has the last square
