"""Vectors for kernels: one lane for each square, or for each move.

`Lanes` values take `+ - * & | ^ << >> ~` and `== != < > >=`, lane by lane, and a plain number stands for itself in each
lane. They are LLVM's portable vectors, so they become AVX2 or NEON where the processor has it, and work where not.
"""

import operator
from collections.abc import Callable, Iterable
from math import prod
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Lanes(types.Type):
    """The numba type of `count` signed integers of `bits` bits; truth values have one bit."""

    def __init__(self, count: int, bits: int) -> None:
        self.count, self.bits = count, bits
        super().__init__(name=f"Lanes({count}, {bits})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.count)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, kind.llvm)


def shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_I32, len(picks)), picks))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, wanted: Lanes) -> Any:
    if isinstance(kind, Lanes):
        return value
    number = builder.trunc(context.cast(builder, value, kind, types.int64), ir.IntType(wanted.bits))
    return shuffle(builder, builder.insert_element(wanted.llvm(ir.Undefined), number, _I32(0)), [0] * wanted.count)


def _common(left: Any, right: Any) -> Lanes | None:
    if isinstance(left, Lanes):
        return left if left == right or isinstance(right, types.Integer) else None
    return right if isinstance(right, Lanes) and isinstance(left, types.Integer) else None


def _binary(function: Any, build: Callable[[Any, Any, Any], Any], *, compares: bool = False) -> None:
    def result(left: Any, right: Any) -> Lanes | None:
        kind = _common(left, right)
        return Lanes(kind.count, 1) if kind and compares else kind

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = _common(*signature.args)
        assert kind is not None
        return build(
            builder, *(_as_lanes(context, builder, *each, kind) for each in zip(args, signature.args, strict=True))
        )

    type_callable(function)(lambda context: result)
    for operands in ((Lanes, Lanes), (Lanes, types.Integer), (types.Integer, Lanes)):
        lower_builtin(function, *operands)(generate)


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, left, right: builder.icmp_signed(symbol, left, right)


def larger(left: Any, right: Any) -> Any:
    """Each lane's maximum."""
    raise NotImplementedError("only for kernels")


def smaller(left: Any, right: Any) -> Any:
    """Each lane's minimum."""
    raise NotImplementedError("only for kernels")


for _function, _build in {
    operator.add: ir.IRBuilder.add,
    operator.sub: ir.IRBuilder.sub,
    operator.mul: ir.IRBuilder.mul,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.iand: ir.IRBuilder.and_,
    operator.ior: ir.IRBuilder.or_,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.ashr,
    larger: lambda builder, left, right: builder.select(builder.icmp_signed(">", left, right), left, right),
    smaller: lambda builder, left, right: builder.select(builder.icmp_signed("<", left, right), left, right),
}.items():
    _binary(_function, _build)
for _test, _symbol in {
    operator.eq: "==",
    operator.ne: "!=",
    operator.gt: ">",
    operator.ge: ">=",
    operator.lt: "<",
}.items():
    _binary(_test, _comparison(_symbol), compares=True)


def _as_number(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.IntType(vector.type.count * vector.type.element.width))


type_callable(operator.invert)(lambda context: lambda lanes: lanes if isinstance(lanes, Lanes) else None)
type_callable(bool)(lambda context: lambda lanes: types.boolean if isinstance(lanes, Lanes) else None)
type_callable(operator.not_)(lambda context: lambda lanes: types.boolean if isinstance(lanes, Lanes) else None)
lower_builtin(operator.invert, Lanes)(lambda context, builder, signature, args: builder.not_(args[0]))


@lower_builtin(bool, Lanes)
def _has_any_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.is_not_null(builder, _as_number(builder, args[0]))


lower_builtin(operator.not_, Lanes)(lambda context, builder, *rest: builder.not_(_has_any_bit(context, builder, *rest)))


