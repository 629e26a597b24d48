"""Where the workflow, its profiles and the shipped configs are."""

from pathlib import Path

PACKAGE = Path(__file__).parent

#: A wheel carries these folders inside the package; a clone has them at its top.
BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
