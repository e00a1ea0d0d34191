"""Mijnlieff: its rules, positions and masks, and the kernels that search and walk it."""
