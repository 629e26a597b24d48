import numba
import numpy as np
import pytest

from siftlab import simd
from siftlab.simd import (
    aligned_zeros,
    as_floats,
    at_least,
    bit_count,
    gather,
    high_product,
    larger,
    largest,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    pair_products,
    smaller,
    spread,
    store,
    total,
    totals,
    zeros,
)

# The kernels here are not cached: numba's cache would not see an edit to simd.py.


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_lanes_agree_with_numpy(dtype):
    @numba.njit(_nrt=False)
    def apply(values, out):
        left, right = load(values, 1, 64), load(values, 65, 64)
        store(out, 0, (left + right) * 3 - left * right)
        store(out, 64, larger(left, right))
        store(out, 128, smaller(left, 2))
        store(out, 192, magnitude(left) + zeros(64, dtype))
        return largest(left), at_least(left, right)

    values = np.random.default_rng(0).integers(-9, 9, 129).astype(dtype)
    left, right, out = values[1:65], values[65:], np.empty((4, 64), dtype)
    most, bits = apply(values, out)
    sums = (left + right) * 3 - left * right
    np.testing.assert_array_equal(out, [sums, np.maximum(left, right), left.clip(max=2), abs(left)])
    assert most == left.max()
    assert [bits >> lane & 1 for lane in range(64)] == list(left >= right)


def test_sums_products_and_bits():
    @numba.njit(_nrt=False)
    def apply(floats, integers, indices, out):
        store(out[0], 0, multiply_add(load(floats, 0), 2, spread(1)))
        store(out[1], 0, as_floats(gather(integers, 2, indices, 8)))
        store(out[2], 0, as_floats(high_product(load(integers, 0), -30000)))
        store(out[3], 0, as_floats(load(integers, 0) >> 3))
        first = load(floats, 0)
        store(out[4], 0, totals(first, first * first, first + 1, spread(2)))
        return total(load(floats, 0)), lowest_bit(40), lowest_bit(0), bit_count(-1)

    floats, integers = np.arange(8, dtype=np.float32), np.arange(-5, 5, dtype=np.int16) * 6000
    indices, out = np.uint32([7, 0, 0, 3, 1, 6, 2, 5]), np.zeros((5, 8), np.float32)
    assert apply(floats, integers, indices, out) == (28, 3, 64, 64)
    high = integers[:8].astype(int) * -30000 >> 16
    np.testing.assert_array_equal(out[:3], [floats * 2 + 1, integers[2 + indices], high])
    np.testing.assert_array_equal(out[3:], [integers[:8] >> 3, [28, 140, 36, 16, 0, 0, 0, 0]])


@pytest.mark.parametrize("portable", [False, True])
def test_pair_products_on_this_processor_and_on_any(portable, monkeypatch):
    if portable:
        monkeypatch.setattr(simd, "_has_avx2", lambda: False)

    @numba.njit(_nrt=False)
    def apply(unsigned, signed, out):
        # A width for each case, or the second would be given the first one's code.
        for first in range(0, 64, width):
            lanes = pair_products(load(unsigned, first, width), load(signed, first, width))
            store(out, first, lanes)

    width, random = 32 if portable else 16, np.random.default_rng(0)
    unsigned = random.integers(0, 128, 128, np.uint8)
    signed, out = random.integers(-128, 128, 128, np.int8), np.empty(64, np.int16)
    unsigned[:4], signed[:4] = 127, (127, 127, -128, -128)
    apply(unsigned.view(np.int16), signed.view(np.int16), out)
    np.testing.assert_array_equal(out, (unsigned.astype(int) * signed).reshape(64, 2).sum(axis=1))


def test_aligned_zeros():
    for rows in range(1, 9):
        array = aligned_zeros((rows, 3), np.int16)
        assert array.ctypes.data % 64 == 0
        assert array.tolist() == [[0, 0, 0]] * rows
