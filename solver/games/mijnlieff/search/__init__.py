"""The jitted Mijnlieff search. Importing a module here loads numba.

There is one search, in `kernels/`. The packages `narrow` and `wide` each take its modules as their own, beside a
`width.py` with the few functions that differ. So numba compiles it once for each width, and only when that is used.
"""
