"""Checking settings against a JSON schema, with messages that name the key."""

import difflib
import math
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from siftlab.errors import InputError

Settings = dict[str, Any]


def read_yaml(path: Path) -> Any:
    """Read one of the project's own YAML files, with libyaml where PyYAML has it."""
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not known, with the nearest that is."""
    known = sorted(known)
    nearest = difflib.get_close_matches(str(name), known, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from: {', '.join(known)}"
    return f"unknown {what} {name!r}; {hint}"


def conform(value: Any, schema: Settings, where: str) -> Any:
    """Return `value` with defaults filled in and text read as the type that the schema asks for.

    YAML reads `1e-3` as text, and `--config` passes nothing else. Raises one InputError that
    lists every fault under its dotted key, starting from `where`.
    """
    problems: list[str] = []
    result = _conform(value, schema, where, problems)
    if problems:
        raise InputError(*problems)
    return result


def _conform(value: Any, schema: Settings, where: str, problems: list[str]) -> Any:
    import jsonschema

    value = _coerce(value, schema)
    if isinstance(value, dict) and "object" in _types(schema):
        value = _conform_mapping(value, schema, where, problems)
    elif isinstance(value, list) and "items" in schema:
        value = [_conform(item, schema["items"], where, problems) for item in value]
    nested = ("properties", "additionalProperties", "items")
    own_rules = {key: rule for key, rule in schema.items() if key not in nested}
    error = next(jsonschema.Draft202012Validator(own_rules).iter_errors(value), None)
    if error and error.validator == "enum":
        problems.append(f"{where}: {unknown('value', value, map(str, schema['enum']))}")
    elif error:
        problems.append(f"{where}: {error.message}")
    elif isinstance(value, float) and not math.isfinite(value):
        problems.append(f"{where}: {value} is not a finite number")
    return value


def _conform_mapping(given: Settings, schema: Settings, where: str, problems: list[str]) -> Any:
    rules, others = schema.get("properties", {}), schema.get("additionalProperties", True)
    defaults = {key: deepcopy(rule["default"]) for key, rule in rules.items() if "default" in rule}
    result = {}
    for key, value in (defaults | {str(key): value for key, value in given.items()}).items():
        rule, place = rules.get(key, others), f"{where}.{key}".lstrip(".")
        if rule is False:
            problems.append(f"{place}: {unknown('key', key, rules)}")
        else:
            result[key] = value if rule is True else _conform(value, rule, place, problems)
    return result


def _types(schema: Settings) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def _coerce(value: Any, schema: Settings) -> Any:
    types = _types(schema)
    if hasattr(value, "tolist"):  # numpy's numbers and arrays, as a parameter search passes them
        value = value.tolist()
    if isinstance(value, tuple):
        value = list(value)
    if value is None:
        return {} if types == ["object"] else None
    if types == ["array"] and not isinstance(value, list | dict):
        return [value]
    if isinstance(value, list | dict | bool):
        return value
    word = str(value).strip().lower()
    if "null" in types and word in ("null", "none"):
        return None
    if "boolean" in types and word in ("true", "false"):
        return word == "true"
    if "number" in types or "integer" in types:
        try:
            number = float(word)
        except ValueError:
            return value
        return int(number) if "integer" in types and number.is_integer() else number
    return str(value) if "string" in types else value
