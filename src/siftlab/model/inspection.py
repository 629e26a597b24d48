"""Looking inside: an image's graph, and a model's method and rules."""

from typing import Any

import yaml

from siftlab.errors import InputError
from siftlab.methods.pictures import Source
from siftlab.methods.representing import describe
from siftlab.methods.resolve import resolve_one
from siftlab.model.model import Model


def image_graph(image: Source, method: str = "kgearsrg") -> Any:
    """The ARSRG that a built-in method makes of a path or an array, as a networkx graph."""
    from siftlab.graphs.export import to_networkx

    representation = resolve_one(method, {}).representations[0]
    if not representation.has_prototypes:
        raise InputError(f"{method} makes no graph; choose kgearsrg or kgearsrg_geometric")
    return to_networkx(describe(representation.features, image))


def describe_model(model: Model) -> str:
    """The method as a config would declare it, the classes, and the classifier's tree or rules."""
    facts = {
        "methods": {model.method.name: model.method.block},
        "seed": model.seed,
        "classes": model.classes,
    }
    text = yaml.safe_dump(facts, sort_keys=False, allow_unicode=True, default_flow_style=None)
    if rules := getattr(model.method.classifier.algorithm.load(), "describe", None):
        text += "\n" + rules(model.states["classifier"], list(map(str, model.classes)))
    return text.rstrip()
