"""What a folder or a sheet says about its images, before any of them is opened."""

from dataclasses import dataclass, field
from typing import NamedTuple

#: The words for the parts of a given split, in lower case, as folders or in a sheet.
SPLIT_PARTS = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}


class Row(NamedTuple):
    """One image. `path` is absolute, `name` is for display, and "" is no group or no side."""

    path: str
    name: str
    label: str
    group: str = ""
    side: str = ""


@dataclass
class Listing:
    """The rows of a DATA. `problems` names the rows of a sheet that could not be used."""

    rows: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def settle_sides(listing: Listing) -> None:
    """Turn the parts train, val and test into the sides train and test.

    Settings are tuned within the training images, so val joins them; where there is no test
    part, val is tested on. A single part is no split.
    """
    parts = {row.side for row in listing.rows}
    if len(parts) == 1:
        sides = dict.fromkeys(parts, "")
    else:
        sides = {"train": "train", "test": "test", "val": "train" if "test" in parts else "test"}
        if {"val", "test"} <= parts:
            listing.warnings.append("the validation images count as training images")
    if parts != {""}:
        listing.rows = [row._replace(side=sides[row.side]) for row in listing.rows]
