import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support import SMALL_DICTIONARY, copy_classes, labelled

from siftlab import NONE_OF_THESE, ImageClassifier, InputError, read_image
from siftlab.graphs.embedding import Embedding
from siftlab.methods.resolve import resolve_one
from siftlab.model.estimate import estimate
from siftlab.model.examples import Examples, check_examples
from siftlab.model.training import train


def _small(**options):
    return ImageClassifier(vocabulary=SMALL_DICTIONARY, **options)


@pytest.fixture(scope="module")
def images(demo, tmp_path_factory):
    return labelled(copy_classes(demo, tmp_path_factory.mktemp("images")))


@pytest.fixture(scope="module")
def fitted(images):
    return _small(n_jobs=1).fit(*images)


def test_arrays_and_threads_give_the_same_model(images):
    paths, labels = images
    arrays = [read_image(path, colour=True) for path in paths]
    reads_all = {"vocabulary": {"size": 32, "samples": 2400}}  # else file digests choose images
    other = ImageClassifier(**reads_all, n_jobs=3).fit(arrays, labels)
    fitted = ImageClassifier(**reads_all, n_jobs=1).fit(paths, labels)
    assert np.array_equal(other.decision_function(arrays), fitted.decision_function(paths))


def test_labels_keep_their_type(images, tmp_path):
    paths, labels = images
    numbers = np.unique(labels, return_inverse=True)[1] * 10
    _small().fit(paths, numbers).save(tmp_path / "model")
    assert ImageClassifier.load(tmp_path / "model").predict(paths).tolist() == numbers.tolist()


def test_it_works_in_a_search_and_a_pipeline(images):
    search = GridSearchCV(_small(), {"encoding__alpha": [0.15, 0.3]}, cv=2).fit(*images)
    encoding = search.best_estimator_.model_.method.representations[0].encoding
    assert encoding.settings["alpha"] == search.best_params_["encoding__alpha"]
    assert search.best_score_ > 0.5
    assert make_pipeline(_small(), RidgeClassifier()).fit(*images).score(*images) == 1


def test_a_clone_is_not_fitted(fitted, images):
    with pytest.raises(NotFittedError):
        clone(fitted).predict(images[0])


def test_every_bad_image_is_named(fitted, images, tmp_path):
    (tmp_path / "empty.png").touch()
    flat, tiny = np.full((50, 50), 9, np.uint8), np.eye(8)
    with pytest.raises(InputError) as raised:
        fitted.predict([images[0][0], flat, tmp_path / "empty.png", images[0][1], tiny])
    causes = ["image 1: holds nothing", "empty.png: the file is empty", "image 4: holds nothing"]
    assert all(map(str.__contains__, raised.value.problems, causes))
    assert len(raised.value.problems) == 3


def test_a_faint_image_gets_no_label(fitted):
    faint = np.linspace(100, 104, 200 * 200).reshape(200, 200).astype(np.uint8)
    with pytest.raises(InputError, match="holds nothing to describe"):
        fitted.predict([faint])


def test_a_long_strip_is_still_described(fitted, images):
    strip = np.tile(read_image(images[0][0])[:20], 30)
    assert np.linalg.norm(fitted.transform([strip])) == pytest.approx(1, abs=1e-3)


def test_a_rare_class_is_not_drowned(demo):
    common, rare = (sorted(demo.glob(f"classes/{name}/*")) for name in ("gravel", "grass"))
    model = _small().fit(common + rare[:2], ["gravel"] * len(common) + ["grass"] * 2)
    assert model.score(rare[2:], ["grass"] * len(rare[2:])) > 0.7


def test_a_catalogue_names_its_works_and_refuses_others(demo):
    works = sorted(demo.glob("catalogue/train/*"))[:4]
    model = ImageClassifier({"extends": "kgearsrg_geometric", "views": {"per_work": 4}})
    model.fit(works, [work.stem for work in works])
    photos = [demo / f"catalogue/test/{name}/simulated_1.jpg" for name in ("cat", "handwriting")]
    assert model.predict(photos).tolist() == ["cat", NONE_OF_THESE]
    assert model.predict([Image.linear_gradient("L")]).tolist() == [NONE_OF_THESE]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "a", "a"], "needs two classes"),
        (["a", "b"], "3 images, but 2 labels"),
        (["a", None, "b"], "all text or all numbers"),
        ([1.0, float("nan"), 1.0], "none missing"),
    ],
)
def test_bad_labels_are_refused(images, labels, message):
    with pytest.raises(InputError, match=message):
        _small().fit(images[0][:3], labels)


@pytest.mark.parametrize("kind", ["intersection_svm", "aks", "gaussian_svm"])
def test_too_many_images_for_a_kernel_classifier_are_refused_before_any_is_read(kind):
    rows = range(20_001)
    examples = Examples(["missing.jpg"] * len(rows), [row % 2 for row in rows], rows, rows)
    method = resolve_one("spm", {"spm": {"classifier": {"kind": kind}}})
    with pytest.raises(InputError, match=f"{kind}: takes at most 20,000 training images"):
        train(method, examples, seed=0, threads=1)


def test_the_nearest_prototype_compares_no_image_until_it_is_asked_to(demo, monkeypatch):
    paths = sorted(demo.glob("catalogue/test/*/simulated_2.jpg"))[:3]
    paths += [path.with_stem("simulated_1") for path in paths]
    examples = check_examples(paths, [path.parent.name for path in paths], None, 1)
    eager = resolve_one("kgearsrg", {"kgearsrg": {"classifier": {"kind": "linear_svm"}}})
    expected = train(eager, examples, seed=0, threads=1)[1].data.vectors.array()
    with monkeypatch.context() as patched:
        patched.delattr(Embedding, "__call__")
        model, lesson = train(resolve_one("kgearsrg", {}), examples, seed=0, threads=1)
    np.testing.assert_array_equal(lesson.data.vectors.take([4, 1]).array(), expected[[4, 1]])
    assert "100.0% per image" in estimate(model, lesson, threads=1)
