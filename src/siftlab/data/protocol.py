"""The trials that a protocol asks for. The Snakefile imports this, so it loads nothing heavy."""

from dataclasses import dataclass

from siftlab.schema import Settings


@dataclass(frozen=True)
class Trial:
    """Names one split of a data set, which `splits.draw_split` then draws."""

    dataset: str
    seed: int
    kind: str
    train_per_class: int | str = "all"
    test_per_class: int | None = None
    leave_out: float = 0.0
    repeat: int = 0
    folds: int = 1
    fold: int = 0

    @property
    def may_be_catalogue(self) -> bool:
        return self.kind == "holdout" and self.train_per_class in ("all", 1)


def trials(dataset: str, seed: int, protocol: Settings) -> list[Trial]:
    """Every split of a data set, by training size, repeat and fold."""
    kind, repeats = protocol["kind"], range(protocol["repeats"])
    if kind != "holdout":
        folds = protocol["folds"]
        return [
            Trial(dataset, seed, kind, repeat=repeat, folds=folds, fold=fold)
            for repeat in repeats
            for fold in range(folds)
        ]
    return [
        Trial(dataset, seed, kind, size, protocol["test_per_class"], protocol["leave_out"], repeat)
        for size in protocol["train_per_class"]
        for repeat in repeats
    ]
