"""The jobs that take a data set, a method and a trial to an outcome."""

from dataclasses import asdict, dataclass, replace

from siftlab.data.protocol import Trial, trials
from siftlab.methods.method import Method, Representation
from siftlab.planning.config import Experiment
from siftlab.planning.job import Job
from siftlab.schema import Settings


@dataclass(frozen=True)
class Run:
    """One method on one split."""

    method: Method
    trial: Trial
    outcome: Job


def manifest_job(dataset: Settings, seed: int) -> Job:
    """Data sets with the same images share this job, and so all that follows from images alone."""
    task = {key: dataset[key] for key in ("label_from", "skip_bad")}
    if source := dataset["source"]:
        origin = {"source": source, "local": dataset["local"], "url": dataset["url"]}
        job = Job("manifest", source, task, {"download": [Job("download", source, origin)]})
    else:
        paths = {key: dataset[key] for key in ("path", "test")}
        job = Job("manifest", "images", task | paths)
    if dataset["simulate"]:
        return Job("simulate", job.title, dataset["simulate"] | {"seed": seed}, {"manifest": [job]})
    return job


def runs(experiment: Experiment, name: str) -> list[Run]:
    """Every method of the data set `name` on each of its splits."""
    config = experiment.config
    dataset = config["datasets"][name]
    all_trials = trials(name, config["seed"], dataset["protocol"])
    builder = _Builder(
        manifest_job(dataset, config["seed"]),
        config["seed"],
        config["shards"],
        shares_dictionary=dataset["protocol"]["dictionary"] == "shared",
        has_many_splits=len(all_trials) > 1,
    )
    return [
        Run(method, trial, builder.outcome(method, trial))
        for method in map(experiment.methods.__getitem__, dataset["run"])
        for trial in all_trials
    ]


@dataclass(frozen=True)
class _Builder:
    manifest: Job
    seed: int
    shards: int
    shares_dictionary: bool
    has_many_splits: bool

    def outcome(self, method: Method, trial: Trial) -> Job:
        upstream: dict[str, list[Job]] = {"manifest": [self.manifest]}
        for number, representation in enumerate(method.representations):
            for name, jobs in self._vectors(representation, method, trial).items():
                upstream[f"{name}{number}"] = jobs
        task = {"method": method.block, "trial": asdict(trial)}
        classifier = method.classifier
        return Job("classify", classifier.kind, task, upstream, (classifier.algorithm.module,))

    def _scope(self, representation: Representation, trial: Trial) -> Settings | None:
        """The split that a representation's vectors belong to; None if they serve every split."""
        if representation.has_prototypes:
            if trial.kind == "models_and_targets":
                trial = replace(trial, repeat=0, fold=0)  # every fold has the same models
            return asdict(trial)
        if representation.is_dense and not self.shares_dictionary:
            return asdict(trial)
        return None

    def _vectors(
        self, representation: Representation, method: Method, trial: Trial
    ) -> dict[str, list[Job]]:
        """The encodings of one representation and, if it pays, their Gram matrix."""
        scope = self._scope(representation, trial)
        upstream = {"manifest": [self.manifest]} | self._fitted(representation, scope)
        unweighted = replace(representation, weight=1.0)
        task = {"representation": unweighted.block, "trial": scope, "seed": self.seed}
        steps = representation.features, representation.encoding
        modules = tuple(step.algorithm.module for step in steps)
        images = Job("encode", representation.encoding.kind, task, upstream, modules, self.shards)
        if trial.may_be_catalogue:
            views = task | {"trial": asdict(trial), "views": method.views}
            return {"vectors": [images, replace(images, title="views", task=views)]}
        kernel = method.classifier.algorithm.kernel
        if kernel and scope is None and self.has_many_splits:
            gram = Job("kernel", kernel, {"kernel": kernel}, {"vectors": [images]})
            return {"vectors": [images], "gram": [gram]}
        return {"vectors": [images]}

    def _fitted(
        self, representation: Representation, scope: Settings | None
    ) -> dict[str, list[Job]]:
        """The vocabulary, and what is stored for encoding: pictures or features."""
        features, vocabulary = representation.features, representation.vocabulary
        images = {"manifest": [self.manifest]}
        describes, learns = (features.algorithm.module,), (vocabulary.algorithm.module,)
        describing: Settings = {"features": features.block}
        learning = {"vocabulary": vocabulary.block, "seed": self.seed}
        if representation.is_dense:
            describing |= {"samples": vocabulary.settings["samples"], "seed": self.seed}
            shrink = Job("shrink", "pictures", features.form._asdict(), images, shards=self.shards)
            read = images | {"pictures": [shrink]}
            sample = Job("sample", features.kind, describing | {"trial": scope}, read, describes)
            dictionary = Job("dictionary", vocabulary.kind, learning, {"sample": [sample]}, learns)
            return {"pictures": [shrink], "vocabulary": [dictionary]}
        stored = {
            "features": [Job("features", features.kind, describing, images, describes, self.shards)]
        }
        if not representation.has_prototypes:
            return stored
        task = learning | {"trial": scope}
        return stored | {
            "vocabulary": [Job("prototypes", features.kind, task, images | stored, learns)]
        }
