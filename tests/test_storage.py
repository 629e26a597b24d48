import numpy as np
import pytest

from siftlab.files import atomic_path, safe_name
from siftlab.spreadsheets import write_csv
from siftlab.storage import StoredVectors, load_features, save_features, save_vectors


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_shards_read_back_as_one_matrix(tmp_path, dtype):
    matrix = np.random.default_rng(0).random((7, 5)).astype(dtype)
    paths = [str(tmp_path / f"{shard}.npy") for shard in range(3)]
    for shard in range(2):
        save_vectors(paths[shard], [(row, 0) for row in range(shard, 7, 2)], matrix[shard::2])
    save_vectors(paths[2], [], [])
    rows = np.array([6, 0, 3])
    assert np.array_equal(StoredVectors(paths)[rows, 1:4], matrix[rows, 1:4])
    chosen = StoredVectors(paths, [(5, 0), (2, 0)])
    assert np.array_equal(chosen[np.arange(2), :], matrix[[5, 2]])


def test_features_keep_their_shapes_and_types(tmp_path):
    features = {
        4: {"points": np.ones((3, 2), np.float32), "count": np.array(3)},
        9: {"points": np.ones((0, 2), np.float32), "count": np.array(0)},
    }
    save_features(str(tmp_path / "features.npz"), features)
    found = load_features([str(tmp_path / "features.npz")])
    for row, arrays in features.items():
        for name, array in arrays.items():
            np.testing.assert_array_equal(found[row][name], array, strict=True)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "file") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_safe_names_stay_apart_and_in_their_folder():
    texts = [("a/b",), ("a_b",), ("A_b",), ("a-b",), ("a", "b"), ("../a",), ("",), ("é",), ("è",)]
    names = [safe_name(*words) for words in texts]
    assert len(set(names)) == len(texts)
    assert not any(set(name) & set("/.") for name in names)


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", ["label", "=x"], [["=1+1", -0.5], ["007", 1]])
    assert (tmp_path / "t.csv").read_text() == "label,'=x\n'=1+1,-0.5\n007,1\n"
