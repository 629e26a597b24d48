"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from typing import Any

from siftlab import __version__
from siftlab.parallel import available_cores

_OVERVIEW = """\
DATA is a folder with a subfolder for each class, a flat folder with one image for each work
(a catalogue), or a sheet (CSV, TSV, xlsx) with the columns `path` and `label`.

examples:
  siftlab train photos/ --out pets.model
  siftlab predict pets.model new/*.jpg

exit codes: 0 done, 1 failed, 2 bad input"""

_METHODS = (
    "fscspm (the default for classes), kgearsrg_geometric (for a catalogue), fusion, fisher, "
    "dinov2, scspm, llc, soft_assignment, spm, random_atoms, kgearsrg, or one from --methods"
)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _seed(text: str) -> int:
    return 0 if text == "0" else _positive(text)


_OPTIONS: dict[str, dict[str, Any]] = {
    "data": {"metavar": "DATA", "help": "a folder of images, or a sheet that lists them"},
    "model": {"metavar": "MODEL", "help": "a file from `siftlab train`"},
    "images": {"metavar": "IMAGE_OR_FOLDER", "nargs": "+"},
    "--test": {
        "metavar": "DATA",
        "help": "test images; all of the first DATA is then for training",
    },
    "--methods": {
        "metavar": "YAML",
        "dest": "methods_file",
        "help": "a config whose `methods` declares methods of your own",
    },
    "--label-from": {
        "choices": ["folder", "stem"],
        "default": "folder",
        "help": "label images in nested folders by their top folder (default) or their file name",
    },
    "--skip-bad": {
        "action": "store_true",
        "help": "name and leave out bad images instead of stopping",
    },
    "--seed": {"type": _seed, "default": 0, "metavar": "S", "help": "default 0"},
    "--cores": {
        "type": _positive,
        "default": available_cores(),
        "metavar": "N",
        "help": "default: all",
    },
}
_READING = "--label-from", "--skip-bad", "--cores"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "siftlab",
        description="Train, apply and compare image classifiers built on SIFT.",
        epilog=_OVERVIEW,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"siftlab {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        function: str, summary: str, options: tuple[str, ...], *examples: str
    ) -> ArgumentParser:
        name = function.partition(":")[2]
        added = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:\n"
            + "\n".join(f"  siftlab {name} {words}".rstrip() for words in examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        added.set_defaults(command=f"siftlab.cli.{function}")
        for option in options:
            added.add_argument(option, **_OPTIONS[option])
        return added

    command(
        "training:check",
        "list every problem in the images, and show class sizes",
        ("data", "--test", *_READING),
        "photos/",
        "labels.xlsx",
    )

    train = command(
        "training:train",
        "train a model on all the training images, and estimate its accuracy",
        ("data", "--methods", "--seed", *_READING),
        "photos/ --out pets.model",
        "catalogue/ --out museum.model",
        "photos/ --method fusion --out best.model",
    )
    train.add_argument("--method", metavar="M", help=_METHODS)
    train.add_argument("--out", metavar="MODEL", required=True, help="the model file to write")

    predict = command(
        "applying:predict",
        "classify images, and print CSV: path,rank,label,score,accepted",
        ("model", "images", "--skip-bad", "--cores"),
        "pets.model new/ > labels.csv",
        "museum.model photo.jpg --top 3 --explain why/",
    )
    predict.add_argument(
        "--top", type=_positive, default=1, metavar="K", help="labels for each image"
    )
    predict.add_argument(
        "--explain", metavar="DIR", help="draw the reason for each best label here"
    )

    evaluate = command(
        "workflow:evaluate",
        "compare methods on repeated splits, and write tables and a report",
        ("data", "--test", "--methods", "--seed", *_READING),
        "photos/ --method fscspm --method llc --train-per-class 15 --repeats 5 --out results/",
        "catalogue/ --test photos/ --out results/",
    )
    evaluate.add_argument(
        "--method", metavar="M", action="append", help=f"{_METHODS}; may be repeated"
    )
    evaluate.add_argument(
        "--train-per-class",
        type=_positive,
        action="append",
        metavar="N",
        help="may be repeated; default: a given split, or half the smallest class and at most 30",
    )
    evaluate.add_argument(
        "--test-per-class", type=_positive, metavar="N", help="default: all the rest"
    )
    evaluate.add_argument(
        "--repeats", type=_positive, metavar="R", help="default 3, or 1 for a given split"
    )
    evaluate.add_argument(
        "--dictionary",
        choices=["train", "shared"],
        default="train",
        help="learn it from each split's training images (default), or once from all images",
    )
    evaluate.add_argument("--out", metavar="DIR", required=True, help="the folder for the results")

    command(
        "workflow:run",
        "run the Snakemake workflow, passing all options on to Snakemake",
        (),
        "                                  # the demo",
        "--configfile config/caltech101.yaml   # shipped configs are found from any folder",
        "--configfile mine.yaml --profile profiles/slurm",
    )

    command(
        "applying:embed",
        "print each image's vector under a model, as CSV",
        ("model", "images", "--cores"),
        "museum.model photos/ > embedding.csv",
    )
    graph = command(
        "applying:graph",
        "print an image's region graph as GraphML",
        (),
        "painting.jpg > painting.graphml",
    )
    graph.add_argument("image", metavar="IMAGE")
    graph.add_argument("--method", metavar="M", default="kgearsrg", help="default kgearsrg")
    command(
        "applying:describe",
        "print a model's method, its classes, and any tree or rules",
        ("model",),
        "pets.model",
    )
    return parser
