"""Image classification with SIFT: FScSPM, KGEARSRG and their rivals.

The public names load on first use, since every workflow job pays for what is imported here.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "AKSClassifier": "siftlab.classifiers.estimators",
    "C45Classifier": "siftlab.classifiers.estimators",
    "ImageClassifier": "siftlab.model.estimator",
    "InputError": "siftlab.errors",
    "KMedoids": "siftlab.dictionaries.estimators",
    "RidorClassifier": "siftlab.classifiers.estimators",
    "RipperClassifier": "siftlab.classifiers.estimators",
    "NONE_OF_THESE": "siftlab.methods.classifying",
    "agf_score": "siftlab.classifiers.agf",
    "dense_sift": "siftlab.features.dense_sift",
    "image_graph": "siftlab.model.inspection",
    "read_image": "siftlab.data.images",
    "sparse_encode": "siftlab.coding.lasso",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'siftlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
