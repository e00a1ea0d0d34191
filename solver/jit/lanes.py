"""SIMD vectors of integers for kernels, usually with one lane for each square or for each move.

`Lanes` values take `+ - * & | ^ << >> ~` and `== != < > >=`, lane by lane. A plain number counts as that number in
every lane. They are LLVM's portable vectors, so they use AVX2 or NEON where the processor has it, and work without.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any

from llvmlite import ir
from numba import boolean, int64, types
from numba.core import cgutils
from numba.extending import lower_builtin, register_model, type_callable

from .instructions import I32, I64, Builder, Vector, VectorModel, instruction


class Lanes(Vector):
    """The numba type of `count` signed integers of `bits` bits each. Truth values have one bit."""

    def __init__(self, count: int, bits: int) -> None:
        self.bits = bits
        super().__init__(count, ir.IntType(bits))


register_model(Lanes)(VectorModel)


def _common_type(left: Any, right: Any) -> Lanes | None:
    """Return the vector type of two operands, of which one may be a number; None if they don't go together."""
    if isinstance(left, Lanes):
        return left if left == right or isinstance(right, types.Integer) else None
    return right if isinstance(right, Lanes) and isinstance(left, types.Integer) else None


def _define_binary(function: Any, emit: Callable[[Any, Any, Any], Any], *, is_comparison: bool = False) -> None:
    """Make a function or operator of two arguments work lane by lane."""

    def result_type(left: Any, right: Any) -> Lanes | None:
        common = _common_type(left, right)
        return Lanes(common.count, 1) if common and is_comparison else common

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        vector_type = next(each.llvm for each in signature.args if isinstance(each, Lanes))
        left, right = (
            value if isinstance(kind, Lanes) else context.cast(builder, value, kind, int64)
            for kind, value in zip(signature.args, operands, strict=True)
        )
        broadcast = Builder(context, builder, signature).broadcast
        return emit(builder, broadcast(left, vector_type), broadcast(right, vector_type))

    type_callable(function)(lambda context: result_type)
    for operand_types in ((Lanes, Lanes), (Lanes, types.Integer), (types.Integer, Lanes)):
        lower_builtin(function, *operand_types)(generate)


def _define_comparison(function: Any, symbol: str) -> None:
    _define_binary(function, lambda builder, left, right: builder.icmp_signed(symbol, left, right), is_comparison=True)


def _define_unary(function: Any, emit: Callable[[Any, Any], Any], result_type: Any = None) -> None:
    """Make a function or operator of one argument work on lanes. By default its result has the argument's type."""
    type_callable(function)(lambda context: lambda lanes: (result_type or lanes) if isinstance(lanes, Lanes) else None)
    lower_builtin(function, Lanes)(lambda context, builder, signature, operands: emit(builder, *operands))


def _as_integer(builder: Any, vector: Any) -> Any:
    """Return all the bits of a vector as one long integer."""
    return builder.bitcast(vector, ir.IntType(vector.type.count * vector.type.element.width))


def _minimum(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_signed("<", left, right), left, right)


def larger(left: Any, right: Any) -> Any:
    """Return the maximum of the two in each lane."""
    raise NotImplementedError("only a kernel can call this")


def smaller(left: Any, right: Any) -> Any:
    """Return the minimum of the two in each lane."""
    raise NotImplementedError("only a kernel can call this")


_define_binary(larger, lambda builder, left, right: builder.select(builder.icmp_signed(">", left, right), left, right))
_define_binary(smaller, _minimum)
_define_binary(operator.add, ir.IRBuilder.add)
_define_binary(operator.sub, ir.IRBuilder.sub)
_define_binary(operator.mul, ir.IRBuilder.mul)
_define_binary(operator.and_, ir.IRBuilder.and_)
_define_binary(operator.iand, ir.IRBuilder.and_)
_define_binary(operator.or_, ir.IRBuilder.or_)
_define_binary(operator.ior, ir.IRBuilder.or_)
_define_binary(operator.xor, ir.IRBuilder.xor)
_define_binary(operator.lshift, ir.IRBuilder.shl)
_define_binary(operator.rshift, ir.IRBuilder.ashr)
_define_comparison(operator.eq, "==")
_define_comparison(operator.ne, "!=")
_define_comparison(operator.gt, ">")
_define_comparison(operator.ge, ">=")
_define_comparison(operator.lt, "<")
_define_unary(operator.invert, ir.IRBuilder.not_)
_define_unary(bool, lambda builder, lanes: cgutils.is_not_null(builder, _as_integer(builder, lanes)), boolean)
_define_unary(operator.not_, lambda builder, lanes: cgutils.is_null(builder, _as_integer(builder, lanes)), boolean)


