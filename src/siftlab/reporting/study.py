"""One data set's share of an experiment, and the words that say how it was run."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeAlias

from siftlab.data.manifest import Manifest
from siftlab.data.protocol import Trial
from siftlab.data.splits import Split, draw_split
from siftlab.evaluation.metrics import metrics
from siftlab.evaluation.results import Repeat, Results
from siftlab.files import safe_name
from siftlab.reporting.table import Number
from siftlab.schema import Settings
from siftlab.words import counted

#: A number of training images a class, or "all".
Size: TypeAlias = int | str

METRIC_NAMES = {
    "mean_class_accuracy": "accuracy per class",
    "accuracy": "accuracy per image",
    "top1_accuracy": "top-1 accuracy",
}
_DICTIONARY_NOTES = {
    "train": "Dictionary: learned from each split's training images alone.",
    "shared": "Dictionary: shared, learned without labels from all images, test images included.",
}


@dataclass(frozen=True)
class Study:
    """`results` holds the repeats of this data set alone."""

    name: str
    results: Results

    @classmethod
    def all_of(cls, results: Results) -> list["Study"]:
        return [
            cls(
                name,
                Results(results.config, [r for r in results.repeats if r.trial.dataset == name]),
            )
            for name in results.config["datasets"]
        ]

    @property
    def dataset(self) -> Settings:
        return self.results.config["datasets"][self.name]

    @property
    def protocol(self) -> Settings:
        return self.dataset["protocol"]

    @property
    def agf_form(self) -> str:
        return self.results.config["agf_form"]

    @property
    def manifest(self) -> Manifest:
        return self.results.repeats[0].manifest

    @property
    def is_catalogue(self) -> bool:
        return bool(self.results.repeats[0].outcome.is_catalogue)

    @cached_property
    def runs(self) -> dict[tuple[str, Size], list[Repeat]]:
        """The repeats of each method at each training size."""
        runs: dict[tuple[str, Size], list[Repeat]] = {}
        for repeat in self.results.repeats:
            runs.setdefault((repeat.method.name, repeat.trial.train_per_class), []).append(repeat)
        return runs

    @property
    def methods(self) -> list[str]:
        return self.dataset["run"]

    @property
    def sizes(self) -> list[Size]:
        """From the smallest up."""
        sizes = self.protocol.get("train_per_class", ["all"])
        return sorted(sizes, key=lambda size: float("inf") if size == "all" else size)

    @cached_property
    def scores(self) -> dict[tuple[str, Size], dict[str, list[float]]]:
        """For each of `runs`, each metric's value in every repeat that has it."""
        scores: dict[tuple[str, Size], dict[str, list[float]]] = {key: {} for key in self.runs}
        for key, repeats in self.runs.items():
            for repeat in repeats:
                for metric, value in metrics(repeat.outcome).items():
                    scores[key].setdefault(metric, []).append(value)
        return scores

    def has(self, metric: str) -> bool:
        return all(metric in found for found in self.scores.values())

    def percent(self, method: str, size: Size, metric: str) -> Number:
        return Number.mean([100 * value for value in self.scores[method, size][metric]], 1)

    @property
    def headline_metric(self) -> str:
        return "top1_accuracy" if self.has("top1_accuracy") else "mean_class_accuracy"

    @property
    def ranked(self) -> list[list[Repeat]]:
        """Each method's repeats at the largest training size, the most accurate method first."""
        keys = [(method, self.sizes[-1]) for method in self.methods]
        keys.sort(key=lambda key: -fmean(self.scores[key][self.headline_metric]))
        return [self.runs[key] for key in keys]

    @cached_property
    def splits(self) -> dict[Size, Split]:
        """The first split at each training size."""
        return {size: draw_split(self.manifest, self._first_trial(size)) for size in self.sizes}

    def _first_trial(self, size: Size) -> Trial:
        return self.runs[self.methods[0], size][0].trial

    def file_name(self, *words: object) -> str:
        return safe_name(self.name, *words)

    @property
    def is_demo(self) -> bool:
        return str(self.dataset["source"]).startswith("demo_")

    @property
    def is_simulated(self) -> bool:
        return bool(self.dataset["simulate"]) or self.dataset["source"] == "demo_catalogue"

    @property
    def title(self) -> str:
        """The name, with what a reader must know before trusting a figure."""
        source = self.dataset["source"] or self.name
        marks = ["a demo"] if self.is_demo else [source] * (source != self.name)
        marks += ["simulated photos"] * self.is_simulated
        return f"{self.name} ({', '.join(marks)})" if marks else self.name

    @property
    def facts(self) -> dict[str, str]:
        return {"Data": self.title, "Repeats": str(self.protocol["repeats"])}

    @property
    def caveats(self) -> list[str]:
        demo = "This is a demo: it shows that the workflow runs, not how good a method is."
        simulated = "The test photos are simulated, not real."
        return [demo] * self.is_demo + [simulated] * self.is_simulated

    @property
    def notes(self) -> list[str]:
        """What every table of scores says under it."""
        repeats = self.protocol["repeats"]
        spread = f"Mean ± s.d. of {repeats} repeats." if repeats > 1 else "One repeat."
        dictionaries = set(map(self.results.dictionary, self.results.repeats)) - {"none"}
        return [
            *self.caveats,
            self.protocol_in_words,
            spread,
            *(_DICTIONARY_NOTES[kind] for kind in dictionaries),
        ]

    @property
    def protocol_in_words(self) -> str:
        protocol, outcome = self.protocol, self.results.repeats[0].outcome
        tested = len(outcome.rows)
        if self.is_catalogue:
            unknown = int((outcome.truth < 0).sum())
            return (
                f"A catalogue of {counted(len(outcome.classes), 'work')}, trained on its "
                f"references and simulated views of them, and tested on {counted(tested, 'photo')}"
                + (f", {unknown:,} of them of other works." if unknown else ".")
            )
        classes = counted(len(outcome.classes), "class", "classes")
        if protocol["kind"] != "holdout":
            models = self.manifest.sides.count("train")
            return (
                f"{protocol['folds']}-fold cross-validation over {tested:,} images in {classes}"
                + (f", with {counted(models, 'model image')}." if models else ".")
            )
        sizes = " or ".join(map(str, self.sizes))
        others = "the given test images" if "test" in self.manifest.sides else "the rest"
        if protocol["test_per_class"]:
            others = f"{protocol['test_per_class']} a class"
        trained = "the given training images" if sizes == "all" else f"{sizes} a class"
        return (
            f"{len(self.manifest):,} images in {classes}, trained on {trained} "
            f"and tested on {others}."
        )
