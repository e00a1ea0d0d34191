"""The jitted Mijnlieff search. Importing a module here loads numba."""

MAX_SQUARES = 16
