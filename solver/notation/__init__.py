"""Reads positions, layouts and text files as people write them."""
