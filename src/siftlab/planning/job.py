"""A planned job, and where its files go."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from siftlab.schema import Settings

#: The output of each rule that makes intermediate files, under the experiment's `work/`.
OUTPUTS = {
    "download": "download/{key}",
    "manifest": "manifest/{key}.json",
    "simulate": "simulate/{key}/manifest.json",
    "shrink": "shrink/{key}/{shard}",
    "features": "features/{key}/{shard}.npz",
    "sample": "sample/{key}.npz",
    "dictionary": "dictionary/{key}.npz",
    "prototypes": "prototypes/{key}.npz",
    "encode": "encode/{key}/{shard}.npy",
    "kernel": "kernel/{key}.npy",
    "classify": "classify/{key}.npz",
}


def log_of(rule: str) -> str:
    """Logs mirror the outputs."""
    return OUTPUTS[rule].partition(".")[0] + ".json"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


class Task(dict[str, Any]):
    """The call that a job makes. Snakemake compares and prints its `repr`, so that is a digest."""

    def __repr__(self) -> str:
        return repr(
            f"settings {digest(self['arguments'])}, code and images {digest(self['state'])}"
        )


@dataclass(frozen=True)
class Job:
    """One stage with its settings, on what other jobs make. Equal jobs share their files."""

    rule: str
    title: str  # starts the key, for whoever browses the files
    task: Settings  # the keyword arguments of the rule's function in `siftlab.jobs`
    upstream: dict[str, list["Job"]] = field(default_factory=dict)
    modules: tuple[str, ...] = ()  # the algorithms that it loads by name
    shards: int = 1

    @cached_property
    def key(self) -> str:
        """A hash of the settings and of everything upstream."""
        upstream = {name: [job.key for job in jobs] for name, jobs in self.upstream.items()}
        return f"{self.title}-{digest([self.rule, self.task, upstream, self.shards])}"

    def paths(self, pattern: str | None = None) -> list[str]:
        """The output of each shard, or another file of each."""
        pattern = pattern or OUTPUTS[self.rule]
        return [pattern.format(key=self.key, shard=shard) for shard in range(self.shards)]

    def ancestry(self) -> dict[str, "Job"]:
        """This job and all that it needs, by key."""
        found: dict[str, Job] = {}
        for jobs in self.upstream.values():
            for job in jobs:
                found |= job.ancestry()
        return found | {self.key: self}