@intrinsic
def lowest_bit(_: Any, lanes: Any) -> Any:
    """The lowest bit that is set, counting on from lane to lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.trunc(builder.cttz(_as_number(builder, args[0]), cgutils.true_bit), _I64)

    return types.int64(lanes), generate


@intrinsic(prefer_literal=True)
def filled(_: Any, count: Any, bits: Any, number: Any) -> Any:
    """So many lanes of so many bits, each holding the number."""
    kind = Lanes(count.literal_value, bits.literal_value)
    return kind(count, bits, types.int64), lambda context, builder, signature, args: _as_lanes(
        context, builder, args[2], types.int64, kind
    )


def row_address(context: Any, builder: Any, array: Any, kind: Any, index: Any, lanes: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [builder.mul(index, _I64(lanes.count))]), lanes.llvm.as_pointer())


@intrinsic
def row(_: Any, array: Any, index: Any) -> Any:
    """`array[index]` as lanes, for an array of fixed shape inside a record."""
    lanes = Lanes(prod(array.shape[1:]), array.dtype.bitwidth)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(row_address(context, builder, args[0], array, args[1], lanes), align=1)

    return lanes(array, types.int64), generate


@intrinsic(prefer_literal=True)
def part(_: Any, array: Any, count: Any, index: Any) -> Any:
    """As `row`, with the array cut into rows of `count`."""
    lanes = Lanes(count.literal_value, array.dtype.bitwidth)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(row_address(context, builder, args[0], array, args[2], lanes), align=1)

    return lanes(array, count, types.int64), generate


@intrinsic
def set_row(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`array[index] = lanes`."""
    assert lanes == Lanes(prod(array.shape[1:]), array.dtype.bitwidth)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], row_address(context, builder, args[0], array, args[1], lanes), align=1)
        return context.get_dummy_value()

    return types.none(array, types.int64, lanes), generate


