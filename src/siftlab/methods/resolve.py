"""From a method as users write it to the methods that run: `extends`, sweeps and checks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cache
from itertools import product
from pathlib import Path

from siftlab.errors import InputError, gathered
from siftlab.methods.algorithms import algorithms
from siftlab.methods.method import REPRESENTATION_STAGES, Method
from siftlab.schema import Settings, conform, read_yaml, unknown


def _mapping(**properties: Settings) -> Settings:
    return {"type": "object", "properties": properties, "additionalProperties": False}


_STEPS: Settings = {stage: {"type": "object"} for stage in REPRESENTATION_STAGES}
_REPRESENTATION = _mapping(
    **_STEPS, extends={"type": "string"}, weight={"type": "number", "exclusiveMinimum": 0}
)
_METHOD = _mapping(
    **_STEPS,
    extends={"type": "string"},
    representations={"type": "array", "items": _REPRESENTATION, "minItems": 1},
    classifier={"type": "object"},
    views=_mapping(
        per_work={"type": "integer", "minimum": 1},
        limit={"type": ["integer", "null"], "minimum": 1},
    ),
)


@cache
def built_in() -> dict[str, Settings]:
    """The methods of `methods.yaml`, as written."""
    return read_yaml(Path(__file__).with_name("methods.yaml"))


def resolve(name: str, declared: Mapping[str, Settings]) -> list[Method]:
    """The method `name`: once, or once for each combination of the settings given as lists."""
    block = _flatten(name, declared, ())
    return [_checked(name, suffix, variant) for suffix, variant in _sweep(block)]


def resolve_one(name: str, declared: Mapping[str, Settings]) -> Method:
    """The method `name`, where a sweep would mean more than the one model that is wanted."""
    method, *others = resolve(name, declared)
    if others:
        raise InputError(f"methods.{name}: a list sweeps a setting, but a model needs one value")
    return method


def _flatten(name: str, declared: Mapping[str, Settings], seen: tuple[str, ...]) -> Settings:
    """Follow `extends`. Built-in methods extend each other as shipped, whatever a config says."""
    if name in seen:
        raise InputError(f"methods.{name}: extends itself, through {' and '.join(seen)}")
    if name not in declared:
        if name not in built_in():
            raise InputError(unknown("method", name, {*declared, *built_in()}))
        declared = built_in()
    own = conform(declared[name], _METHOD, f"methods.{name}")

    def inherited(parent: str) -> Settings:
        if parent == name and declared is not built_in():
            return _flatten(name, {}, ())
        return _flatten(parent, declared, (*seen, name))

    adjusts_built_in = declared is not built_in() and name in built_in()
    parent = own.get("extends", name if adjusts_built_in else None)
    base = inherited(parent) if parent else {"representations": [{}], "classifier": {}, "views": {}}
    representations = base["representations"]
    if "representations" in own:
        representations = [
            _overlay(inner, entry)
            for entry in own["representations"]
            for inner in (
                inherited(entry["extends"])["representations"] if "extends" in entry else [{}]
            )
        ]
    return {
        "representations": [_overlay(entry, own) for entry in representations],
        "classifier": _overlay_step("classifier", base["classifier"], own.get("classifier", {})),
        "views": base["views"] | own.get("views", {}),
    }


def _overlay(representation: Settings, changes: Settings) -> Settings:
    steps = {
        stage: _overlay_step(stage, representation.get(stage, {}), changes.get(stage, {}))
        for stage in REPRESENTATION_STAGES
    }
    return steps | {"weight": representation.get("weight", 1.0) * changes.get("weight", 1.0)}


def _overlay_step(stage: str, step: Settings, changes: Settings) -> Settings:
    """Another classifier starts from its own defaults; other stages keep shared settings."""
    kind = changes.get("kind", step.get("kind"))
    if kind == step.get("kind"):
        return step | changes
    algorithm = algorithms()[stage].get(str(kind))
    shared = algorithm.settings if algorithm and stage != "classifier" else {}
    return {key: value for key, value in step.items() if key in shared} | changes


def _steps(block: Settings) -> Iterator[tuple[str, Settings]]:
    for representation in block["representations"]:
        for stage in REPRESENTATION_STAGES:
            yield stage, representation[stage]
    yield "classifier", block["classifier"]


def _sweep(block: Settings) -> Iterator[tuple[str, Settings]]:
    """Yield (name suffix, block). One list given to several representations is one axis."""
    axes: dict[tuple[str, str, str], list[tuple[int, object]]] = {}
    values = {}
    for position, (stage, step) in enumerate(_steps(block)):
        algorithm = algorithms()[stage].get(str(step.get("kind")))
        for key, rule in algorithm.settings.items() if algorithm else ():
            given = step.get(key)
            if isinstance(given, list) and given and rule.get("type") != "array":
                axis = (stage, key, repr(given))
                axes.setdefault(axis, []).append((position, key))
                values[axis] = [value for at, value in enumerate(given) if value not in given[:at]]
    uses = Counter(key for _, key, _ in axes)
    labels = [key if uses[key] == 1 else f"{stage}.{key}" for stage, key, _ in axes]
    for chosen in product(*values.values()):
        variant = deepcopy(block)
        steps = [step for _, step in _steps(variant)]
        for places, value in zip(axes.values(), chosen, strict=True):
            for position, setting in places:
                steps[position][str(setting)] = value
        named = ",".join(f"{label}={value}" for label, value in zip(labels, chosen, strict=True))
        yield (f"[{named}]" if named else ""), variant


def _checked(name: str, suffix: str, block: Settings) -> Method:
    where = f"methods.{name}"
    with gathered() as attempt:
        for stage, step in _steps(block):
            with attempt():
                step.update(_checked_step(stage, step, f"{where}.{stage}"))
    block["views"] = algorithms()["classifier"][block["classifier"]["kind"]].views | block["views"]
    method = Method.from_block(name + suffix, block)
    for part in method.representations:
        for earlier, later in (part.features, part.vocabulary), (part.vocabulary, part.encoding):
            if earlier.algorithm.gives != later.algorithm.takes:
                fitting = algorithms()[later.stage].items()
                kinds = [kind for kind, entry in fitting if entry.takes == earlier.algorithm.gives]
                raise InputError(
                    f"{where}.{later.stage}: {later.kind} cannot follow {earlier.kind}; "
                    f"choose from: {', '.join(kinds)}"
                )
    return method


def _checked_step(stage: str, step: Settings, where: str) -> Settings:
    kinds = algorithms()[stage]
    if "kind" not in step:
        raise InputError(f"{where}.kind: missing; give it, or `extends` to start from a method")
    if str(step["kind"]) not in kinds:
        raise InputError(f"{where}.kind: {unknown('kind', step['kind'], kinds)}")
    rules = kinds[step["kind"]].settings
    if "tune" not in rules:
        return conform(step, _mapping(kind={"type": "string"}, **rules), where)
    # A value that the user gives is not tuned away, unless the user also asks for that.
    default_grid = {
        key: tried for key, tried in rules["tune"]["default"].items() if key not in step
    }
    grids = {
        key: {"type": "array", "items": rule, "minItems": 1}
        for key, rule in rules.items()
        if rule.get("type") in ("number", "integer") and key != "folds"
    }
    rules = rules | {"tune": _mapping(**grids) | {"default": default_grid}}
    return conform(step, _mapping(kind={"type": "string"}, **rules), where)
