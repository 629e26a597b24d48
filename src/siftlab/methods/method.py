"""A resolved method: every stage named, every setting given."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from siftlab.methods.algorithms import Algorithm, algorithms
from siftlab.schema import Settings

REPRESENTATION_STAGES = ("features", "vocabulary", "encoding")


class Form(NamedTuple):
    """The size and colours of a picture. Features that want the same form can share one."""

    max_side: int
    colour: bool

    @property
    def most_bytes(self) -> int:
        """Of a picture in this form."""
        return self.max_side**2 * (3 if self.colour else 1)


@dataclass(frozen=True)
class Step:
    """One stage of a method: an algorithm with its settings."""

    stage: str
    kind: str
    settings: Settings

    @classmethod
    def from_block(cls, stage: str, block: Settings) -> "Step":
        """A setting that is newer than a stored block takes its default."""
        settings = algorithms()[stage][block["kind"]].defaults | block
        return cls(stage, settings.pop("kind"), settings)

    @property
    def block(self) -> Settings:
        return {"kind": self.kind, **self.settings}

    @property
    def algorithm(self) -> Algorithm:
        return algorithms()[self.stage][self.kind]

    @property
    def form(self) -> Form:
        """The picture that a features step wants."""
        return Form(self.settings["max_side"], self.algorithm.colour)

    def __call__(self, *inputs: Any, **context: Any) -> Any:
        """Run the algorithm. The pipeline itself has used `max_side` and `samples` by now."""
        own = {k: v for k, v in self.settings.items() if k not in ("max_side", "samples")}
        return self.algorithm.load()(*inputs, **context, **own)


@dataclass(frozen=True)
class Representation:
    """One way from an image to a vector, and its weight in a fusion."""

    features: Step
    vocabulary: Step
    encoding: Step
    weight: float

    @classmethod
    def from_block(cls, block: Settings) -> "Representation":
        features, vocabulary, encoding = (
            Step.from_block(stage, block[stage]) for stage in REPRESENTATION_STAGES
        )
        return cls(features, vocabulary, encoding, block["weight"])

    @property
    def block(self) -> Settings:
        steps = {stage: getattr(self, stage).block for stage in REPRESENTATION_STAGES}
        return steps | {"weight": self.weight}

    @property
    def milliseconds(self) -> float:
        """Roughly the CPU time from one image to its vector; dense work grows with the patches."""
        cost = self.features.algorithm.milliseconds + self.encoding.algorithm.milliseconds
        if not self.is_dense:
            return cost
        settings = self.features.settings
        return cost * len(settings["patches"]) * (settings["max_side"] / settings["step"] / 50) ** 2

    @property
    def is_dense(self) -> bool:
        """Dense descriptors are cheaper to compute again than to store; other features are kept."""
        return self.features.algorithm.gives == "descriptors"

    @property
    def has_prototypes(self) -> bool:
        """Whether each value of the vector is a similarity to one labelled image."""
        return self.vocabulary.algorithm.gives == "prototypes"


@dataclass(frozen=True)
class Method:
    """Representations side by side, then a classifier."""

    name: str
    representations: tuple[Representation, ...]
    classifier: Step
    views: Settings  # the simulated photos that a catalogue is trained on: `per_work` and `limit`

    @classmethod
    def from_block(cls, name: str, block: Settings) -> "Method":
        representations = tuple(map(Representation.from_block, block["representations"]))
        classifier = Step.from_block("classifier", block["classifier"])
        return cls(name, representations, classifier, block["views"])

    @property
    def block(self) -> Settings:
        """The method as it is written in a config or a model file."""
        return {
            "representations": [representation.block for representation in self.representations],
            "classifier": self.classifier.block,
            "views": self.views,
        }

    @property
    def has_prototypes(self) -> bool:
        return any(representation.has_prototypes for representation in self.representations)
