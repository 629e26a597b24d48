"""What every job does first and last: limit threads, call the rule's function, write the log."""

import gc
import json
import os
import resource
import sys
import time
import traceback
from pkgutil import resolve_name
from typing import Any

from siftlab.errors import InputError
from siftlab.files import atomic_path
from siftlab.parallel import SINGLE_THREADED


def launch(snakemake: Any) -> None:
    """Call `params.task` with the rule's named inputs, its outputs and its threads."""
    os.environ.update(SINGLE_THREADED)  # read by the libraries as they load, which is later
    task, started = snakemake.params.task, time.monotonic()
    log: dict[str, Any] = {"rule": task["rule"], "threads": snakemake.threads}
    log |= {name: snakemake.resources.get(name) for name in ("mem_mb", "runtime")}
    try:
        function = resolve_name(f"siftlab.jobs.{task['rule']}:run")
        function(snakemake.input, snakemake.output, snakemake.threads, **task["arguments"])
    except InputError as error:
        log["problems"] = list(error.problems)  # the run ends by printing these
        sys.exit(1)
    except Exception:
        log["error"] = traceback.format_exc().splitlines()
        raise
    finally:
        usage = resource.getrusage(resource.RUSAGE_SELF)
        log["cpu_seconds"] = round(usage.ru_utime + usage.ru_stime, 2)
        log["wall_seconds"] = round(time.monotonic() - started, 2)
        log["peak_mb"] = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        with atomic_path(snakemake.log[0]) as scratch:
            scratch.write_text(json.dumps(log, indent=1) + "\n")
        gc.freeze()  # Python's search for garbage as it exits is a sixth of a small job
