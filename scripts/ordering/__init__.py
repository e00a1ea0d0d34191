"""The parts of fit_ordering.py."""
