"""What every job does first and last: limit threads, call the rule's function, write the log."""

import json
import os
import resource
import sys
import time
import traceback
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from siftlab.errors import InputError
from siftlab.parallel import SINGLE_THREADED


def launch(snakemake: Any) -> None:
    """Call `params.task` with the rule's named inputs, its outputs and its threads."""
    os.environ.update(SINGLE_THREADED)  # read by the libraries as they load, which is later
    task, started = snakemake.params.task, time.monotonic()
    log: dict[str, Any] = {"rule": task["rule"], "threads": snakemake.threads}
    try:
        function = resolve_name(f"siftlab.jobs.{task['rule']}:run")
        function(snakemake.input, snakemake.output, snakemake.threads, **task["arguments"])
    except InputError as error:
        log["error"] = list(error.problems)
        sys.exit(f"\n{error}\n")
    except Exception:
        log["error"] = traceback.format_exc().splitlines()
        raise
    finally:
        usage = resource.getrusage(resource.RUSAGE_SELF)
        log["cpu_seconds"] = round(usage.ru_utime + usage.ru_stime, 2)
        log["wall_seconds"] = round(time.monotonic() - started, 2)
        log["peak_mb"] = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        Path(snakemake.log[0]).write_text(json.dumps(log, indent=1) + "\n")
