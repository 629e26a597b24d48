import os

import pytest

from siftlab.parallel import SINGLE_THREADED

os.environ.update(SINGLE_THREADED)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Holds the demo's data sets, `classes` and `catalogue`. Tests leave it as it is."""
    from siftlab.data.demo import write_catalogue, write_classes

    folder = tmp_path_factory.mktemp("demo")
    write_classes(folder / "classes")
    write_catalogue(folder / "catalogue")
    return folder