@instruction(lambda count, bits, number: Lanes(count.literal_value, bits.literal_value)(count, bits, int64))
def filled(builder: Builder, count: Any, bits: Any, number: Any) -> Any:
    """Return `count` lanes of `bits` bits, each holding the number."""
    return builder.broadcast(number, builder.result_type)


def _row_type(array: Any) -> Lanes:
    return Lanes(prod(array.shape[1:]), array.dtype.bitwidth)


@instruction(lambda array, index: _row_type(array)(array, int64))
def row(builder: Builder, array: Any, index: Any) -> Any:
    """Load `array[index]` as a SIMD vector. The array is a fixed-shape field of a NumPy structured value."""
    return builder.load(builder.row_address(array, index, builder.result_type), align=1)


@instruction(lambda array, count, index: Lanes(count.literal_value, array.dtype.bitwidth)(array, count, int64))
def part(builder: Builder, array: Any, count: Any, index: Any) -> Any:
    """Return `array.reshape(-1, count)[index]` as lanes."""
    return builder.load(builder.row_address(array, index, builder.result_type), align=1)


@instruction(lambda array, index, lanes: types.none(array, int64, _row_type(array)))
def set_row(builder: Builder, array: Any, index: Any, lanes: Any) -> None:
    """Set `array[index] = lanes`."""
    builder.store(lanes, builder.row_address(array, index, lanes.type), align=1)


@instruction(lambda lanes, index: int64(lanes, int64))
def lane(builder: Builder, lanes: Any, index: Any) -> Any:
    """Return `lanes[index]`."""
    return builder.sext(builder.extract_element(lanes, index), I64)


@instruction(lambda lanes: int64(lanes))
def lowest_bit(builder: Builder, lanes: Any) -> Any:
    """Return the index of the lowest bit that is set, counting on from lane to lane. At least one must be set."""
    return builder.trunc(builder.cttz(_as_integer(builder, lanes), cgutils.true_bit), I64)


@instruction(lambda truths: int64(truths))
def mask(builder: Builder, truths: Any) -> Any:
    """Return an integer with a bit set for each lane that is true."""
    return builder.zext(_as_integer(builder, truths), I64)


