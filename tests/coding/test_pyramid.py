import numpy as np
import pytest
from scipy.sparse import csr_matrix

from siftlab import InputError
from siftlab.coding.pyramid import Codes, PyramidEncoder, cell_count, pyramid_cells

ATOMS = 6
GRIDS = [1, 2, [3, 1]]
SHAPES = [(1, 1), (2, 2), (3, 1)]


def as_they_are(descriptors):
    rows = csr_matrix(descriptors)
    return Codes(rows.data, rows.indices, rows.indptr.astype(np.int64))


def encoder(pooling="max", grids=GRIDS, scales_apart=False):
    return PyramidEncoder(
        as_they_are, ATOMS, pooling=pooling, grids=grids, scales_apart=scales_apart
    )


def features(count):
    random = np.random.default_rng(count)
    return {
        "descriptors": random.choice(np.float32([0, 0, 0, -1, 1, 2, 3]), (count, ATOMS)),
        "positions": random.random((count, 2), np.float32),
        "scales": random.integers(2, size=count, dtype=np.int32),
        "patches": np.int32([16, 24]),
    }


def members_of_cells(given, scales_apart):
    x, y = given["positions"].T
    for chosen in [given["scales"] == scale for scale in (0, 1)] if scales_apart else [True]:
        for rows, columns in SHAPES:
            for row, column in np.ndindex(rows, columns):
                inside = (np.floor(y * rows) == row) & (np.floor(x * columns) == column)
                yield np.flatnonzero(chosen & inside)


def contributions(given, pooling, scales_apart):
    """Descriptors x vector: what each descriptor puts into the unit vector."""
    codes, blocks = given["descriptors"], []
    for members in members_of_cells(given, scales_apart):
        block = np.zeros(codes.shape)
        if pooling == "mean":
            block[members] = codes[members] / len(members)
        elif len(members):
            winners = members[codes[members].argmax(axis=0)]
            block[winners, range(ATOMS)] = codes[members].max(axis=0, initial=0)
        blocks.append(block)
    table = np.hstack(blocks)
    return table / np.linalg.norm(table.sum(axis=0))


def test_cells_run_row_by_row_and_the_far_edges_are_inside():
    positions = np.float32([[0, 0], [0.75, 0.25], [0.25, 0.5], [1, 1]])
    assert pyramid_cells(positions, GRIDS).tolist() == [[0, 1, 5], [0, 2, 5], [0, 3, 6], [0, 4, 7]]
    assert (cell_count(GRIDS), cell_count([1, 2, 4])) == (8, 21)


@pytest.mark.parametrize("count", [3, 60])
@pytest.mark.parametrize("scales_apart", [False, True])
@pytest.mark.parametrize("pooling", ["max", "mean"])
def test_vector_and_votes_match_pooling_cell_by_cell(pooling, scales_apart, count):
    given, encode = features(count), encoder(pooling, scales_apart=scales_apart)
    table = contributions(given, pooling, scales_apart)
    direction = np.random.default_rng(0).normal(size=table.shape[1]).astype(np.float32)
    assert encode(given).dtype == np.float32
    np.testing.assert_allclose(encode(given), table.sum(axis=0), atol=1e-6)
    np.testing.assert_allclose(encode.votes(given, direction), table @ direction, atol=1e-6)


@pytest.mark.parametrize("count", [0, 4])
@pytest.mark.parametrize("pooling", ["max", "mean"])
def test_an_image_without_codes_gives_zeros(pooling, count):
    given = features(count)
    given["descriptors"][:] = 0
    assert encoder(pooling)(given).tolist() == [0] * 8 * ATOMS
    assert encoder(pooling).votes(given, np.ones(8 * ATOMS)).tolist() == [0] * count


def test_an_unknown_pooling_is_refused():
    with pytest.raises(InputError, match="pooling: 'sum'"):
        encoder("sum")
