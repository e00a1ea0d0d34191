"""Single machine instructions, and raw pointers, for use inside kernels."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_I32 = ir.IntType(32)


@intrinsic
def popcount(_: Any, mask: Any) -> Any:
    """The number of squares in a set."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest(_: Any, mask: Any) -> Any:
    """The lowest square of a set; 64 if it is empty."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def without_lowest(_: Any, mask: Any) -> Any:
    """`mask & mask - 1`, for sets that use the sign bit: numba lets LLVM assume that its own `-` never overflows."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.and_(args[0], builder.sub(args[0], args[0].type(1)))

    return types.int64(types.int64), generate


@intrinsic
def highest(_: Any, mask: Any) -> Any:
    """The highest square of a set that is not empty."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.xor(builder.ctlz(args[0], cgutils.false_bit), args[0].type(63))

    return types.int64(types.int64), generate


@intrinsic
def shift_down(_: Any, value: Any, places: Any) -> Any:
    """`value >> places` with zeros shifted in, for keys that use the sign bit."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.lshr(*args)


@intrinsic
def choose(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no` without a branch, for conditions that the processor can't predict."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = types.int64 if isinstance(yes, types.Integer | types.Boolean) else yes
    return kind(types.boolean, kind, kind), generate


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """An array's data as a bare pointer: one register to pass, and indexed with no check for negative indices."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(signature.args[0])(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), generate


@intrinsic
def row_pointer(_: Any, array: Any, index: Any) -> Any:
    """`pointer(array[index])`, for a two-dimensional array inside a record."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return builder.gep(data, [builder.mul(args[1], args[1].type(array.shape[1]))])

    return types.CPointer(array.dtype)(array, types.int64), generate


@intrinsic
def words_at(_: Any, address: Any) -> Any:
    """A pointer to 64-bit words, from its address."""
    kind = types.CPointer(types.int64)
    return kind(types.int64), lambda context, builder, signature, args: builder.inttoptr(
        args[0], context.get_value_type(kind)
    )


@intrinsic
def is_set(_: Any, address: Any) -> Any:
    """Whether the word at an address, which another thread may write, is not zero: see `core/stopping.py`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = builder.load_atomic(builder.inttoptr(args[0], args[0].type.as_pointer()), "monotonic", 8)
        return builder.icmp_signed("!=", word, word.type(0))

    return types.boolean(types.int64), generate


@intrinsic
def prefetch(_: Any, data: Any, index: Any) -> Any:
    """Starts to load `data[index]` into the cache; `data` is a pointer."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(builder.gep(args[0], [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])  # to read, into every level, as data
        return context.get_dummy_value()

    return types.none(data, types.int64), generate
