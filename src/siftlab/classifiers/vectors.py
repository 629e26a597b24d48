"""Image vectors that may be too large for memory, and their Gram matrices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from siftlab.arrays import Array
from siftlab.classifiers.gram import KERNELS, gram_of_blocks
from siftlab.errors import InputError

CACHED_VALUES = 1 << 17  # how many values to handle at once so that they stay in the CPU's cache
BLOCK_VALUES = 1 << 24  # and how many to hold at once when working through a large matrix


class Matrix(Protocol):
    """An array, or files read like one: `matrix[row numbers, slice of columns]`."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, index: tuple[Array, slice], /) -> Array: ...


@dataclass(frozen=True)
class Part:
    """One representation of every image. A fusion's Gram matrix is a weighted sum over parts."""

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

    def take(self, rows: Array | slice) -> "Vectors":
        return replace(self, rows=self.rows[rows])

    def column_blocks(self, width: int = 4096) -> Iterator[tuple[slice, Array]]:
        """Yield (columns, their float32 values in all rows)."""
        for start in range(0, self.width, width):
            columns = slice(start, min(start + width, self.width))
            yield columns, self._read(columns)

    def array(self) -> Array:
        """All values, as float32."""
        return self._read(slice(0, self.width))

    def scaled_for(self, kernel: str) -> "Vectors":
        """Vectors whose values give the weighted sum of the parts' kernels.

        The linear kernel grows with the square of a scale, the intersection kernel with the scale.
        """
        if kernel == "linear":
            return self
        return replace(self, parts=[Part(part.matrix, part.weight**2) for part in self.parts])

    def has_stored_gram(self, other: "Vectors", kernel: str) -> bool:
        """Whether `gram` with `other` only has to look values up."""
        return self._shares_parts(other) and all(kernel in part.grams for part in self.parts)

    def gram(
        self, other: "Vectors | None" = None, kernel: str = "linear", threads: int = 1
    ) -> Array:
        """Kernel values (float32) of these rows with `other`'s, or with themselves."""
        if kernel not in KERNELS:
            raise InputError(f"kernel: {kernel!r} is not one of {', '.join(KERNELS)}")
        other = self if other is None else other
        stored = [part for part in self.parts if kernel in part.grams and self._shares_parts(other)]
        if not stored:
            return self._computed_gram(other, kernel, threads)

        if rest := [part for part in self.parts if kernel not in part.grams]:
            left = replace(self, parts=rest)
            right = left if other is self else replace(other, parts=rest)
            gram = left._computed_gram(right, kernel, threads)
        else:
            gram = np.zeros((len(self), len(other)), np.float32)
        for part in stored:
            matrix = part.grams[kernel]
            for run in runs(len(self), CACHED_VALUES // matrix.shape[1]):
                values = np.take(matrix[self.rows[run], :], other.rows, axis=1)
                gram[run] += np.float32(part.weight) * values
        return gram

    def _shares_parts(self, other: "Vectors") -> bool:
        return len(self.parts) == len(other.parts) and all(
            ours.matrix is theirs.matrix and ours.weight == theirs.weight
            for ours, theirs in zip(self.parts, other.parts, strict=True)
        )

    def _computed_gram(self, other: "Vectors", kernel: str, threads: int) -> Array:
        if self.width != other.width:
            raise InputError(f"vectors of {self.width} and {other.width} values cannot be compared")
        left, right = self.scaled_for(kernel), other.scaled_for(kernel)

        def read(columns: slice) -> tuple[Array, Array]:
            block = left._read(columns)
            return block, block if other is self else right._read(columns)

        shape = len(self), len(other)
        return gram_of_blocks(read, runs(self.width, 2048), shape, other is self, kernel, threads)

    def _read(self, columns: slice) -> Array:
        """The scaled float32 values of some adjacent columns, which may span several parts."""
        values = np.empty((len(self), columns.stop - columns.start), np.float32)
        offset = 0
        for part in self.parts:
            start = max(columns.start, offset)
            stop = min(columns.stop, offset + part.matrix.shape[1])
            if start < stop:
                target = values[:, start - columns.start : stop - columns.start]
                for run in runs(len(self), CACHED_VALUES // (stop - start)):
                    source = part.matrix[self.rows[run], start - offset : stop - offset]
                    _scale_into(target[run], source, part.weight**0.5)
            offset += part.matrix.shape[1]
        return values


def runs(total: int, length: int) -> list[slice]:
    """`range(total)` in slices of at most `length`."""
    length = max(length, 1)
    return [slice(start, min(start + length, total)) for start in range(0, total, length)]


def _scale_into(target: Array, source: Array, scale: float) -> None:
    """target = scale * source, for finite values."""
    if source.dtype == np.float16:
        # numpy widens float16 one value at a time. Moving the bits into place is as exact and
        # several times faster; it leaves the exponent 112 too low.
        bits = source.view(np.int16).astype(np.int32).view(np.uint32)
        bits <<= 13
        bits &= 0x8FFFFFFF
        source, scale = bits.view(np.float32), scale * 2.0**112
    np.multiply(source, np.float32(scale), out=target)
