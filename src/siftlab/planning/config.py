"""An experiment's config: checked, completed with defaults, and its methods resolved."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from siftlab.bundle import BUNDLE
from siftlab.errors import InputError, gathered
from siftlab.methods.method import Method
from siftlab.methods.resolve import resolve
from siftlab.schema import Settings, conform, read_yaml

_KEYS_OF_KIND = {
    "holdout": {"train_per_class", "test_per_class", "leave_out"},
    "cross_validation": {"folds"},
    "models_and_targets": {"folds"},
}


@dataclass(frozen=True)
class Experiment:
    """`config` spells out every choice, and gives this same experiment when it is run again."""

    config: Settings
    methods: dict[str, Method]

    @property
    def folder(self) -> str:
        return self.config["output"] or f"results/{self.config['experiment']}"


def load_experiment(given: Mapping[str, Any]) -> Experiment:
    """Raises one InputError with every fault. A config that names no data set adjusts the demo."""
    if "datasets" not in given:
        given = _merged(read_yaml(BUNDLE / "config/config.yaml"), given)
    schema = read_yaml(BUNDLE / "workflow/schemas/config.schema.yaml")
    config = conform(dict(given), schema, "")
    del config["versions"]

    resolved: dict[str, list[Method]] = {}
    shared_run, shared_protocol = config.pop("run"), config.pop("protocol")
    local = config.pop("local")
    if local and not any(dataset["source"] for dataset in config["datasets"].values()):
        raise InputError("local: has no meaning unless a data set has a `source`")
    with gathered() as attempt:
        for name in config["methods"]:
            with attempt():
                resolved[name] = resolve(name, config["methods"])
        for name, dataset in config["datasets"].items():
            with attempt():
                dataset["local"] = dataset["local"] or (local if dataset["source"] else None)
                _settle_origin(name, dataset)
            with attempt():
                dataset["protocol"] = _protocol(name, shared_protocol, dataset["protocol"], schema)
            names, dataset["run"] = dataset["run"] or shared_run, []
            for method in dict.fromkeys(names):
                with attempt():
                    if method not in resolved:
                        resolved[method] = resolve(method, config["methods"])
                    dataset["run"] += [variant.name for variant in resolved[method]]

    running = {name for dataset in config["datasets"].values() for name in dataset["run"]}
    methods = {m.name: m for variants in resolved.values() for m in variants if m.name in running}
    config["methods"] = {name: method.block for name, method in methods.items()}
    return Experiment(config, methods)


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """As Snakemake merges config files: mappings key by key, anything else replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_map = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if both_map else value
    return merged


def _settle_origin(name: str, dataset: Settings) -> None:
    """Check where the images come from, and make the paths absolute."""
    where = f"datasets.{name}"
    if bool(dataset["source"]) == bool(dataset["path"]):
        raise InputError(f"{where}: needs either `path` (your images) or `source` (a known set)")
    origin, misplaced = ("source", ["test"]) if dataset["source"] else ("path", ["local", "url"])
    for key in misplaced:
        if dataset[key]:
            raise InputError(f"{where}.{key}: has no meaning beside `{origin}`")
    for key in ("path", "test", "local"):
        dataset[key] = dataset[key] and str(Path(dataset[key]).expanduser().absolute())


def _protocol(name: str, shared: Settings, own: Settings, schema: Settings) -> Settings:
    """The experiment's protocol with one data set's changes."""
    where, rules = f"datasets.{name}.protocol", schema["properties"]["protocol"]
    protocol = conform(shared | own, rules, where)
    protocol["train_per_class"] = list(dict.fromkeys(protocol["train_per_class"]))
    unused = set().union(*_KEYS_OF_KIND.values()) - _KEYS_OF_KIND[protocol["kind"]]
    inherits_other_kind = protocol["kind"] != shared["kind"]
    for key in sorted(unused):
        is_set = protocol.pop(key) != rules["properties"][key]["default"]
        if is_set and (key in own or not inherits_other_kind):
            raise InputError(f"{where}.{key}: has no meaning with kind {protocol['kind']}")
    return protocol
