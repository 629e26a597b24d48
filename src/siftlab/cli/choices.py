"""The choices that `train` and `evaluate` make in the same way."""

from pathlib import Path

import yaml

from siftlab.errors import InputError
from siftlab.schema import Settings


def default_method(is_catalogue: bool) -> str:
    return "kgearsrg_geometric" if is_catalogue else "fscspm"


def declared_methods(path: str | None) -> dict[str, Settings]:
    """The `methods` of a user's config."""
    if path is None:
        return {}
    try:
        config = yaml.safe_load(Path(path).read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: cannot be read as YAML: {error}") from None
    if not isinstance(config, dict) or not isinstance(config.get("methods"), dict):
        raise InputError(f"{path}: has no mapping called `methods`")
    return {str(name): block for name, block in config["methods"].items()}
