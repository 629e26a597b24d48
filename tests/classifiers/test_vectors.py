"""Vectors and their Gram matrices against plain float64 arithmetic."""

import numpy as np
import pytest

from siftlab.classifiers import gram, vectors
from siftlab.classifiers.vectors import Part, Vectors
from siftlab.errors import InputError

RANDOM = np.random.default_rng(0)
MATRICES = [
    (RANDOM.random((50, 2500)) * (RANDOM.random((50, 2500)) < 0.4)).astype(np.float16),
    RANDOM.random((50, 77), np.float32),
]
WEIGHTS = [0.3, 2.0]
PARTS = [Part(matrix, weight) for matrix, weight in zip(MATRICES, WEIGHTS, strict=True)]
LEFT, RIGHT = RANDOM.permutation(50)[:37], np.array([4, 49, 4, 0, 17])
each_kernel = pytest.mark.parametrize("kernel", gram.KERNELS)


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(gram, "TILE", 128)
    monkeypatch.setattr(gram, "STRIP", 64)
    monkeypatch.setattr(gram, "MIN_SPARSE_ROWS", 10)
    monkeypatch.setattr(vectors, "CACHED_VALUES", 500)


def plain_gram(matrix, kernel):
    values = matrix.astype(np.float64)
    return values @ values.T if kernel == "linear" else np.minimum(values[:, None], values).sum(2)


def expected(kernel, left, right):
    return sum(part.weight * plain_gram(part.matrix, kernel) for part in PARTS)[np.ix_(left, right)]


def test_every_finite_float16_is_widened_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)].reshape(-1, 64)
    np.testing.assert_array_equal(Vectors.of(halves).array(), halves.astype(np.float32))


def test_parts_stand_side_by_side_scaled_by_the_roots_of_their_weights():
    fused = Vectors(PARTS, LEFT)
    values = np.hstack([part.matrix[LEFT].astype(float) * part.weight**0.5 for part in PARTS])
    np.testing.assert_allclose(fused.array(), values, rtol=1e-6)
    columns, blocks = zip(*fused.column_blocks(1000), strict=True)
    assert columns == (slice(0, 1000), slice(1000, 2000), slice(2000, 2577))
    np.testing.assert_array_equal(np.hstack(blocks), fused.array())


@each_kernel
@pytest.mark.parametrize("stored", [0, 1, 2])
def test_gram_is_the_weighted_sum_of_the_parts_kernels(kernel, stored):
    parts = [
        Part(part.matrix, part.weight, {kernel: plain_gram(part.matrix, kernel).astype(np.float32)})
        for part in PARTS[:stored]
    ] + PARTS[stored:]
    left, right = Vectors(parts, LEFT), Vectors(parts, RIGHT)
    np.testing.assert_allclose(left.gram(kernel=kernel), expected(kernel, LEFT, LEFT), 1e-5)
    np.testing.assert_allclose(left.gram(right, kernel), expected(kernel, LEFT, RIGHT), 1e-5)


def test_a_stored_gram_serves_only_rows_of_the_same_parts():
    marked = Vectors([Part(MATRICES[1], grams={"linear": np.full((50, 50), 7, np.float32)})], LEFT)
    assert (marked.gram(marked.take(slice(3))) == 7).all()
    other = MATRICES[1][::-1]
    np.testing.assert_allclose(marked.gram(Vectors.of(other)), MATRICES[1][LEFT] @ other.T, 1e-5)


@each_kernel
@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_gram_of_many_tiles_is_right_and_symmetric_whatever_the_threads(kernel, density):
    random = np.random.default_rng(0)
    values = random.random((201, 107), np.float32) * (random.random((201, 107)) < density)
    if kernel == "linear":
        values[:, ::5] *= -1
    rows, plain = Vectors.of(values), plain_gram(values, kernel)
    one, three = (rows.gram(kernel=kernel, threads=n) for n in (1, 3))
    np.testing.assert_allclose(one, plain, 1e-5)
    np.testing.assert_allclose(rows.gram(rows.take(slice(70, None)), kernel), plain[:, 70:], 1e-5)
    np.testing.assert_array_equal(one, three)
    np.testing.assert_array_equal(one, one.T)


def test_impossible_requests_are_named():
    signed = Vectors.of(-MATRICES[1])
    with pytest.raises(InputError, match="negative"):
        signed.gram(kernel="intersection")
    with pytest.raises(InputError, match="cubic"):
        signed.gram(kernel="cubic")
    with pytest.raises(InputError, match="77 and 2500"):
        signed.gram(Vectors.of(MATRICES[0]))