@instruction(lambda bits: Lanes(bits.count * bits.bits if isinstance(bits, Lanes) else 64, 1)(bits))
def truths_of(builder: Builder, bits: Any) -> Any:
    """Unpack an integer or a vector into a vector of truth values, one for each bit.

    Call this as late as possible: across a branch, LLVM saves truth values to memory one by one.
    """
    count = builder.result_type.count
    if count == 64:
        return builder.bitcast(bits, builder.result_type)
    # Without AVX-512, LLVM would unpack a longer set bit by bit. So each lane tests its bit in a copy of its byte.
    as_bytes = builder.bitcast(bits, Lanes(count // 8, 8).llvm)
    copies = builder.shuffle(as_bytes, (each // 8 for each in range(count)))
    own_bits = copies.type([1 << each % 8 for each in range(count)])
    return builder.icmp_unsigned("!=", builder.and_(copies, own_bits), copies.type(None))


def _where_signature(truths: Any, yes: Any, no: Any) -> Any:
    common = _common_type(yes, no)
    assert common is not None
    return common(truths, *(each if isinstance(each, Lanes) else int64 for each in (yes, no)))


@instruction(_where_signature)
def where(builder: Builder, truths: Any, yes: Any, no: Any) -> Any:
    """Return `yes` in the lanes that are true, and `no` in the others. One of the two may be a plain number."""
    vector_type = builder.result_type
    return builder.select(truths, builder.broadcast(yes, vector_type), builder.broadcast(no, vector_type))


@instruction(lambda lanes: Lanes(lanes.count, 16)(lanes))
def widened(builder: Builder, lanes: Any) -> Any:
    """Return the same numbers in lanes of 16 bits."""
    return builder.sext(lanes, builder.result_type)


@instruction(lambda lanes, bits: Lanes(lanes.count * lanes.bits // bits.literal_value, bits.literal_value)(lanes, bits))
def regrouped(builder: Builder, lanes: Any, bits: Any) -> Any:
    """Return the same bits in lanes of another width. The lowest part of a wide lane comes first."""
    return builder.bitcast(lanes, builder.result_type)


@instruction(lambda lanes, indexes: Lanes(indexes.count, lanes.bits)(lanes, indexes))
def picked(builder: Builder, lanes: Any, indexes: Any) -> Any:
    """Return `lanes[index]` for each lane of `indexes`."""
    result_type = builder.result_type
    if builder.has_avx2 and builder.argument_types == (Lanes(16, 8), Lanes(32, 8)):
        # This is one instruction, where LLVM would make four of the portable form.
        twice = builder.shuffle(lanes, [*range(16), *range(16)])
        return builder.call_intrinsic("llvm.x86.avx2.pshuf.b", result_type, twice, indexes)
    places = (builder.extract_element(indexes, I32(each)) for each in range(result_type.count))
    return builder.vector_of((builder.extract_element(lanes, place) for place in places), result_type)


def _gather_signature(array: Any, base: Any, offsets: Any, index: Any) -> Any:
    return Lanes(offsets.shape[1], array.dtype.bitwidth)(array, int64, offsets, int64)


@instruction(_gather_signature)
def gathered(builder: Builder, array: Any, base: Any, offsets: Any, index: Any) -> Any:
    """Return `array[base + offset]` for each offset in the row `offsets[index]`. The offsets are unsigned."""
    count = builder.result_type.count
    start = builder.gep(array, [base])
    first_offset = builder.gep(offsets, [builder.mul(index, I64(count))])
    places = (builder.zext(builder.load(builder.gep(first_offset, [I64(each)])), I64) for each in range(count))
    return builder.vector_of((builder.load(builder.gep(start, [place])) for place in places), builder.result_type)


@instruction(lambda lanes: Lanes(4 * lanes.count, lanes.bits)(lanes))
def fourfold(builder: Builder, lanes: Any) -> Any:
    """Return the vector repeated four times, which copies each square's value to the four tiles' moves there."""
    return builder.shuffle(lanes, list(range(lanes.type.count)) * 4)


@instruction(lambda lanes: Lanes(lanes.count // 4, lanes.bits)(lanes))
def least_of_four(builder: Builder, lanes: Any) -> Any:
    """Cut the vector into quarters and return their lane-wise minimum: for each square, the least of its four moves."""
    least_of_two = _minimum(builder, *builder.halves(lanes))
    return _minimum(builder, *builder.halves(least_of_two))


@instruction(lambda lanes, kept: lanes(lanes, kept))
def moved_up(builder: Builder, lanes: Any, kept: Any) -> Any:
    """Shift the lanes up by the length of `kept`, leaving the first group as it is, and AND each group with `kept`."""
    group = kept.type.count
    places = range(lanes.type.count)
    below = builder.shuffle(lanes, (max(each - group, each % group) for each in places))
    return builder.and_(below, builder.shuffle(kept, (each % group for each in places)))


def _reduced(builder: Builder, operation: str, vector: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{vector.type.count}i{vector.type.element.width}"
    return builder.sext(builder.call_intrinsic(name, vector.type.element, vector), I64)


@instruction(lambda lanes: int64(lanes))
def largest(builder: Builder, lanes: Any) -> Any:
    """Return the maximum of all the lanes."""
    return _reduced(builder, "smax", lanes)


@instruction(Lanes(4, 64)(Lanes(32, 8)))
def byte_sums(builder: Builder, lanes: Any) -> Any:
    """Return the sum of each group of eight unsigned bytes."""
    if builder.has_avx2:
        return builder.call_intrinsic("llvm.x86.avx2.psad.bw", builder.result_type, lanes, lanes.type(None))
    words = builder.zext(lanes, Lanes(32, 16).llvm)
    groups = (builder.shuffle(words, range(start, start + 8)) for start in range(0, 32, 8))
    return builder.vector_of((_reduced(builder, "add", group) for group in groups), builder.result_type)
