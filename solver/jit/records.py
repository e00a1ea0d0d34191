"""Allocates memory for kernels, aligned so that a vector never straddles two cache lines."""

from typing import Any

import numpy as np


def aligned_zeros(size: int) -> Any:
    """Return `size` zero bytes that start on a cache line."""
    spare = np.zeros(size + 64, np.uint8)
    start = -spare.ctypes.data % 64
    return spare[start : start + size]


def new_record(fields: np.dtype[Any]) -> Any:
    return aligned_zeros(fields.itemsize).view(fields)[0]
