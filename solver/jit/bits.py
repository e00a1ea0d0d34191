"""Single machine instructions and raw pointers, for use inside kernels."""

from typing import Any

from llvmlite import ir
from numba import boolean, int64, types
from numba.core import cgutils

from .instructions import I32, I64, Builder, instruction


@instruction(int64(int64))
def popcount(builder: Builder, bits: Any) -> Any:
    return builder.ctpop(bits)


@instruction(int64(int64))
def lowest(builder: Builder, bits: Any) -> Any:
    """Return the index of the lowest bit that is set, or 64 if none is."""
    return builder.cttz(bits, cgutils.false_bit)


@instruction(int64(int64))
def without_lowest(builder: Builder, bits: Any) -> Any:
    """Return `bits & bits - 1`, safely for the sign bit: numba lets LLVM assume that its own `-` never overflows."""
    return builder.and_(bits, builder.sub(bits, I64(1)))


@instruction(int64(int64))
def highest(builder: Builder, bits: Any) -> Any:
    """Return the index of the highest bit that is set. At least one must be."""
    return builder.xor(builder.ctlz(bits, cgutils.false_bit), I64(63))


@instruction(int64(int64, int64))
def shift_down(builder: Builder, value: Any, places: Any) -> Any:
    """Return `value >> places` with zeros shifted in, even if the sign bit is set."""
    return builder.lshr(value, places)


def _choice_signature(condition: Any, yes: Any, no: Any) -> Any:
    result = int64 if isinstance(yes, types.Integer | types.Boolean) else yes
    return result(boolean, result, result)


@instruction(_choice_signature)
def choose(builder: Builder, condition: Any, yes: Any, no: Any) -> Any:
    """Return `yes if condition else no` without a branch, for conditions that the processor can't predict."""
    chosen = builder.select(condition, yes, no)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@instruction(lambda array: types.CPointer(array.dtype)(array))
def pointer(builder: Builder, array: Any) -> Any:
    """Return a pointer to an array's data. It takes one register, and indexing it doesn't check for a negative."""
    return array


@instruction(lambda array, index: types.CPointer(array.dtype)(array, int64))
def row_pointer(builder: Builder, array: Any, index: Any) -> Any:
    """Return `pointer(array[index])`, for a two-dimensional array inside a record."""
    columns = builder.argument_types[0].shape[1]
    return builder.gep(array, [builder.mul(index, I64(columns))])


@instruction(types.CPointer(int64)(int64))
def words_at(builder: Builder, address: Any) -> Any:
    """Return a pointer to the 64-bit words at an address."""
    return builder.inttoptr(address, builder.result_type)


@instruction(boolean(int64))
def is_set(builder: Builder, address: Any) -> Any:
    """Return whether the word at an address is not zero. Another thread may write it: see `base/stopping.py`."""
    word = builder.load_atomic(builder.inttoptr(address, I64.as_pointer()), "monotonic", 8)
    return builder.icmp_signed("!=", word, I64(0))


@instruction(lambda data, index: types.none(data, int64))
def prefetch(builder: Builder, data: Any, index: Any) -> None:
    """Start to load `data[index]` into the processor's cache. `data` is a pointer."""
    address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    options = I32(0), I32(3), I32(1)  # These ask for a read, into every level of the cache, of data.
    builder.call_intrinsic("llvm.prefetch.p0", ir.VoidType(), address, *options)
