"""Counts of all possible games, made a ply at a time without playing any of them."""
