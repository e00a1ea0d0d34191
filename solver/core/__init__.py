"""What all games share: the interfaces of rules, positions and searches, and the geometry of a board."""
