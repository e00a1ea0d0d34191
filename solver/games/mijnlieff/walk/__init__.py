"""The search behind the published count: its order of moves, where it stops, and a jitted walk of its games."""

MAX_SQUARES = 16  # a set of moves is one word
