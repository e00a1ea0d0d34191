"""Defines operations for kernels as a few LLVM instructions each, which numba writes in place of a call."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models

I32 = ir.IntType(32)
I64 = ir.IntType(64)


class Vector(types.Type):
    """The numba type of a SIMD vector. Each subclass must be registered with `VectorModel`."""

    def __init__(self, count: int, element: Any) -> None:
        self.count = count
        self.llvm = ir.VectorType(element, count)
        super().__init__(name=f"{type(self).__name__}({count}, {element})")


class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


class Builder:
    """A wrapper of llvmlite's `IRBuilder` that adds vector helpers, and the operation's argument and result types."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self._context = context
        self._builder = builder
        self.argument_types = signature.args  # These are numba's types.
        self.result_type = context.get_value_type(signature.return_type)  # This is LLVM's type.

    def __getattr__(self, name: str) -> Any:
        return getattr(self._builder, name)

    @property
    def has_avx2(self) -> bool:
        _, _, features = self._context.codegen().magic_tuple()
        return "+avx2" in features

    def call_intrinsic(self, name: str, result_type: Any, *arguments: Any) -> Any:
        function_type = ir.FunctionType(result_type, [each.type for each in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, function_type, name), arguments)

    def shuffle(self, vector: Any, indexes: Iterable[int]) -> Any:
        """Return the vector that has `vector[index]` for each index."""
        picks = list(indexes)
        return self.shuffle_vector(vector, vector, ir.VectorType(I32, len(picks))(picks))

    def halves(self, vector: Any) -> tuple[Any, Any]:
        count = vector.type.count
        return self.shuffle(vector, range(count // 2)), self.shuffle(vector, range(count // 2, count))

    def vector_of(self, numbers: Iterable[Any], vector_type: Any) -> Any:
        vector = vector_type(ir.Undefined)
        for index, number in enumerate(numbers):
            vector = self.insert_element(vector, number, I32(index))
        return vector

    def broadcast(self, value: Any, vector_type: Any) -> Any:
        """Return a vector with the number in every lane. A value that is a vector already is returned as it is."""
        if value.type == vector_type:
            return value
        number = self.trunc(value, vector_type.element)
        return self.shuffle(self.vector_of([number], vector_type), [0] * vector_type.count)

    def row_address(self, data: Any, index: Any, vector_type: Any) -> Any:
        """Return the address of a row of an array, taking each row to be one such vector."""
        first = self.gep(data, [self.mul(index, I64(vector_type.count))])
        return self.bitcast(first, vector_type.as_pointer())


def instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM code into an operation for kernels.

    `signature` is a numba signature, or a function from the arguments' numba types to one. The decorated function gets
    a `Builder`, and then the arguments as LLVM values. It gets an array as a pointer to its data.
    """

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return emit(Builder(context, builder, signature), *values)

        @wraps(emit)
        def resolve(_: Any, *argument_types: Any) -> tuple[Any, Any]:
            return signature(*argument_types) if callable(signature) else signature, generate

        return intrinsic(prefer_literal=True)(resolve)

    return decorate
