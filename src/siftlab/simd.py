"""Lanes of float32 or int16 as one value in a kernel, with + - * >> and the functions below.

numba vectorises a long loop by itself, but cannot keep a short row in registers. These are LLVM's
portable vectors, which become whatever instructions the processor has. As in numpy, a number may
stand for a vector, and integers wrap around. A width is a constant power of two, up to 64. Arrays
are contiguous, offsets count along `array.flat`, and nothing checks bounds.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from siftlab.arrays import Array

LANES = 8  # the width where none is given
_INT8, _INT16, _INT32 = ir.IntType(8), ir.IntType(16), ir.IntType(32)
_ELEMENTS = {types.float32: ir.FloatType(), types.int16: _INT16}
_CACHE_LINE = 64

#: numba's own annotations count the typing context among a caller's arguments.
intrinsic: Any = extending.intrinsic

#: Decorates a step of a kernel. It allocates nothing and is merged into its caller, so it needs no
#: entry from Python and no cache of its own, which would take longer to compile than the step.
inlined: Any = numba.njit(  # type: ignore[call-overload]
    error_model="numpy",
    forceinline=True,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
    _nrt=False,
)


class _Lanes(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        super().__init__(f"{dtype}x{width}")
        self.dtype, self.width = dtype, width
        self.vector = ir.VectorType(_ELEMENTS[dtype], width)


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """An array that starts on a cache line, so that no load straddles two."""
    size = np.dtype(dtype).itemsize * math.prod(shape)
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, offset: Any, width: Any = LANES) -> Any:
    """`array.flat[offset : offset + width]`."""
    lanes = _Lanes(array.dtype, getattr(width, "literal_value", width))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, lanes, *arguments[:2])
        return builder.load(address, align=2, typ=lanes.vector)

    return lanes(array, types.intp, types.literal(lanes.width)), emit


@intrinsic(prefer_literal=True)
def gather(_: Any, array: Any, offset: Any, indices: Any, width: Any) -> Any:
    """`array.flat[offset + indices[:width]]`, for uint32 indices."""
    lanes = _Lanes(array.dtype, width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = builder.gep(_data(context, builder, array, arguments[0]), [arguments[1]])
        places, vector = _data(context, builder, indices, arguments[2]), lanes.vector(None)
        for lane in map(_INT32, range(lanes.width)):
            index = builder.zext(builder.load(builder.gep(places, [lane])), ir.IntType(64))
            vector = builder.insert_element(vector, builder.load(builder.gep(start, [index])), lane)
        return vector

    return lanes(array, types.intp, indices, width), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """`array.flat[offset : offset + width] = lanes`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, lanes, *arguments[:2])
        builder.store(arguments[2], address, align=2)

    return types.void(array, types.intp, lanes), emit


@intrinsic(prefer_literal=True)
def zeros(_: Any, width: Any, dtype: Any) -> Any:
    """Lanes of 0."""
    lanes = _Lanes(dtype.instance_type, width.literal_value)
    return lanes(width, dtype), lambda *_: lanes.vector(None)


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """The value in each of LANES lanes of float32."""
    lanes = _Lanes(types.float32, LANES)
    return lanes(types.float32), lambda _, builder, __, given: _repeat(builder, given[0], lanes)


