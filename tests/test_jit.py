"""The cache of compiled kernels."""

import importlib.util
import sys

import pytest

from siftlab import jit

SOURCE = """
from siftlab.jit import kernel

@kernel()
def scaled(value):
    return FACTOR * value
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import the kernel afresh, as another process would, with the constant that it imports."""
    monkeypatch.setattr(jit, "_FOLDER", str(tmp_path / "kernels"))

    def load(installation, factor=2, source=SOURCE):
        path = tmp_path / installation / "example.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(source)
        spec = importlib.util.spec_from_file_location("example", path)
        module = importlib.util.module_from_spec(spec)
        module.FACTOR = factor
        monkeypatch.setitem(sys.modules, "example", module)
        spec.loader.exec_module(module)
        return module.scaled

    return load


def test_installations_of_the_same_code_share_its_kernels(load):
    assert load("first")(3) == 6
    second = load("second")
    assert second(3) == 6
    assert second.stats.cache_hits.total() == 1


def test_other_code_or_constants_are_compiled_again(load):
    assert load("first")(3) == 6
    assert load("second", factor=5)(3) == 15
    assert load("third", source=SOURCE.replace("* value", "* value + 1"))(3) == 7


def test_no_file_is_shared_by_two_argument_types(load, tmp_path):
    scaled = load("first")
    assert (scaled(3), scaled(0.25)) == (6, 0.5)
    assert len(list(tmp_path.glob("kernels/*.nbi"))) == 2
    assert len(list(tmp_path.glob("kernels/*.1.nbc"))) == 2
