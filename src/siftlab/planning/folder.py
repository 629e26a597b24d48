"""Making sure that an experiment's folder holds nothing of the user's that a run would replace."""

from pathlib import Path

from siftlab.errors import InputError

MARK = ".siftlab"
SUMMARY = "tables/summary.txt"
RESULTS = (
    "config.yaml",
    "embeddings",
    "figures",
    "predictions.csv",
    "problems.csv",
    "report.html",
    "scores.csv",
    "splits.csv",
    "tables",
    "timings.csv",
    "work",
)


def claim(folder: Path, *, mark: bool) -> None:
    """Raise InputError unless siftlab made the files that it would write; `mark` records that."""
    if (folder / MARK).exists():
        return
    if taken := [name for name in RESULTS if (folder / name).exists()]:
        raise InputError(
            f"{folder}: holds {', '.join(taken)}, which siftlab did not write and would replace; "
            "choose another folder"
        )
    if mark:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / MARK).write_text("siftlab may replace its results in this folder.\n")
        except OSError as error:
            raise InputError(f"{folder}: cannot hold the results: {error.strerror}") from None
