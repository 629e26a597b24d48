"""Helpers for the tests that use siftlab as its users do."""

import csv
import io
import shutil
import subprocess
import sys

from siftlab.data.manifest import Manifest

#: Hard enough to tell apart that a wrong dictionary would change the scores.
CLASSES = ("astronaut", "coffee", "tissue")
SMALL_DICTIONARY = {"size": 32, "samples": 1500}


def copy_classes(demo, folder, per_class=8, names=CLASSES):
    """A small data set of the test's own. `names` replace the classes' names."""
    for label, name in zip(CLASSES, names, strict=False):
        (folder / name).mkdir(parents=True)
        for image in sorted((demo / "classes" / label).iterdir())[:per_class]:
            shutil.copy(image, folder / name)
    return folder


def labelled(folder):
    paths = sorted(folder.glob("*/*.*"))
    return paths, [path.parent.name for path in paths]


def siftlab(*words, cwd=None, status=0):
    """Run the command in a new process. No message may hold a traceback."""
    command = [sys.executable, "-m", "siftlab", *map(str, words)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def manifest_of(labels, groups=None, sides=None):
    """A manifest whose images are never opened."""
    names = [f"{label}/{row}.png" for row, label in enumerate(labels)]
    groups = list(range(len(labels))) if groups is None else groups
    return Manifest(names, names, list(labels), names, groups, sides or [""] * len(labels))
