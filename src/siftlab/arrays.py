"""The types that stages hand to one another."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

#: An image's features, or the state of a fitted stage: named arrays, never of dtype object.
Arrays: TypeAlias = dict[str, Array]
