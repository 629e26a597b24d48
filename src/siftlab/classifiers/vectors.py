"""Image vectors that may be too large for memory, and their Gram matrices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from siftlab.arrays import Array


class Matrix(Protocol):
    """An array, or files read like one: `matrix[row numbers, slice of columns]`."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, index: tuple[Array, slice], /) -> Array: ...


@dataclass(frozen=True)
class Part:
    """One representation of every image. A fusion's Gram matrix is the weighted sum of its parts'."""

    matrix: Matrix  # float16 or float32
    weight: float = 1.0
    grams: Mapping[str, Matrix] = field(default_factory=dict)  # of all rows, unweighted, by kernel


@dataclass(frozen=True)
class Vectors:
    """Some rows of the parts, side by side, each part scaled by the root of its weight."""

    parts: Sequence[Part]
    rows: Array

    @classmethod
    def of(cls, matrix: Array) -> "Vectors":
        return cls([Part(matrix)], np.arange(len(matrix)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return sum(part.matrix.shape[1] for part in self.parts)

    def take(self, rows: Array) -> "Vectors":
        return replace(self, rows=self.rows[rows])

    def column_blocks(self, width: int = 4096) -> Iterator[tuple[slice, Array]]:
        """Yield (columns, their float32 values in all rows)."""
        offset = 0
        for part in self.parts:
            for start in range(0, part.matrix.shape[1], width):
                block = part.matrix[self.rows, start : start + width].astype(np.float32)
                block *= np.float32(part.weight**0.5)
                yield slice(offset, offset + block.shape[1]), block
                offset += block.shape[1]

    def array(self) -> Array:
        """All values, as float32."""
        values = np.empty((len(self), self.width), np.float32)
        for columns, block in self.column_blocks():
            values[:, columns] = block
        return values

    def gram(
        self, other: "Vectors | None" = None, kernel: str = "linear", threads: int = 1
    ) -> Array:
        """Kernel values (float32) of these rows with `other`'s, or with themselves."""
        other = self if other is None else other
        return self.array() @ other.array().T