@intrinsic
def as_floats(_: Any, integers: Any) -> Any:
    """Lanes of int16 as float32."""
    lanes = _Lanes(types.float32, integers.width)
    return lanes(integers), lambda _, builder, __, given: builder.sitofp(given[0], lanes.vector)


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    """left * right + addend, in one instruction where there is one."""

    def fuse(builder: Any, *terms: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{terms[0].type.count}f32", terms[0].type, terms)

    return _lanewise(fuse, left, right, addend)


@intrinsic
def high_product(_: Any, left: Any, right: Any) -> Any:
    """(left * right) >> 16 for int16, without overflow."""

    def multiply(builder: Any, first: Any, second: Any) -> Any:
        wide = ir.VectorType(_INT32, first.type.count)
        product = builder.mul(builder.sext(first, wide), builder.sext(second, wide))
        return builder.trunc(builder.ashr(product, wide([16] * wide.count)), first.type)

    return _lanewise(multiply, left, right)


@intrinsic
def pair_products(_: Any, unsigned: Any, signed: Any) -> Any:
    """Read each int16 lane as two bytes, multiply like bytes, and add the two products.

    The bytes of `unsigned` must be at most 127, so that no sum overflows. AVX2 does this in one
    instruction, which LLVM does not find by itself. The width is a multiple of 16.
    """

    def portable(builder: Any, first: Any, second: Any) -> Any:
        byte = first.type([8] * first.type.count)
        high = builder.mul(builder.ashr(first, byte), builder.ashr(second, byte))
        low = builder.mul(*(builder.ashr(builder.shl(v, byte), byte) for v in (first, second)))
        return builder.add(high, low)

    def avx2(builder: Any, *vectors: Any) -> Any:
        if (width := vectors[0].type.count) > 16:
            low, high = zip(*(_halves(builder, vector) for vector in vectors), strict=True)
            order = ir.VectorType(_INT32, width)(list(range(width)))
            return builder.shuffle_vector(avx2(builder, *low), avx2(builder, *high), order)
        as_bytes = [builder.bitcast(vector, ir.VectorType(_INT8, 32)) for vector in vectors]
        return _call(builder, "llvm.x86.avx2.pmadd.ub.sw", vectors[0].type, as_bytes)

    return _lanewise(avx2 if _has_avx2() else portable, unsigned, signed)


@intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    """The maximum, lane by lane; `right` where either is NaN."""
    return _lanewise(_choose(">"), left, right)


@intrinsic
def smaller(_: Any, left: Any, right: Any) -> Any:
    """The minimum, lane by lane; `right` where either is NaN."""
    return _lanewise(_choose("<"), left, right)


@intrinsic
def magnitude(_: Any, lanes: Any) -> Any:
    """The absolute values."""

    def drop_signs(builder: Any, vector: Any) -> Any:
        if lanes.dtype == types.float32:
            return _call(builder, f"llvm.fabs.v{lanes.width}f32", vector.type, [vector])
        return _choose(">")(builder, vector, builder.sub(vector.type(None), vector))

    return _lanewise(drop_signs, lanes)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""
    return _folded(ir.IRBuilder.fadd, lanes)


@intrinsic
def totals(_: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """Four lanes of float32: the `total` of each argument."""

    def add_neighbours(builder: Any, left: Any, right: Any) -> Any:
        orders = (ir.VectorType(_INT32, 4)(order) for order in ([0, 2, 4, 6], [1, 3, 5, 7]))
        return builder.fadd(*(builder.shuffle_vector(left, right, order) for order in orders))

    def emit(context: Any, builder: Any, signature: Any, vectors: Any) -> Any:
        while vectors[0].type.count > 4:
            vectors = [builder.fadd(*_halves(builder, vector)) for vector in vectors]
        pairs = add_neighbours(builder, *vectors[:2]), add_neighbours(builder, *vectors[2:])
        return add_neighbours(builder, *pairs)

    return _Lanes(types.float32, 4)(first, second, third, fourth), emit


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    """The largest lane."""
    return _folded(_choose(">"), lanes)


@intrinsic
def at_least(_: Any, left: Any, right: Any) -> Any:
    """An integer whose bit i says whether left >= right in lane i."""

    def compare(builder: Any, first: Any, second: Any) -> Any:
        answers = _compare(builder, ">=", first, second)
        return builder.zext(builder.bitcast(answers, ir.IntType(first.type.count)), ir.IntType(64))

    signature, emit = _lanewise(compare, left, right)
    return types.int64(*signature.args), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set; 64 if none is."""
    signature = types.int64(types.int64)
    return signature, lambda _, builder, __, given: builder.cttz(given[0], ir.IntType(1)(0))


@intrinsic
def bit_count(_: Any, bits: Any) -> Any:
    """The number of bits that are set."""
    return types.int64(types.int64), lambda _, builder, __, given: builder.ctpop(given[0])


def _has_avx2() -> bool:
    return "+avx2" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    if kind.layout != "C":
        raise TypeError(f"lanes need a contiguous array, not {kind}")
    return context.make_array(kind)(context, builder, array).data


def _address(context: Any, builder: Any, kind: Any, lanes: Any, array: Any, offset: Any) -> Any:
    if kind.dtype != lanes.dtype:
        raise TypeError(f"{lanes} does not fit {kind}")
    data = _data(context, builder, kind, array)
    return builder.bitcast(builder.gep(data, [offset]), lanes.vector.as_pointer())


def _lanewise(instructions: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and code of an operation on lanes, with numbers spread over all of them."""
    (lanes,) = {kind for kind in kinds if isinstance(kind, _Lanes)}

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def vector(value: Any, kind: Any) -> Any:
            if kind == lanes:
                return value
            return _repeat(builder, context.cast(builder, value, kind, lanes.dtype), lanes)

        return instructions(builder, *map(vector, arguments, signature.args))

    return lanes(*kinds), emit


def _folded(combine: Callable[..., Any], lanes: Any) -> Any:
    """The signature and code of an operation that combines halves until one lane is left."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (vector,) = arguments
        while vector.type.count > 1:
            vector = combine(builder, *_halves(builder, vector))
        return builder.extract_element(vector, _INT32(0))

    return lanes.dtype(lanes), emit


def _pick(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(order))(order))


def _repeat(builder: Any, number: Any, lanes: _Lanes) -> Any:
    first = builder.insert_element(lanes.vector(None), number, _INT32(0))
    return _pick(builder, first, [0] * lanes.width)


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    return [_pick(builder, vector, list(range(first, first + half))) for first in (0, half)]


def _compare(builder: Any, comparison: str, left: Any, right: Any) -> Any:
    compare = builder.icmp_signed if left.type.element == _INT16 else builder.fcmp_ordered
    return compare(comparison, left, right)


def _choose(comparison: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(_compare(builder, comparison, a, b), a, b)


def _call(builder: Any, name: str, result: Any, vectors: Any) -> Any:
    signature = ir.FunctionType(result, [vector.type for vector in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _define_operator(symbol: Callable[[Any, Any], Any], name: str) -> None:
    @type_callable(symbol)
    def _result(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, _Lanes) else None

    @lower_builtin(symbol, _Lanes, types.Any)
    def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        prefix = "f" if signature.return_type.dtype == types.float32 else ""
        _, emit = _lanewise(getattr(ir.IRBuilder, prefix + name), *signature.args)
        return emit(context, builder, signature, arguments)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
_define_operator(operator.rshift, "ashr")
