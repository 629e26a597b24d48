"""Run a script under the Python that has VLFeat, handing arrays to it and back.

cyvlfeat is built for Python 3.6, so it lives in an environment of its own. A script reads the .npz
file named by its first argument and writes the one named by its second; it times itself.
"""

import os
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import run
from siftlab.arrays import Array, Arrays

_HOW_TO_INSTALL = """VLFEAT_PYTHON is not set. Make an environment that has VLFeat:
    micromamba create --yes --prefix ~/vlfeat --channel conda-forge cyvlfeat
    export VLFEAT_PYTHON=~/vlfeat/bin/python"""


def run_vlfeat(script: Path, **inputs: Array) -> Arrays:
    """The arrays that the script saves."""
    python = os.environ.get("VLFEAT_PYTHON")
    if not python:
        raise SystemExit(_HOW_TO_INSTALL)
    with tempfile.TemporaryDirectory() as folder:
        given, returned = Path(folder, "inputs.npz"), Path(folder, "outputs.npz")
        np.savez(given, **inputs)
        run([python, "-I", script, given, returned])
        with np.load(returned) as outputs:
            return dict(outputs)
