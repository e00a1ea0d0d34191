"""The jitted Mijnlieff searches. Importing a module here loads numba."""
