"""Reproduces Kate Morley's published count of games, by *walking* through each game that Morley's solver reaches."""

MAX_SQUARES = 16  # A set of moves must fit in one word.
