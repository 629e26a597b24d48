"""The threads, memory and run time that rules ask for. Results depend on none of them."""

from collections import Counter
from math import ceil
from pathlib import Path
from typing import Any

from siftlab.planning.costs import MB, Cost, cost_of, results_cost
from siftlab.planning.job import Job
from siftlab.planning.plan import Plan, Wildcards
from siftlab.planning.sizes import Size, expected_size

LEAST_MB = 700  # Python, the compiler, and the two Snakemake processes around a cluster job
IMAGE_BYTES = 1500  # of an entry in the manifest, which nearly every job loads
LEAST_MINUTES = 10
TIME_MARGIN = 4  # for slower nodes, larger files and a busy disk

#: The CPU seconds of work that make one more thread worth its while.
LOCAL_SECONDS = 8
CLUSTER_SECONDS = 60
MOST_CLUSTER_THREADS = 8


class Needs:
    """Functions for a rule's `threads` and `resources`. Each retry doubles memory and time."""

    def __init__(self, plan: Plan, workflow: Any) -> None:
        self._plan, self._workflow = plan, workflow
        self._sizes: dict[tuple[str, bool], Size] = {}
        self._alike: Counter[tuple[str, str]] = Counter()
        self._first: dict[tuple[str, str], str] = {}
        for job in plan.jobs.values():
            self._alike[job.rule, job.title] += job.shards
            self._first.setdefault((job.rule, job.title), job.key)

    def threads(self, wildcards: Wildcards) -> int:
        """On a cluster, by the work alone; on one machine, so that no core stands idle."""
        job = self._plan.jobs[wildcards["key"]]
        seconds = self._cost(wildcards).seconds
        if self._is_on_cluster:
            return min(1 + int(seconds / CLUSTER_SECONDS), MOST_CLUSTER_THREADS)
        filling = threads_to_fill(self._workflow.cores, self._alike[job.rule, job.title])
        return min(1 + int(seconds / LOCAL_SECONDS), filling)

    def whole_machine(self, wildcards: Wildcards) -> int:
        """Threads for a job that reads the users' files, whose cost is not known beforehand.

        Its shards fill the machine, so no long job starts while the input is being checked.
        """
        job = self._plan.jobs.get(wildcards.get("key", ""))
        if self._is_on_cluster:
            return self.threads(wildcards) if job else 1
        return max(1, self._workflow.cores // (job.shards if job else 1))

    def priority(self, wildcards: Wildcards) -> int:
        """Put the first job of each kind ahead, so that the rest find its kernels compiled."""
        job = self._plan.jobs[wildcards["key"]]
        return int(self._first[job.rule, job.title] == job.key)

    def group(self, wildcards: Wildcards) -> str | None:
        """On a cluster, short jobs share a submission and long ones get their own."""
        is_short = self._is_on_cluster and self._cost(wildcards).seconds < CLUSTER_SECONDS
        return "short" if is_short else None

    def mem_mb(self, wildcards: Wildcards, threads: int, attempt: int) -> int:
        cost = self._cost(wildcards)
        megabytes = LEAST_MB + (cost.memory + threads * cost.thread_memory) / MB
        return 100 * ceil(megabytes / 100) * 2 ** (attempt - 1)

    def runtime(self, wildcards: Wildcards, threads: int, attempt: int) -> int:
        """In minutes."""
        minutes = LEAST_MINUTES + TIME_MARGIN * self._cost(wildcards).seconds / threads / 60
        return round(minutes) * 2 ** (attempt - 1)

    @property
    def _is_on_cluster(self) -> bool:
        """True in the process that submits a job, and in the one that then runs it."""
        return self._workflow.non_local_exec or self._workflow.remote_exec

    def _cost(self, wildcards: Wildcards) -> Cost:
        if not wildcards.get("key"):  # a rule about the whole experiment
            return results_cost(sum(self._size(run.outcome).images for run in self._plan.runs))
        job = self._plan.jobs[wildcards["key"]]
        size = self._size(job)
        cost = cost_of(job, size)
        return Cost(cost.seconds, cost.memory + IMAGE_BYTES * size.images, cost.thread_memory)

    def _size(self, job: Job) -> Size:
        """From the manifest once it is written, which spares a cluster's jobs the folder walk."""
        manifest = self._manifest_of(job)
        path = Path(self._plan.work(manifest.paths()[0]))
        is_written = job is not manifest and path.exists()
        if (key := (manifest.key, is_written)) not in self._sizes:
            self._sizes[key] = Size.of_manifest(path) if is_written else expected_size(manifest)
        return self._sizes[key]

    def _manifest_of(self, job: Job) -> Job:
        if job.rule == "download":
            return next(
                user for user in self._plan.jobs.values() if user.upstream == {"download": [job]}
            )
        while job.rule not in ("manifest", "simulate"):
            job = next(iter(job.upstream.values()))[0]
        return job


def threads_to_fill(cores: int, jobs: int) -> int:
    """The fewest threads a job with which so many equal jobs keep nine tenths of the cores busy.

    Fewer are better: a job's start, and part of its work, take one core whatever it is given.
    """

    def busy_share(threads: int) -> float:
        rounds = ceil(jobs / (cores // threads))
        return jobs * threads / (rounds * cores)

    return next(threads for threads in range(1, cores + 1) if busy_share(threads) >= 0.9)
