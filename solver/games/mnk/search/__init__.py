"""The jitted search of m,n,k games. Importing a module here loads numba."""
