"""Analyses positions, reviews games, and chooses the computer's moves."""
