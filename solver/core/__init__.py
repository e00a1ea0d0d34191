"""What every game shares: the interfaces of its rules, positions and search, and the geometry of a board."""
