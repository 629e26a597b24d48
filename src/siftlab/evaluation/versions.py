"""What a result was computed with."""

import platform
from importlib.metadata import distributions

from siftlab import __version__

_LIBRARIES = (
    "numba",
    "numpy",
    "opencv-python-headless",
    "pillow",
    "scikit-image",
    "scikit-learn",
    "scipy",
    "snakemake",
    "torch",
    "transformers",
)


def versions() -> dict[str, str]:
    """siftlab, Python, the machine's kind, and those of the libraries that are installed."""
    installed = {name: found.version for name in _LIBRARIES for found in distributions(name=name)}
    machine = f"{platform.system()} {platform.machine()}"
    return {
        "siftlab": __version__,
        "python": platform.python_version(),
        "machine": machine,
    } | installed
