"""The search behind the published count: its order of moves, where it stops, and a compiled walk of its games."""

MAX_SQUARES = 16  # so that a set of moves fits in one word
