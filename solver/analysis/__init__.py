"""A position's analysis, and the computer as an opponent."""
