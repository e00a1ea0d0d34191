"""Errors, wording, locks and the way to stop a search. Nothing here knows about games."""
