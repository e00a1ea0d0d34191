"""Stored files: their schemas, atomic writing, run folders and the one reader."""
