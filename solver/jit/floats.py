"""Vectors of 32-bit floats for kernels. Each operation rounds as IEEE 754 says, in a fixed order, so every processor
gets the same bits, and a search the same nodes.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from .lanes import row_address, shuffle

_I32 = ir.IntType(32)


class Floats(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(name=f"Floats({count})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.FloatType(), self.count)


@register_model(Floats)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Floats) -> None:
        super().__init__(manager, kind, kind.llvm)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`array[index]`, for a two-dimensional array inside a record."""
    kind = Floats(array.shape[1])

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(row_address(context, builder, args[0], array, args[1], kind), align=4)

    return kind(array, types.int64), generate


@intrinsic
def save(_: Any, array: Any, index: Any, floats: Any) -> Any:
    """`array[index] = floats`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], row_address(context, builder, args[0], array, args[1], floats), align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, floats), generate


@intrinsic
def plus(_: Any, left: Any, right: Any) -> Any:
    return left(left, right), lambda context, builder, signature, args: builder.fadd(*args)


@intrinsic
def plus_times(_: Any, start: Any, floats: Any, factor: Any) -> Any:
    """`start + floats * factor`, rounded once. The factor is a number, or floats."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        factors = args[2]
        if not isinstance(factor, Floats):
            single = builder.insert_element(start.llvm(ir.Undefined), factors, _I32(0))
            factors = shuffle(builder, single, [0] * start.count)
        kind = ir.FunctionType(start.llvm, [start.llvm] * 3)
        fma = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fma.v{start.count}f32")
        return builder.call(fma, [args[1], factors, args[0]])

    return start(start, floats, factor if isinstance(factor, Floats) else types.float32), generate


def _greater(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@intrinsic
def greater(_: Any, left: Any, right: Any) -> Any:
    """Each lane's maximum."""
    return left(left, right), lambda context, builder, signature, args: _greater(builder, *args)


@intrinsic
def rectified(_: Any, floats: Any) -> Any:
    """Zero in place of each negative."""
    return floats(floats), lambda context, builder, signature, args: _greater(builder, args[0], floats.llvm(None))


@intrinsic
def dot(_: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, half = builder.fmul(*args), left.count // 2
        while half:
            vector = builder.fadd(*(shuffle(builder, vector, list(range(at, at + half))) for at in (0, half)))
            half //= 2
        return builder.extract_element(vector, _I32(0))

    return types.float32(left, right), generate


@intrinsic(prefer_literal=True)
def zeros(_: Any, count: Any) -> Any:
    kind = Floats(count.literal_value)
    return kind(count), lambda context, builder, signature, args: kind.llvm(None)
