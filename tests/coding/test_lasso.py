import numpy as np
import pytest
from skimage import data
from sklearn.linear_model import LassoLars

from siftlab import InputError, dense_sift, sparse_encode
from siftlab.coding import lasso
from siftlab.coding.estimates import RoundedAtoms
from siftlab.coding.slots import UNSOLVED
from siftlab.coding.working_set import WorkingSet
from siftlab.parallel import parallel_map


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture(scope="module")
def sift():
    """Descriptors of one photo, and coherent atoms drawn from others."""
    pool = np.vstack([dense_sift(photo)[0] for photo in (data.coins(), data.brick(), data.text())])
    atoms = np.random.default_rng(0).choice(pool[pool.any(axis=1)], 1024, replace=False)
    return dense_sift(data.camera()[::2, ::2])[0], unit(atoms)


def assert_optimal(X, atoms, alpha, codes):
    """The optimality conditions, and the duality gap, which bounds the distance to the optimum."""
    X, atoms, codes = X.astype(float), atoms.astype(float), codes.toarray().astype(float)
    residuals = X - codes @ atoms
    correlations = residuals @ atoms.T
    assert np.abs(correlations).max() <= alpha * (1 + 1e-4)
    assert np.abs(correlations - alpha * np.sign(codes))[codes != 0].max(initial=0) <= alpha * 1e-4
    dual = residuals * (alpha / np.maximum(np.abs(correlations).max(axis=1), alpha))[:, None]
    primal = (residuals**2).sum(axis=1) / 2 + alpha * np.abs(codes).sum(axis=1)
    assert (primal - (dual * X - dual**2 / 2).sum(axis=1)).max() <= 1e-5


def test_orthonormal_atoms_shrink_each_coordinate_by_alpha():
    codes = sparse_encode([[0.8, -0.5, 0.1], [0, 0, 0]], np.eye(3), alpha=0.2)
    assert codes.format == "csr"
    assert codes.nnz == 2
    np.testing.assert_allclose(codes.toarray(), [[0.6, -0.3, 0], [0, 0, 0]], atol=1e-6)


def test_codes_are_those_of_least_angle_regression():
    random = np.random.default_rng(1)
    X, atoms = unit(random.normal(size=(20, 24))), unit(random.normal(size=(60, 24)))
    oracle = LassoLars(alpha=0.15 / 24, fit_intercept=False).fit(atoms.T, X.T)
    np.testing.assert_allclose(sparse_encode(X, atoms).toarray(), oracle.coef_, atol=1e-4)


@pytest.mark.parametrize("alpha", [0.05, 0.15, 0.5])
def test_codes_of_sift_are_optimal(sift, alpha):
    assert_optimal(*sift, alpha, sparse_encode(*sift, alpha))


def test_the_fast_solver_vouches_for_nearly_all_sift(sift):
    descriptors, atoms = sift
    assert np.mean(WorkingSet(atoms, 0.15)(descriptors)[2] == UNSOLVED) < 0.005


@pytest.mark.parametrize("distance", [0, 1e-8, 1e-6, 1e-4, 1e-3, 1e-2])
def test_duplicate_and_near_duplicate_atoms(sift, distance):
    random = np.random.default_rng(2)
    atoms = np.vstack([sift[1][:100]] * 3 + [-sift[1][:100]] + [sift[1][:1]] * 50)
    atoms = unit(atoms + distance * unit(random.normal(size=atoms.shape)))
    X = np.vstack([sift[0][::8], atoms[::10]])
    assert_optimal(X, atoms, 0.15, sparse_encode(X, atoms))


@pytest.mark.parametrize("seed", range(120))
def test_any_dictionary_dimension_and_alpha(seed):
    random = np.random.default_rng(seed)
    count, width = random.choice([1, 2, 7, 64, 129, 300]), random.choice([1, 2, 3, 17, 33, 128])
    draw = [random.normal, random.exponential, lambda size: random.integers(-1, 2, size)][seed % 3]
    atoms, X = draw(size=(count, width)) / width**0.5, draw(size=(12, width)) / width**0.5
    atoms *= 10 ** (random.uniform(-2, 0, (count, 1)) * random.integers(2))
    X *= 10 ** random.uniform(-1.5, 1, (12, 1))
    size = 10.0 ** random.choice([-9, 0, 0, 9])
    alpha = size * 10 ** random.uniform(-3, 0)
    assert_optimal(X, atoms * size, alpha, sparse_encode(X, atoms * size, alpha))


