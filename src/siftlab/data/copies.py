"""Identical files and the user's groups: what must never stand on both sides of a split."""

from collections import defaultdict

from siftlab.data.rows import Row
from siftlab.words import some


def drop_copies(rows: list[Row], digests: list[str]) -> tuple[list[int], list[str]]:
    """The indices of the rows to keep, in order, and a warning for each set of identical files.

    A file counts once for each label that it has, and only for training if it is on both sides.
    """
    by_digest = defaultdict(list)
    for index, digest in enumerate(digests):
        by_digest[digest].append(index)

    kept: list[int] = []
    conflicts, repeats = [], []
    for copies in by_digest.values():
        candidates = [index for index in copies if rows[index].side == "train"] or copies
        first_by_label = {rows[index].label: index for index in reversed(candidates)}
        kept += first_by_label.values()
        if len(copies) == 1:
            continue
        outcome = "; left out of the test images" if len(candidates) < len(copies) else ""
        if len({rows[index].label for index in copies}) > 1:
            named = some([f"{rows[index].name} ({rows[index].label})" for index in copies])
            conflicts.append(f"CONFLICTING LABELS on identical files: {named}{outcome}")
        else:
            named = some([rows[index].name for index in copies])
            repeats.append(f"identical files count once: {named}{outcome}")
    return sorted(kept), conflicts + repeats


def join_groups(rows: list[Row], digests: list[str]) -> list[int]:
    """For each row, the first row that a chain of shared groups and identical bytes leads to."""
    parents = list(range(len(rows)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for keys in (digests, [row.group for row in rows]):
        first_with: dict[str, int] = {}
        for index, key in enumerate(keys):
            if key:
                earlier, later = sorted((root(first_with.setdefault(key, index)), root(index)))
                parents[later] = earlier
    return [root(index) for index in range(len(rows))]


def straddling_groups(rows: list[Row], groups: list[int]) -> list[str]:
    """A problem for each group that has rows on both sides of the given split."""
    members: dict[int, dict[str, Row]] = defaultdict(dict)
    for row, group in zip(rows, groups, strict=True):
        members[group].setdefault(row.side, row)
    pairs = [(sides["train"], sides["test"]) for sides in members.values() if len(sides) > 1]
    return [
        f"group {test.group or train.group!r} is on both sides of the split: "
        f"{train.name} (train) and {test.name} (test)"
        for train, test in pairs
    ]
