"""Time siftlab beside its peers, one core each, and print the table."""

import argparse
import importlib
import os
from pathlib import Path

TOPICS = [
    *("inputs", "dense", "dictionary", "svm", "fisher", "experiment"),
    *("paintings", "catalogue", "learners", "commands", "doors", "scale"),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}")
    parser.add_argument(
        "--data", type=Path, required=True, help="holds caltech101/ and museum_paintings/"
    )
    parser.add_argument("--quick", action="store_true", help="use smaller inputs")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

    print(
        "| Task | siftlab (s) | Beside | Its time (s) | Ratio | Check |\n|---|--:|---|--:|--:|---|"
    )
    for topic in arguments.topics or TOPICS:
        module = importlib.import_module(f"benchmarks.{topic}")
        for row in module.measure(arguments.data.resolve(), arguments.quick):
            cells = f"{row.task} | {row.ours:.4g} | {row.peer} | {row.theirs:.4g}"
            print(f"| {cells} | {row.theirs / row.ours:.2f} | {row.check} |", flush=True)


main()
