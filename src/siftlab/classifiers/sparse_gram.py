"""Kernel values between vectors in which many values are zero, as pooled codes are.

A zero adds nothing to the sum of x * y, nor to that of min(x, y) between histograms. So one side
is cut down to its non-zero values, and each of these meets that column of PANEL rows of the other
side at once. The PANEL sums stay in registers, and the CHUNK columns in use in the fastest cache.
"""

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel
from siftlab.simd import aligned_zeros, load, multiply_add, smaller, store, zeros

PANEL = 64
CHUNK = 96


def panels_of(block: Array) -> Array:
    """panels x columns x PANEL: the rows in groups, each transposed; the last padded with zeros."""
    panels = aligned_zeros((-(-len(block) // PANEL), block.shape[1], PANEL), np.float32)
    _transpose(block, panels)
    return panels


def add(rows: Array, panels: Array, minimum: bool, gram: Array) -> None:
    """Add to `gram` the kernel between some float32 rows and those of `panels`."""
    values, places = np.empty(rows.size + 1, np.float32), np.empty(rows.size + 1, np.uint16)
    starts = np.zeros(-(-rows.shape[1] // CHUNK) * len(rows) + 1, np.uint64)
    _list_non_zeros(rows, values, places, starts)
    sums = aligned_zeros((len(rows), PANEL), np.float32)
    for panel, left in zip(panels, range(0, gram.shape[1], PANEL), strict=True):
        sums.fill(0)
        _add_terms(values, places, starts, panel, minimum, sums)
        gram[:, left : left + PANEL] += sums[:, : gram.shape[1] - left]


@kernel()
def _transpose(block: Array, panels: Array) -> None:
    for top in range(0, len(block), PANEL):
        for left in range(0, block.shape[1], CHUNK):
            for row in range(min(PANEL, len(block) - top)):
                for column in range(np.uint64(left), np.uint64(min(left + CHUNK, block.shape[1]))):
                    panels[top // PANEL, column, row] = block[top + row, column]


@kernel()
def _list_non_zeros(rows: Array, values: Array, places: Array, starts: Array) -> None:
    """For each chunk, for each row: its non-zero values, and their places in a panel's chunk."""
    count, run = np.uint64(0), 0
    for left in range(0, rows.shape[1], CHUNK):
        for row in range(len(rows)):
            for column in range(min(CHUNK, rows.shape[1] - left)):
                value = rows[row, np.uint64(left + column)]
                values[count], places[count] = value, column * PANEL
                count += np.uint64(value != 0)
            run += 1
            starts[run] = count


@kernel()
def _add_terms(
    values: Array, places: Array, starts: Array, panel: Array, minimum: bool, sums: Array
) -> None:
    run = 0
    for left in range(0, len(panel), CHUNK):
        for row in range(len(sums)):
            total = zeros(PANEL, np.float32)
            for entry in range(starts[run], starts[run + 1]):
                own, others = values[entry], load(panel, left * PANEL + places[entry], PANEL)
                total = (
                    total + smaller(own, others) if minimum else multiply_add(own, others, total)
                )
            store(sums, row * PANEL, load(sums, row * PANEL, PANEL) + total)
            run += 1
