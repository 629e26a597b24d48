"""What the Snakefile asks: each rule's inputs, settings and resources, by the key in its path."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from siftlab.data.listing import fingerprint
from siftlab.digests import code_digest
from siftlab.errors import BAD_INPUT, InputError
from siftlab.planning.config import load_experiment
from siftlab.planning.folder import claim
from siftlab.planning.graph import Run, manifest_job, runs
from siftlab.planning.job import OUTPUTS, Job, Task, log_of
from siftlab.schema import Settings

Wildcards = Mapping[str, str]


class Plan:
    """All the jobs of one experiment."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.experiment = load_experiment(config)
        self.config = self.experiment.config
        self.manifests = {
            name: manifest_job(dataset, self.config["seed"])
            for name, dataset in self.config["datasets"].items()
        }
        self.runs = [run for name in self.manifests for run in runs(self.experiment, name)]
        self.jobs: dict[str, Job] = {}
        for run in self.runs:
            self.jobs |= run.outcome.ancestry()

    @classmethod
    def or_exit(cls, config: Mapping[str, Any], *, writes: bool) -> "Plan":
        """End with the plain message for bad input, which Snakemake would wrap in a traceback."""
        try:
            plan = cls(config)
            claim(Path(plan.experiment.folder), mark=writes)
        except InputError as error:
            print(error, file=sys.stderr)
            sys.exit(BAD_INPUT)
        return plan

    def result(self, name: str) -> str:
        """A path in the experiment's folder."""
        return str(Path(self.experiment.folder, name))

    def work(self, name: str) -> str:
        return self.result(f"work/{name}")

    def output(self, rule: str) -> str:
        return self.work(OUTPUTS[rule])

    def log(self, rule: str) -> str:
        return self.work(f"logs/{log_of(rule) if rule in OUTPUTS else f'{rule}.json'}")

    def files(self, *rules: str) -> list[str]:
        """Every output of these rules."""
        return [
            path for job in self.jobs.values() if job.rule in rules for path in self._paths(job)
        ]

    def upstream(self, name: str) -> Callable[[Wildcards], list[str]]:
        """An input function. A shard reads its own shard of what is upstream; others read all."""

        def paths(wildcards: Wildcards) -> list[str]:
            shard = wildcards.get("shard")
            return [
                path
                for role, jobs in self.jobs[wildcards["key"]].upstream.items()
                if role.rstrip("0123456789") == name
                for job in jobs
                for at, path in enumerate(self._paths(job))
                if shard is None or job.shards == 1 or at == int(shard)
            ]

        return paths

    def task(self, wildcards: Wildcards) -> Task:
        """The call that a job makes. Snakemake reruns the job when any of it changes."""
        job = self.jobs[wildcards["key"]]
        arguments = dict(job.task)
        if "shard" in wildcards.keys():  # noqa: SIM118  (Snakemake's wildcards iterate by value)
            arguments["shard"] = [int(wildcards["shard"]), job.shards]
        if job.rule == "classify":
            arguments["parts"] = self._parts(job)
        return _task(job.rule, arguments, job.modules, self._state_of_images(job))

    def splits_task(self, wildcards: Wildcards) -> Task:
        datasets = {name: self._paths(job)[0] for name, job in self.manifests.items()}
        encodings = [
            job.task | {"manifest": self._paths(job.upstream["manifest"][0])[0]}
            for job in self.jobs.values()
            if job.rule == "encode"
        ]
        return _task(
            "splits", {"config": self.config, "datasets": datasets, "encodings": encodings}
        )

    def results_task(self, rule: str) -> Callable[[Wildcards], Task]:
        """The call of a rule that reads the outcomes of all runs."""
        return lambda _: _task(
            rule, {"config": self.config, "runs": list(map(self._record, self.runs))}
        )

    def _paths(self, job: Job) -> list[str]:
        return list(map(self.work, job.paths()))

    def _parts(self, outcome: Job) -> list[Settings]:
        """Which of a classifier's input files belong to which representation."""
        parts = []
        for number in range(len(outcome.task["method"]["representations"])):
            encodings = outcome.upstream[f"vectors{number}"]
            files = {
                "vectors": encodings,
                "gram": outcome.upstream.get(f"gram{number}", []),
                "pictures": encodings[0].upstream.get("pictures", []),
                "vocabulary": encodings[0].upstream.get("vocabulary", []),
            }
            parts.append(
                {
                    name: [p for job in jobs for p in self._paths(job)]
                    for name, jobs in files.items()
                }
            )
        return parts

    def _record(self, run: Run) -> Settings:
        jobs = run.outcome.ancestry().values()
        stages = [job for job in jobs if job.rule not in ("download", "manifest", "simulate")]
        return {
            "method": run.method.name,
            "trial": asdict(run.trial),
            "manifest": self._paths(run.outcome.upstream["manifest"][0])[0],
            "outcome": self._paths(run.outcome)[0],
            "parts": self._parts(run.outcome),
            "logs": [
                path for job in stages for path in job.paths(self.work(f"logs/{log_of(job.rule)}"))
            ],
        }

    def _state_of_images(self, job: Job) -> list[str]:
        """Snakemake does not notice a change inside a folder, or that the folder has moved."""
        if job.rule not in ("download", "manifest"):
            return []
        given = [job.task[key] for key in ("path", "test", "local") if job.task.get(key)]
        return list(map(_fingerprint, given)) or [str(Path(self.experiment.folder).resolve())]


_fingerprint = cache(fingerprint)


def _task(
    rule: str, arguments: Settings, modules: Sequence[str] = (), images: Sequence[str] = ()
) -> Task:
    code = code_digest([f"siftlab.jobs.{rule}", *modules])
    return Task(rule=rule, arguments=arguments, state=[code, *images])
