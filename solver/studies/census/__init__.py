"""Counts of all possible games, made a ply at a time without playing any of them."""

MAX_SQUARES = 16  # it keeps tables over all sets of squares
