"""The cache of compiled kernels."""

import importlib.util
import subprocess
import sys

import pytest

from siftlab import digests, jit

SOURCE = """
from siftlab.factor import FACTOR
from siftlab.jit import kernel

@kernel()
def scaled(value):
    return FACTOR * value
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import the kernel afresh, as another process would, with the module that it imports."""
    monkeypatch.setattr(jit, "_FOLDER", str(tmp_path / "kernels"))

    def forget():
        for remembered in (digests._source, digests._imports, digests._digest):
            remembered.cache_clear()

    def load(installation, factor=2, source=SOURCE):
        package = tmp_path / installation / "siftlab"
        package.mkdir(parents=True)
        monkeypatch.setattr(digests, "PACKAGE", package)
        forget()
        for name, text in ("factor", f"FACTOR = {factor}"), ("example", source):
            (package / f"{name}.py").write_text(text)
            spec = importlib.util.spec_from_file_location(f"siftlab.{name}", package / f"{name}.py")
            module = importlib.util.module_from_spec(spec)
            monkeypatch.setitem(sys.modules, spec.name, module)
            spec.loader.exec_module(module)
        return module.scaled

    yield load
    forget()


def test_installations_of_the_same_code_share_its_kernels(load):
    assert load("first")(3) == 6
    second = load("second")
    assert second(3) == 6
    assert second.stats.cache_hits.total() == 1


def test_an_edit_here_or_in_an_imported_module_is_compiled_again(load):
    assert load("first")(3) == 6
    assert load("second", factor=5)(3) == 15
    assert load("third", source=SOURCE.replace("* value", "* value + 1"))(3) == 7


def test_no_file_is_shared_by_two_argument_types(load, tmp_path):
    scaled = load("first")
    assert (scaled(3), scaled(0.25)) == (6, 0.5)
    assert len(list(tmp_path.glob("kernels/*.nbi"))) == 2
    assert len(list(tmp_path.glob("kernels/*.1.nbc"))) == 2


def test_a_new_process_runs_stored_kernels_without_setting_up_the_compiler():
    program = """
import sys, numpy, siftlab
image = numpy.random.default_rng(0).random((64, 64))
descriptors = siftlab.dense_sift(image)[0]
codes = siftlab.sparse_encode(descriptors, descriptors[::3])
print(codes.sum(), "numba.np.arraymath" in sys.modules)
"""
    first, second = (subprocess.check_output([sys.executable, "-c", program]).split() for _ in "12")
    assert second == [first[0], b"False"]
