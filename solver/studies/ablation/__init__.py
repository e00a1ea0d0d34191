"""Textbook searches with a switch for each technique, kept apart so that the switches cost the solver nothing."""

MAX_SQUARES = 16  # A key holds three sets of squares and both hands in one word.
