"""Imports point one way."""

import re

import pytest

from siftlab.bundle import PACKAGE

#: A package may import those before it.
LAYERS = [
    "features",
    "coding",
    "dictionaries",
    "graphs",
    "classifiers",
    "data",
    "methods",
    "evaluation",
    "model",
    "planning",
    "reporting",
    "jobs",
    "cli",
]


def test_every_package_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", ["", *LAYERS])
def test_a_package_imports_only_those_below_it(layer):
    files = (PACKAGE / layer).rglob("*.py") if layer else PACKAGE.glob("[!_]*.py")
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    imported = set(re.findall(r"^\s*(?:from|import) siftlab\.(\w+)", source, re.MULTILINE))
    above = LAYERS[LAYERS.index(layer) + 1 :] if layer else LAYERS
    assert not imported & set(above)
