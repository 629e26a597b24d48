"""The `siftlab` command. Each subcommand's module is imported only when it runs."""

import gc
import io
import os
import signal
import sys
from pkgutil import resolve_name
from typing import Any

from siftlab.cli.parser import build_parser
from siftlab.errors import BAD_INPUT, InputError
from siftlab.parallel import SINGLE_THREADED

INTERRUPTED = 130


def main() -> None:
    words = sys.argv[1:]
    options: dict[str, Any]
    if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
        options = {"command": "siftlab.cli.workflow:run", "words": words[1:]}
    else:
        options = vars(build_parser().parse_args(words))
    os.environ.update(SINGLE_THREADED)  # before numpy loads; work is shared out by image instead
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly in `siftlab predict ... | head`
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels and names go out as they came in
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        resolve_name(options.pop("command"))(**options)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    gc.freeze()  # spares Python a search for garbage as it exits
