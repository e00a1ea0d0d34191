"""Proofs of a margin: found by many cores at once, written down, and checked."""