@intrinsic
def mask(_: Any, truths: Any) -> Any:
    """The lanes that are true, as the bits of an integer."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(truths.count)), _I64)

    return types.int64(truths), generate


@intrinsic
def truths_of(_: Any, bits: Any) -> Any:
    """A lane for each bit of a word, or of lanes. Keep sets as bits across branches: LLVM spills truth lanes singly."""
    kind = Lanes(bits.count * bits.bits if isinstance(bits, Lanes) else 64, 1)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if kind.count == 64:
            return builder.bitcast(args[0], kind.llvm)
        # Without AVX-512, LLVM would unpack a longer one bit by bit. So each lane tests its bit in a copy of its byte.
        as_bytes = builder.bitcast(args[0], Lanes(kind.count // 8, 8).llvm)
        copies = shuffle(builder, as_bytes, [each // 8 for each in range(kind.count)])
        own_bits = copies.type([1 << each % 8 for each in range(kind.count)])
        return builder.icmp_unsigned("!=", builder.and_(copies, own_bits), copies.type(None))

    return kind(bits), generate


@intrinsic
def where(_: Any, truths: Any, yes: Any, no: Any) -> Any:
    """`yes` in the lanes that are true and `no` in the others."""
    kind = _common(yes, no)
    assert kind is not None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], *(_as_lanes(context, builder, args[i], signature.args[i], kind) for i in (1, 2)))

    return kind(truths, yes, no), generate


@intrinsic
def widened(_: Any, lanes: Any) -> Any:
    """The same numbers in lanes of 16 bits."""
    kind = Lanes(lanes.count, 16)
    return kind(lanes), lambda context, builder, signature, args: builder.sext(args[0], kind.llvm)


@intrinsic(prefer_literal=True)
def regrouped(_: Any, lanes: Any, bits: Any) -> Any:
    """The same bits, in lanes of another width. The first of the narrow lanes is the lowest part of a wide one."""
    kind = Lanes(lanes.count * lanes.bits // bits.literal_value, bits.literal_value)
    return kind(lanes, bits), lambda context, builder, signature, args: builder.bitcast(args[0], kind.llvm)


@intrinsic
def picked(_: Any, lanes: Any, indexes: Any) -> Any:
    """`lanes[index]` for each lane of `indexes`."""
    kind = Lanes(indexes.count, lanes.bits)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if (lanes, kind) == (Lanes(16, 8), Lanes(32, 8)) and "+avx2" in context.codegen().magic_tuple()[2]:
            # One instruction, where LLVM would make four of the portable form.
            shuffler = ir.FunctionType(kind.llvm, [kind.llvm, kind.llvm])
            function = cgutils.get_or_insert_function(builder.module, shuffler, "llvm.x86.avx2.pshuf.b")
            return builder.call(function, [shuffle(builder, args[0], list(range(16)) * 2), args[1]])
        places = (builder.extract_element(args[1], _I32(each)) for each in range(kind.count))
        return _joined(builder, kind, (builder.extract_element(args[0], place) for place in places))

    return kind(lanes, indexes), generate


@intrinsic
def gathered(_: Any, array: Any, base: Any, offsets: Any, index: Any) -> Any:
    """`array[base + offset]` for each of `offsets[index]`, which are unsigned."""
    kind, of_offsets = Lanes(offsets.shape[1], array.dtype.bitwidth), Lanes(offsets.shape[1], offsets.dtype.bitwidth)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        start = row_address(context, builder, args[2], offsets, args[3], of_offsets)
        start = builder.bitcast(start, ir.IntType(of_offsets.bits).as_pointer())
        places = (builder.load(builder.gep(start, [_I64(each)])) for each in range(kind.count))
        return _joined(builder, kind, (builder.load(builder.gep(first, [builder.zext(each, _I64)])) for each in places))

    return kind(array, types.int64, offsets, types.int64), generate


def _joined(builder: Any, kind: Lanes, numbers: Iterable[Any]) -> Any:
    vector = kind.llvm(ir.Undefined)
    for place, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, _I32(place))
    return vector


@intrinsic
def fourfold(_: Any, lanes: Any) -> Any:
    """The lanes four times over: from one for each square to one for each move."""
    picks = list(range(lanes.count)) * 4
    return Lanes(len(picks), lanes.bits)(lanes), lambda context, builder, signature, args: shuffle(
        builder, args[0], picks
    )


@intrinsic
def least_of_four(_: Any, lanes: Any) -> Any:
    """The minimum over the four quarters: from a lane for each move to one for each square."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        for half in (lanes.count // 2, lanes.count // 4):
            low, high = (shuffle(builder, vector, list(range(start, start + half))) for start in (0, half))
            vector = builder.select(builder.icmp_signed("<", low, high), low, high)
        return vector

    return Lanes(lanes.count // 4, lanes.bits)(lanes), generate


@intrinsic
def moved_up(_: Any, lanes: Any, kept: Any) -> Any:
    """In groups as long as `kept`: each group becomes `kept &` the group below it, and the first `kept &` itself."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        below = shuffle(builder, args[0], [max(each - kept.count, each % kept.count) for each in range(lanes.count)])
        return builder.and_(below, shuffle(builder, args[1], [each % kept.count for each in range(lanes.count)]))

    return lanes(lanes, kept), generate


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    """The maximum of all the lanes."""
    return types.int64(lanes), lambda context, builder, signature, args: _reduced(builder, "smax", args[0])


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of all the lanes, which must fit in one."""
    return types.int64(lanes), lambda context, builder, signature, args: _reduced(builder, "add", args[0])


@intrinsic
def byte_sums(_: Any, lanes: Any) -> Any:
    """Return the sum of each eight of 32 unsigned bytes, in four lanes of 64 bits."""
    assert lanes == Lanes(32, 8)
    kind = Lanes(4, 64)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if _has_avx2(context):
            return _call(builder, "llvm.x86.avx2.psad.bw", kind.llvm, args[0], lanes.llvm(None))
        words = builder.zext(args[0], Lanes(32, 16).llvm)
        eights = (shuffle(builder, words, list(range(start, start + 8))) for start in range(0, 32, 8))
        return _joined(builder, kind, (_reduced(builder, "add", eight) for eight in eights))

    return kind(lanes), generate


def _has_avx2(context: Any) -> bool:
    _, _, features = context.codegen().magic_tuple()
    return "+avx2" in features


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Call an LLVM intrinsic that returns the type `result`."""
    kind = ir.FunctionType(result, [each.type for each in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _reduced(builder: Any, operation: str, vector: Any) -> Any:
    kind, name = vector.type, f"llvm.vector.reduce.{operation}.v{vector.type.count}i{vector.type.element.width}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind.element, [kind]), name)
    return builder.sext(builder.call(function, [vector]), _I64)


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    """`lanes[index]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sext(builder.extract_element(*args), _I64)

    return types.int64(lanes, types.int64), generate
