import pytest

from siftlab.bundle import BUNDLE
from siftlab.errors import InputError
from siftlab.planning.config import load_experiment
from siftlab.planning.folder import claim
from siftlab.schema import read_yaml

MINE = {"datasets": {"mine": {"path": "images"}}}


@pytest.mark.parametrize("path", sorted(BUNDLE.glob("config/*.yaml")), ids=lambda path: path.stem)
def test_a_resolved_config_gives_the_same_experiment(path):
    first = load_experiment(read_yaml(path))
    assert load_experiment(first.config) == first


def test_the_default_dictionary_sees_training_images_alone():
    assert load_experiment(MINE).config["datasets"]["mine"]["protocol"]["dictionary"] == "train"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"protocol": {"repeat": 3}}, "protocol.repeat: unknown key 'repeat'; .* 'repeats'"),
        ({"protocol": {"repeats": "many"}}, "protocol.repeats: 'many' is not of type 'integer'"),
        ({"protocol": {"folds": 3}}, "folds: has no meaning with kind holdout"),
        ({"run": ["fscpm"]}, "did you mean 'fscspm'"),
        ({"methods": {"unused": {"extends": "llc", "encoding": {"k": 1}}}}, "unknown key 'k'"),
        ({"datasets": {"mine": {}}}, "needs either `path`"),
        ({"datasets": {"mine": {"source": "caltech101", "test": "t"}}}, "test: has no meaning"),
        ({"local": "archive.zip"}, "local: has no meaning"),
    ],
)
def test_faults_are_named(change, message):
    with pytest.raises(InputError, match=message):
        load_experiment(MINE | change)


def test_a_folder_with_the_users_own_results_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    claim(tmp_path, mark=False)
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(InputError, match=r"holds scores\.csv, which siftlab did not write"):
        claim(tmp_path, mark=True)
