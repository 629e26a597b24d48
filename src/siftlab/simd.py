"""Eight float32 lanes as one value inside a kernel, with + - * and the functions below.

numba vectorises a long loop by itself, but cannot keep a short sum in registers. These are LLVM's
portable vectors, which become whatever instructions the processor has. Nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDICES = ir.VectorType(ir.IntType(32), LANES)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("float32x8")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _is_floats(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, _INDICES(order))


def _llvm(builder: Any, name: str, *vectors: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, vectors)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """`array.flat[offset : offset + 8]` of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4, typ=_VECTOR)

    return (_lanes(array, types.intp), emit) if _is_floats(array) else None


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """`array.flat[offset : offset + 8] = vector`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return (types.void(array, types.intp, _lanes), emit) if _is_floats(array) else None


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits instructions into one that kernels can call."""

    def decorate(instructions: Callable[..., Any]) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return instructions(builder, *arguments)

        typed = result(*parameters), emit
        by_arity = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
        return intrinsic(by_arity[len(parameters) - 1])

    return decorate


@_operation(_lanes, types.float32)
def spread(builder: Any, value: Any) -> Any:
    """The value in every lane."""
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * LANES)


@_operation(_lanes, _lanes, _lanes, _lanes)
def multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    """left * right + addend, in one instruction where there is one."""
    return _llvm(builder, "fmuladd", left, right, addend)


@_operation(_lanes, _lanes, _lanes)
def larger(builder: Any, left: Any, right: Any) -> Any:
    """The maximum, lane by lane; `right` where either is NaN."""
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_operation(_lanes, _lanes, _lanes)
def smaller(builder: Any, left: Any, right: Any) -> Any:
    """The minimum, lane by lane; `right` where either is NaN."""
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


@_operation(_lanes, _lanes)
def magnitude(builder: Any, vector: Any) -> Any:
    """The absolute values."""
    return _llvm(builder, "fabs", vector)


def _fold(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    for distance in (4, 2, 1):
        partners = _shuffle(builder, vector, [lane ^ distance for lane in range(LANES)])
        vector = combine(vector, partners)
    return builder.extract_element(vector, ir.IntType(32)(0))


@_operation(types.float32, _lanes)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes."""
    return _fold(builder, vector, builder.fadd)


@_operation(types.float32, _lanes)
def largest(builder: Any, vector: Any) -> Any:
    """The largest lane."""
    return _fold(
        builder, vector, lambda a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
    )


@_operation(types.int64, _lanes, _lanes)
def at_least(builder: Any, left: Any, right: Any) -> Any:
    """An integer whose bit i says whether left >= right in lane i."""
    bits = builder.bitcast(builder.fcmp_ordered(">=", left, right), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_operation(types.int64, types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set; 64 if none is."""
    return builder.cttz(bits, ir.IntType(1)(0))


def _define_operator(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    @type_callable(symbol)
    def _result(_: Any) -> Any:
        return lambda left, right: _lanes if left == right == _lanes else None

    @lower_builtin(symbol, _Lanes, _Lanes)
    def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
