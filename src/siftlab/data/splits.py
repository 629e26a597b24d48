"""Which images train and which test, seeded from (seed, data set, repeat) alone."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from siftlab.classifiers.folds import assign_folds
from siftlab.data.manifest import Manifest
from siftlab.data.protocol import Trial
from siftlab.errors import InputError
from siftlab.seeds import seed_from
from siftlab.words import counted


@dataclass(frozen=True)
class Split:
    """Rows of a manifest, in rising order."""

    train: list[int]
    test: list[int]
    models: list[int] = field(default_factory=list)  # prototypes that are neither of the two
    is_catalogue: bool = False

    @property
    def fitted(self) -> list[int]:
        """The images that prototypes are made from."""
        return self.models or self.train


def draw_split(manifest: Manifest, trial: Trial) -> Split:
    """Raises InputError where the images cannot supply what the protocol asks for."""
    rng = np.random.default_rng(seed_from(trial.seed, trial.dataset, trial.repeat))
    if trial.kind == "holdout":
        return _hold_out(manifest, trial, rng)
    return _fold(manifest, trial, rng)


def _hold_out(manifest: Manifest, trial: Trial, rng: np.random.Generator) -> Split:
    """Shuffle whole groups. A class trains on its first rows and tests on its last.

    So smaller training sets nest in larger ones. Rows whose group has a row in training are not
    tested.
    """
    labels, groups, sides = manifest.labels, manifest.groups, manifest.sides
    order = _shuffled(manifest, trial)
    pool = _by_class(labels, [row for row in order if sides[row] != "test"])
    is_catalogue = manifest.is_catalogue
    if "test" not in sides and (is_catalogue or trial.train_per_class == "all"):
        remedy = "" if is_catalogue else ", or set train_per_class"
        raise InputError(f"{trial.dataset}: no image is left to test; give test images{remedy}")
    if trial.leave_out:
        pool = _leave_out(pool, trial, is_catalogue, rng)

    size = None if trial.train_per_class == "all" else int(trial.train_per_class)
    train = [row for rows in pool.values() for row in rows[:size]]
    trained = {groups[row] for row in train}
    wanted = "test" if "test" in sides else ""
    free = [row for row in order[::-1] if sides[row] == wanted and groups[row] not in trained]
    spare = _by_class(labels, free)
    test = [row for rows in spare.values() for row in rows[: trial.test_per_class]]

    least_tested = trial.test_per_class or (0 if wanted else 1)
    sizes = Counter(labels)
    has_groups = len(set(groups)) < len(groups)
    problems = [
        _too_small(trial, label, sizes[label], size or len(rows), least_tested, has_groups)
        for label, rows in pool.items()
        if len(rows) < (size or 0) or len(spare.get(label, ())) < least_tested
    ]
    if not is_catalogue:
        problems += [
            f"{trial.dataset}: class {label!r} has test images but none to train on"
            for label in spare.keys() - pool.keys()
        ]
        problems += _too_few_classes(trial, len(pool))
    if problems:
        raise InputError(*sorted(problems))
    return Split(sorted(train), sorted(test), is_catalogue=is_catalogue)


def _shuffled(manifest: Manifest, trial: Trial) -> list[int]:
    """All rows, a group at a time. Adding an image leaves the order of the others as it was."""
    ranks: dict[int, int] = {}
    for group, name in zip(manifest.groups, manifest.names, strict=True):
        if group not in ranks:
            ranks[group] = seed_from(trial.seed, trial.dataset, trial.repeat, name)
    return sorted(range(len(manifest)), key=lambda row: ranks[manifest.groups[row]])


def _by_class(labels: list[str], rows: list[int]) -> dict[str, list[int]]:
    classes: dict[str, list[int]] = {}
    for row in rows:
        classes.setdefault(labels[row], []).append(row)
    return classes


def _leave_out(
    pool: dict[str, list[int]], trial: Trial, is_catalogue: bool, rng: np.random.Generator
) -> dict[str, list[int]]:
    if not is_catalogue:
        raise InputError(f"{trial.dataset}: leave_out needs a catalogue, with one image a label")
    kept = max(1, round(len(pool) * (1 - trial.leave_out)))
    works = sorted(pool)
    return {works[at]: pool[works[at]] for at in rng.permutation(len(works))[:kept]}


def _fold(manifest: Manifest, trial: Trial, rng: np.random.Generator) -> Split:
    models = [row for row, side in enumerate(manifest.sides) if side == "train"]
    if trial.kind == "models_and_targets" and not models:
        raise InputError(f"{trial.dataset}: models_and_targets needs the targets, as `test`")
    if trial.kind == "cross_validation" and models:
        raise InputError(
            f"{trial.dataset}: comes with its own split, which folds would mix; use holdout"
        )
    targets = np.flatnonzero(np.array(manifest.sides) != "train")
    labels, groups = np.array(manifest.labels)[targets], np.array(manifest.groups)[targets]
    problems = _too_few_classes(trial, len(set(labels)))
    if (count := len(set(groups))) < trial.folds:
        problems.append(f"{trial.dataset}: {trial.folds} folds need as many groups; it has {count}")
    if problems:
        raise InputError(*problems)
    tested = assign_folds(labels, groups, trial.folds, rng) == trial.fold
    return Split(targets[~tested].tolist(), targets[tested].tolist(), models)


def _too_small(
    trial: Trial, label: str, has: int, to_train: int, to_test: int, has_groups: bool
) -> str:
    caveat = "; copies count once, and a group stays on one side" if has_groups else ""
    return (
        f"{trial.dataset}: class {label!r} is too small: it has {counted(has, 'image')} and "
        f"needs {to_train + to_test} ({to_train} to train and {to_test} to test{caveat})"
    )


def _too_few_classes(trial: Trial, count: int) -> list[str]:
    return [f"{trial.dataset}: has one class, and a classifier needs two"] * (count < 2)
