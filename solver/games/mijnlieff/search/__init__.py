"""The compiled search for Mijnlieff.

Its source is in `kernels/`. The packages `narrow` and `wide` each add that folder to their import path, and supply a
`width.py` with the few functions that differ. So numba compiles it once for each width, and only when that is used.
"""
