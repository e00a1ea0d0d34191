"""Measurements of a whole game: its census, and what each search technique saves."""
