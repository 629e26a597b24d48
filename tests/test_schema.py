import numpy as np
import pytest

from siftlab.errors import InputError
from siftlab.schema import conform

SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "alpha": {"type": "number", "exclusiveMinimum": 0, "default": 0.15},
        "size": {"type": "integer", "default": 4},
        "root": {"type": "boolean", "default": False},
        "limit": {"type": ["integer", "null"], "default": 3},
        "metric": {"type": "string", "enum": ["manhattan", "euclidean"], "default": "manhattan"},
        "sizes": {"type": "array", "items": {"type": "integer"}, "default": [1]},
    },
}


@pytest.mark.parametrize(
    ("key", "given", "meant"),
    [
        ("alpha", "1e-3", 0.001),
        ("alpha", np.float32(0.5), 0.5),
        ("size", "2e5", 200000),
        ("size", np.int64(7), 7),
        ("root", "false", False),
        ("root", "True", True),
        ("limit", "null", None),
        ("sizes", "15", [15]),
        ("sizes", ("15", 30), [15, 30]),
    ],
)
def test_text_counts_as_the_value_it_spells(key, given, meant):
    found = conform({key: given}, SCHEMA, "")[key]
    assert found == meant
    assert type(found) is type(meant)


def test_every_fault_is_named_with_the_nearest_valid_word():
    with pytest.raises(InputError) as raised:
        conform({"alpah": 1, "metric": "manhatan", "size": 1.5, "alpha": "nan"}, SCHEMA, "step")
    assert sorted(raised.value.problems) == [
        "step.alpah: unknown key 'alpah'; did you mean 'alpha'?",
        "step.alpha: nan is not a finite number",
        "step.metric: unknown value 'manhatan'; did you mean 'manhattan'?",
        "step.size: 1.5 is not of type 'integer'",
    ]


def test_defaults_are_not_shared_between_results():
    conform({}, SCHEMA, "")["sizes"].append(2)
    assert conform({}, SCHEMA, "")["sizes"] == [1]
