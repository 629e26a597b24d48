import pytest

from siftlab.errors import InputError
from siftlab.methods.algorithms import algorithms
from siftlab.methods.resolve import built_in, resolve, resolve_one


@pytest.mark.parametrize("name", built_in())
def test_a_resolved_method_resolves_to_itself(name):
    method = resolve_one(name, {})
    assert resolve_one("copy", {"copy": method.block}).block == method.block


def test_fscspm_has_the_published_settings():
    method = resolve_one("fscspm", {})
    (part,) = method.representations
    assert part.features.settings.items() >= {"max_side": 300, "patches": [16], "step": 6}.items()
    assert part.vocabulary.settings == {"size": 1024, "samples": 200000, "metric": "manhattan"}
    assert part.encoding.settings.items() >= {"alpha": 0.15, "grids": [1, 2, 4]}.items()
    assert method.classifier.settings["C"] == 5


def test_every_algorithm_loads():
    for stage, kinds in algorithms().items():
        for algorithm in kinds.values():
            loaded = algorithm.load()
            assert callable(loaded.decide if stage == "classifier" else loaded)


def test_changing_a_built_in_method_leaves_its_relatives():
    declared = {"fscspm": {"vocabulary": {"size": 8}}, "mine": {"extends": "fscspm"}}
    sizes = {
        name: resolve_one(name, declared).representations[0].vocabulary.settings["size"]
        for name in ("fscspm", "mine", "scspm")
    }
    assert sizes == {"fscspm": 8, "mine": 8, "scspm": 1024}


def test_lists_sweep_settings():
    block = {"vocabulary": {"size": [8, 16]}, "encoding": {"alpha": [0.1, "2e-1"], "grids": [1, 3]}}
    methods = resolve("fscspm", {"fscspm": block})
    assert methods[0].name == "fscspm[size=8,alpha=0.1]"
    parts = [method.representations[0] for method in methods]
    swept = [(part.vocabulary.settings["size"], part.encoding.settings["alpha"]) for part in parts]
    assert swept == [(8, 0.1), (8, 0.2), (16, 0.1), (16, 0.2)]
    assert all(part.encoding.settings["grids"] == [1, 3] for part in parts)


def test_a_fusion_gathers_weighted_representations():
    parts = [{"extends": "fscspm"}, {"extends": "spm", "weight": 3}]
    method = resolve_one("both", {"both": {"extends": "fscspm", "representations": parts}})
    found = [(part.encoding.kind, part.weight) for part in method.representations]
    assert found == [("lasso", 1), ("histogram", 3)]


def test_a_given_value_is_not_tuned_away():
    block = {"extends": "kgearsrg", "classifier": {"kind": "aks", "k1": 0.3}}
    assert list(resolve_one("mine", {"mine": block}).classifier.settings["tune"]) == ["k2"]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"extends": "fcspm"}, "unknown method 'fcspm'; did you mean 'fscspm'"),
        ({"extends": "mine", "vocabulary": {"size": 2}}, "unknown method 'mine'"),
        ({"extends": "llc", "encoding": {"alpha": 1}}, "mine.encoding.alpha: unknown key"),
        ({"extends": "llc", "clasifier": {}}, "did you mean 'classifier'"),
        ({"extends": "llc", "encoding": {"kind": "graph_kernel"}}, "cannot follow kmeans"),
        ({"extends": "llc", "vocabulary": {"size": [2, 4]}}, "a model needs one value"),
        ({"features": {"kind": "dense_sift"}}, "mine.vocabulary.kind: missing"),
    ],
)
def test_faults_are_named(block, message):
    with pytest.raises(InputError, match=message):
        resolve_one("mine", {"mine": block})


def test_a_circle_of_extends_is_refused():
    with pytest.raises(InputError, match="extends itself"):
        resolve("a", {"a": {"extends": "b"}, "b": {"extends": "a"}})
