"""One run of the workflow: its lock on the experiment's folder, and its last lines."""

import atexit
import json
import logging
import shlex
import sys
from pathlib import Path
from typing import Any

from siftlab.errors import BAD_INPUT
from siftlab.planning.folder import SUMMARY


class Session:
    """Snakemake calls no handler when there is nothing to do, or when the workflow is a module,
    and has words of its own after each. So the last lines wait until its process exits.
    """

    def __init__(self, folder: str, workflow: Any) -> None:
        self._shown, self._folder = Path(folder), Path(folder).absolute()
        self._workflow, self._start = workflow, Path.cwd()
        _quote_python()
        if workflow.is_main_process:
            logging.getLogger("snakemake.logging").addFilter(self._is_worth_showing)
            atexit.register(self._conclude)

    def lock(self) -> None:
        """For `onstart`, which cluster jobs skip. The system frees the lock of a killed run."""
        from filelock import FileLock, Timeout

        self._lock = FileLock(self._folder / "work/lock", blocking=False)
        try:
            self._lock.acquire()
        except Timeout:
            print(f"{self._folder}: another run is writing here; wait for it", file=sys.stderr)
            sys.exit(BAD_INPUT)

    def fail(self) -> None:
        """For `onerror`: bad input has an exit code of its own."""
        if self._problems():
            sys.exit(BAD_INPUT)

    def _is_worth_showing(self, record: logging.LogRecord) -> bool:
        """Snakemake's account of a failed job would bury the few lines that say what to mend."""
        return record.levelno < logging.ERROR or not self._problems()

    def _problems(self) -> list[str]:
        """What this run's jobs found wrong with the input. A job's old log goes as it starts."""
        scheduler = self._workflow.scheduler
        jobs = [*scheduler.failed, *scheduler.running] if scheduler else []
        logs = sorted(self._start / log for job in jobs for log in job.log)
        found = [
            json.loads(log.read_bytes() or "{}").get("problems", [])  # empty if it never ended
            for log in logs
            if log.is_relative_to(self._folder / "work/logs") and log.exists()
        ]
        return list(dict.fromkeys(problem for problems in found for problem in problems))

    def _conclude(self) -> None:
        if problems := self._problems():
            print("", *problems, sep="\n", file=sys.stderr)
        elif self._has_report():
            print(f"\n{(self._folder / SUMMARY).read_text(encoding='utf-8')}")
            print(f"Report: {self._shown / 'report.html'}")

    def _has_report(self) -> bool:
        """Whether this run was asked for the report, and made it or found it up to date."""
        workflow, report = self._workflow, str(self._shown / "report.html")
        if workflow.scheduler is None or workflow.dryrun or any(workflow.dag.needrun_jobs()):
            return False
        return any(report in job.output for job in workflow.dag.jobs)


def _quote_python() -> None:
    """Snakemake 9.27 pastes this path into its shell commands as it is, spaces and all."""
    if Path(sys.executable).exists():  # which it no longer does once it is quoted
        sys.executable = shlex.quote(sys.executable)
