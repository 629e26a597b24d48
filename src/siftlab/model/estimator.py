"""`ImageClassifier`: any method, for scripts and notebooks."""

import os
from collections.abc import Iterable, Sequence
from inspect import signature
from typing import Any, Self

import numpy as np

from siftlab.arrays import Array
from siftlab.errors import InputError
from siftlab.methods.classifying import NONE_OF_THESE
from siftlab.methods.method import Method
from siftlab.methods.pictures import Source
from siftlab.methods.resolve import resolve_one
from siftlab.model.examples import check_examples
from siftlab.model.file import load_model, save_model
from siftlab.model.model import Model, Prediction
from siftlab.model.training import train
from siftlab.parallel import available_cores
from siftlab.schema import Settings, unknown

_STAGES = ("features", "vocabulary", "encoding", "classifier")


class ImageClassifier:
    """Classify images, given as paths or as arrays of pixels.

    It follows scikit-learn's conventions but does not inherit from it, since importing
    scikit-learn costs more than a prediction.

    Parameters
    ----------
    method
        A built-in method's name, or a block as under `methods` in a config.
    features, vocabulary, encoding, classifier
        Changes to that stage's settings, such as ``vocabulary={"size": 256}``. A parameter
        search reaches them as ``vocabulary__size``.
    random_state
        The seed, as in an experiment.
    n_jobs
        Threads; all cores by default. Results do not depend on it.
    """

    def __init__(
        self,
        method: str | Settings = "fscspm",
        *,
        features: Settings | None = None,
        vocabulary: Settings | None = None,
        encoding: Settings | None = None,
        classifier: Settings | None = None,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.features = features
        self.vocabulary = vocabulary
        self.encoding = encoding
        self.classifier = classifier
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Iterable[Source], y: Iterable[Any], groups: Sequence[Any] | None = None
    ) -> Self:
        """With one image a label this is a catalogue, which can answer "none of these"."""
        method = self._resolved()
        labels = [label.item() if isinstance(label, np.generic) else label for label in y]
        examples = check_examples(_sources(X), labels, groups, self._threads)
        seed = int(self.random_state or 0)
        return self._holding(train(method, examples, seed=seed, threads=self._threads)[0])

    def predict(self, X: Iterable[Source]) -> Array:
        """Each image's label, or "none of these" where a catalogue refuses it."""
        predictions = self._predict(X)
        labels = self.classes_[[found.scores.argmax() for found in predictions]]
        refused = [not found.accepted for found in predictions]
        return np.where(refused, NONE_OF_THESE, labels.astype(object)) if any(refused) else labels

    def decision_function(self, X: Iterable[Source]) -> Array:
        """Scores, images x `classes_`; with two classes, the second's lead over the first."""
        scores = np.array([found.scores for found in self._predict(X)])
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def transform(self, X: Iterable[Source]) -> Array:
        """Each image's vector: pooled codes, or kernel values to the prototypes."""
        model = self._model
        return model.vectors(list(model.encode_all(_sources(X), self._threads))).array()

    def score(self, X: Iterable[Source], y: Iterable[Any]) -> float:
        """Accuracy. Refusing a photo is right where its label is not in the catalogue."""
        known = set(self._model.classes)
        truth = [label if label in known else NONE_OF_THESE for label in y]
        return float(np.mean([a == b for a, b in zip(self.predict(X), truth, strict=True)]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. Only another model is ever overwritten."""
        save_model(self._model, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file from `save` or `siftlab train`."""
        model = load_model(path)
        return cls(model.method.block, random_state=model.seed)._holding(model)

    def get_params(self, deep: bool = True) -> Settings:
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        for key, value in sorted(params.items()):
            name, _, setting = key.partition("__")
            if name not in (_STAGES if setting else self.get_params()):
                raise InputError(unknown("parameter", key, self.get_params()))
            setattr(
                self, name, (getattr(self, name) or {}) | {setting: value} if setting else value
            )
        return self

    def __repr__(self) -> str:
        defaults = type(self)().get_params()
        given = [f"{k}={v!r}" for k, v in self.get_params().items() if v != defaults[k]]
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(one_d_array=True, three_d_array=True, string=True),
        )

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError("this ImageClassifier is not fitted yet; call fit or load first")
        return self.model_

    @property
    def _threads(self) -> int:
        return self.n_jobs if self.n_jobs and self.n_jobs > 0 else available_cores()

    def _holding(self, model: Model) -> Self:
        self.model_: Model = model
        self.classes_ = np.array(model.classes)
        return self

    def _resolved(self) -> Method:
        changes = {stage: getattr(self, stage) for stage in _STAGES if getattr(self, stage)}
        if isinstance(self.method, str):
            return resolve_one(
                self.method, {self.method: {"extends": self.method} | changes} if changes else {}
            )
        return resolve_one(
            "custom", {"given": self.method, "custom": {"extends": "given"} | changes}
        )

    def _predict(self, X: Iterable[Source]) -> list[Prediction]:
        return list(self._model.predict(_sources(X), self._threads))


def _sources(X: Iterable[Source]) -> list[Source]:
    if isinstance(X, str | os.PathLike):
        raise InputError(f"give a list of images, not the single path {os.fspath(X)!r}")
    if getattr(X, "ndim", 1) == 2:
        raise InputError("give a list of paths or of images, not a table or a single image")
    if not (sources := list(X)):
        raise InputError("no images were given")
    return sources
