"""Mijnlieff: its rules and positions, and the compiled code that solves it and counts its games."""