def test_thousands_of_dimensions():
    random = np.random.default_rng(3)
    atoms = unit(random.normal(size=(40, 5000)))
    X = unit(random.normal(size=(10, 40)) ** 3 @ atoms)
    assert_optimal(X, atoms, 0.15, sparse_encode(X, atoms))


def test_descriptors_on_a_scale_of_255(sift):
    X = np.rint(sift[0][::40] * 512).astype(np.uint8)
    assert_optimal(X, sift[1], 70, sparse_encode(X, sift[1], 70))


def test_tiny_descriptors_do_not_underflow():
    codes = sparse_encode(np.float32([[3e-30, 0]]), np.eye(2), 1e-30)
    np.testing.assert_allclose(codes.toarray(), [[2e-30, 0]], rtol=1e-6)


def test_a_code_depends_on_neither_its_batch_nor_the_threads(sift):
    descriptors, atoms = sift
    mixed = np.vstack([descriptors] * 3)
    mixed[::97] *= 8  # too long for the fast solver
    whole, coder = sparse_encode(mixed, atoms), lasso.Lasso(atoms, 0.15)
    assert whole.dtype == np.float32
    assert whole.has_canonical_format
    firsts = range(0, len(mixed), 301)
    pieces = parallel_map(lambda first: coder(mixed[first : first + 301]), firsts, 3)
    for first, piece in zip(firsts, pieces, strict=True):
        expected = whole[first : first + 301]
        assert (type(whole)(tuple(piece), shape=expected.shape) != expected).nnz == 0


def test_layout_does_not_matter(sift):
    descriptors, atoms = sift[0][::20], sift[1]
    expected = sparse_encode(descriptors.copy(), atoms)
    assert (
        sparse_encode(np.asfortranarray(descriptors), np.asfortranarray(atoms)) != expected
    ).nnz == 0


def test_nothing_to_code():
    assert sparse_encode(np.empty((0, 3)), np.eye(3)).shape == (0, 3)
    assert sparse_encode(np.ones((2, 3)), np.zeros((4, 3))).nnz == 0


@pytest.mark.parametrize(
    ("X", "atoms", "alpha", "message"),
    [
        ([1, 2], np.eye(2), 0.1, "X: expected rows x columns"),
        ([[1, 2], [3]], np.eye(2), 0.1, "X: its rows differ"),
        ([["a", "b"]], np.eye(2), 0.1, "X: expected a dense array of real numbers"),
        ([[1, np.nan]], np.eye(2), 0.1, "X: it holds NaN"),
        ([[1, 2]], [[np.inf, 0]], 0.1, "dictionary: it holds NaN, infinity"),
        ([[1, 2]], np.empty((0, 2)), 0.1, "dictionary: it is empty"),
        ([[1, 2]], np.eye(3), 0.1, "X: it has 2 columns, but the dictionary has 3"),
        *[([[1, 2]], np.eye(2), alpha, "alpha: ") for alpha in (0, -1, np.nan, np.inf, "0.1")],
    ],
)
def test_bad_input_is_named(X, atoms, alpha, message):
    with pytest.raises(InputError, match=message):
        sparse_encode(X, atoms, alpha)


def test_the_encoder_pools_magnitudes():
    encode = lasso.encoder(
        {"atoms": np.eye(2)}, alpha=0.1, pooling="max", grids=[1], scales_apart=False
    )
    descriptors = np.float32([[-0.4, 0.2], [0.2, 0.5]])
    vector = encode({"descriptors": descriptors, "positions": np.zeros((2, 2), np.float32)})
    np.testing.assert_allclose(vector, [0.6, 0.8], atol=1e-5)


@pytest.mark.parametrize("width", [1, 5, 128, 3000, 40_000])
@pytest.mark.parametrize("signed", [False, True])
def test_estimates_lie_within_their_bound(width, signed):
    random = np.random.default_rng(width)
    draw = random.normal if signed else random.exponential
    atoms = unit(draw(size=(min(150, 1 + 10**6 // width), width)))
    atoms[0] = np.arange(width) == 0  # too large for a byte at the others' scale
    X = np.vstack([atoms, -atoms * 3, atoms**3, 0 * atoms[:1]]).astype(np.float32)
    _, products, scales, errors = RoundedAtoms(atoms).estimate(X)
    misses = np.abs(products[:, : len(atoms)] / scales[:, None] - X @ atoms.T).max(axis=1)
    lengths = np.linalg.norm(X.astype(float), axis=1)
    assert (misses <= errors + 1e-6 * lengths).all()
    assert ((lengths + errors) * scales < 2**15).all()
    assert width > 128 or (errors <= 0.06 * lengths + 1e-18).all()
