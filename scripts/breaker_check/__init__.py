"""The parts of check_breaker.py: a checker that must be right, and an adviser that may be wrong."""
