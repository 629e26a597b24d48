"""ScSPM's learned dictionary, which k-medoids replaces in FScSPM.

    minimise the sum of ½‖x − Bu‖² + alpha ‖u‖₁ over the codes and over atoms with ‖b‖ <= 1

by coding with the lasso and refitting the atoms in turn. The atoms are refitted after each batch,
not each pass, so that a few passes are enough.
"""

import numpy as np

from siftlab.arrays import Array, Arrays
from siftlab.coding.lasso import Lasso
from siftlab.coding.pyramid import Codes
from siftlab.dictionaries import random_atoms
from siftlab.jit import kernel
from siftlab.parallel import parallel_map, progress

BATCH = 4096  # descriptors between two refits
PIECE = 512  # descriptors that one thread codes at a time
GROUP = 32  # atoms whose gradients come from one matrix product
FORGETTING = 8  # how fast codes made with earlier atoms lose weight


def fit(
    sample: Array, *, seed: int, threads: int, size: int, alpha: float, iterations: int
) -> Arrays:
    """`size` atoms, after `iterations` passes over the sample from atoms drawn at random."""
    atoms = random_atoms.fit(sample, seed=seed, threads=threads, size=size)["atoms"]
    random = np.random.default_rng(seed)
    batches = [
        rows
        for _ in range(iterations)
        for rows in np.array_split(random.permutation(len(sample)), -(-len(sample) // BATCH))
    ]
    code_products = np.zeros((len(atoms), len(atoms)), np.float32)  # the sum of u u'
    data_products = np.zeros_like(atoms)  # the sum of u x'
    for done, rows in enumerate(progress(batches, "Learning the dictionary", len(batches))):
        kept = np.float32((done / (done + 1)) ** FORGETTING)
        code_products *= kept
        data_products *= kept
        pieces = [sample[rows[start : start + PIECE]] for start in range(0, len(rows), PIECE)]
        coded = parallel_map(Lasso(atoms, alpha), pieces, threads)
        for piece, codes in zip(pieces, coded, strict=True):
            _add_products(codes, piece, code_products, data_products)
        refit_atoms(atoms, code_products, data_products)
    return {"atoms": atoms}


def refit_atoms(atoms: Array, code_products: Array, data_products: Array) -> None:
    """Give each atom in turn its least-squares value in the unit ball; an unused one stays."""
    for start in range(0, len(atoms), GROUP):
        group = slice(start, start + GROUP)
        downhill = data_products[group] - code_products[group] @ atoms
        _refit_group(atoms[group], code_products[group, group].copy(), downhill)


@kernel(fastmath={"reassoc"})
def _refit_group(atoms: Array, code_products: Array, downhill: Array) -> None:
    """b += downhill / the sum of its squared codes; the later atoms' gradients follow the move."""
    count, width = atoms.shape
    for atom in range(count):
        if code_products[atom, atom] <= 1e-12:
            continue
        moved, square = downhill[atom], 0.0
        for axis in range(width):
            moved[axis] = atoms[atom, axis] + moved[axis] / code_products[atom, atom]
            square += moved[axis] ** 2
        shrink = 1 / max(1.0, np.sqrt(square))
        for axis in range(width):
            value = moved[axis] * shrink
            atoms[atom, axis], moved[axis] = value, value - atoms[atom, axis]
        for later in range(atom + 1, count):
            for axis in range(width):
                downhill[later, axis] -= code_products[later, atom] * moved[axis]


@kernel()
def _add_products(
    codes: Codes, descriptors: Array, code_products: Array, data_products: Array
) -> None:
    values, atoms, starts = codes
    for row in range(len(descriptors)):
        for entry in range(starts[row], starts[row + 1]):
            atom, value = atoms[entry], values[entry]
            for other in range(starts[row], starts[row + 1]):
                code_products[atom, atoms[other]] += value * values[other]
            for axis in range(descriptors.shape[1]):
                data_products[atom, axis] += value * descriptors[row, axis]
