"""SIMD vectors of 32-bit floats, for kernels.

Each operation rounds as IEEE 754 says, in a fixed order. So every processor computes the same bits, and a search that
is ordered by them visits the same nodes.
"""

from typing import Any

from llvmlite import ir
from numba import float32, int64, types
from numba.extending import register_model

from .instructions import I32, Builder, Vector, VectorModel, instruction


class Floats(Vector):
    def __init__(self, count: int) -> None:
        super().__init__(count, ir.FloatType())


register_model(Floats)(VectorModel)


@instruction(lambda count: Floats(count.literal_value)(count))
def zeros(builder: Builder, count: Any) -> Any:
    return builder.result_type(None)


@instruction(lambda array, index: Floats(array.shape[1])(array, int64))
def load(builder: Builder, array: Any, index: Any) -> Any:
    """Return `array[index]`, for a two-dimensional array inside a record."""
    return builder.load(builder.row_address(array, index, builder.result_type), align=4)


@instruction(lambda array, index, floats: types.none(array, int64, floats))
def save(builder: Builder, array: Any, index: Any, floats: Any) -> None:
    """Set `array[index] = floats`."""
    builder.store(floats, builder.row_address(array, index, floats.type), align=4)


@instruction(lambda left, right: left(left, right))
def plus(builder: Builder, left: Any, right: Any) -> Any:
    return builder.fadd(left, right)


@instruction(lambda start, floats, factor: start(start, floats, factor if isinstance(factor, Floats) else float32))
def plus_times(builder: Builder, start: Any, floats: Any, factor: Any) -> Any:
    """Return `start + floats * factor`, rounded once. The factor is a number or a vector."""
    factors = builder.broadcast(factor, start.type)
    return builder.call_intrinsic(f"llvm.fma.v{start.type.count}f32", start.type, floats, factors, start)


def _maximum(builder: Builder, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@instruction(lambda left, right: left(left, right))
def greater(builder: Builder, left: Any, right: Any) -> Any:
    """Return the maximum of the two vectors in each lane."""
    return _maximum(builder, left, right)


@instruction(lambda floats: floats(floats))
def rectified(builder: Builder, floats: Any) -> Any:
    """Return the vector with zero in place of each negative number."""
    return _maximum(builder, floats, floats.type(None))


@instruction(lambda left, right: float32(left, right))
def dot(builder: Builder, left: Any, right: Any) -> Any:
    sums = builder.fmul(left, right)
    while sums.type.count > 1:
        sums = builder.fadd(*builder.halves(sums))
    return builder.extract_element(sums, I32(0))
