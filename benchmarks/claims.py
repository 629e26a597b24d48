"""Is the k-medoids dictionary faster to learn, and are its codes stabler, than a learned one?

    python -m benchmarks.claims --data FOLDER_HOLDING_CALTECH101 --out FOLDER

Time is CPU time on one core. Stability is measured on the code magnitudes |u|, which are what
pooling sees, of patches with enough contrast to have a descriptor of unit length:

- `shift` and `noise`: the cosine between the codes of a patch and of the same patch moved by one
  pixel, or with slight noise. 1 means that the code did not move.
- `unrelated`: the same for two different patches. Codes that are all alike would look stable.
- `seed`: atoms from two seeds do not correspond, so their codes cannot be compared. What a linear
  classifier sees is how alike patches are, so this is the correlation, over all pairs of patches,
  between the cosines of their codes under one dictionary and under the other.
- `objective`: the mean lasso objective, which tells how well the atoms describe these patches.
"""

import argparse
import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.dictionary import SIZE, descriptor_sample
from benchmarks.harness import caltech_paths, cpu_seconds
from siftlab.arrays import Array, Arrays
from siftlab.coding.lasso import sparse_encode
from siftlab.data.images import read_image
from siftlab.dictionaries import kmeans, kmedoids, learned, random_atoms
from siftlab.features.dense_sift import dense_sift
from siftlab.parallel import single_threaded_libraries

ALPHA = 0.15
PASSES = 10
KMEANS_ITERATIONS = 20
SAMPLE_SIZES = (12_500, 50_000, 200_000)
STABILITY_SAMPLE = 50_000
SEEDS = (0, 1, 2)
IMAGES, PATCHES_PER_IMAGE = 200, 20
NOISE = 2 / 255
MEASURES = ("shift", "noise", "unrelated", "seed", "objective")
DICTIONARIES: dict[str, Callable[..., Arrays]] = {
    "k-medoids": partial(kmedoids.fit, metric="manhattan"),
    f"learned, {PASSES} passes": partial(learned.fit, alpha=ALPHA, iterations=PASSES),
    "learned, 1 pass": partial(learned.fit, alpha=ALPHA, iterations=1),
    "k-means": partial(kmeans.fit, iterations=KMEANS_ITERATIONS),
    "random atoms": random_atoms.fit,
}
Table = list[dict[str, str]]


def learn(name: str, sample: Array, seed: int) -> Array:
    return DICTIONARIES[name](sample, seed=seed, threads=1, size=SIZE)["atoms"]


def learning_times(sample: Array) -> Table:
    for name in DICTIONARIES:
        learn(name, sample[:2000], 0)  # compiles

    def seconds(name: str, count: int) -> str:
        return f"{cpu_seconds(lambda: learn(name, sample[:count], 0))[0]:.2f}"

    return [
        {"descriptors": str(count), **{name: seconds(name, count) for name in DICTIONARIES}}
        for count in SAMPLE_SIZES
    ]


def near_identical_patches(data: Path) -> dict[str, Array]:
    """Descriptors of the same patches as they are, shifted and noisy, from unsampled images."""
    random = np.random.default_rng(0)
    found = []
    for path in caltech_paths(data, 4000)[-IMAGES:]:
        image = read_image(path, max_side=300) / 255
        plain = image[:, :-1]
        noisy = np.clip(plain + random.normal(0, NOISE, plain.shape), 0, 1)
        versions = np.array([dense_sift(pixels)[0] for pixels in (plain, image[:, 1:], noisy)])
        textured = np.flatnonzero(np.linalg.norm(versions[0], axis=1) > 0.99)
        found.append(versions[:, random.permutation(textured)[:PATCHES_PER_IMAGE]])
    return dict(zip(("plain", "shift", "noise"), np.hstack(found), strict=True))


def unit_rows(values: Array) -> Array:
    return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-12)


def stability(sample: Array, patches: dict[str, Array]) -> Table:
    """Each cell is the mean and the standard deviation over seeds."""
    pairs = np.triu_indices(len(patches["plain"]), 1)
    table = []
    for name in DICTIONARIES:
        measures: dict[str, list[float]] = {key: [] for key in MEASURES}
        similarities = []
        for seed in SEEDS:
            atoms = unit_rows(learn(name, sample, seed))  # k-means centres are shorter
            signed = {key: sparse_encode(x, atoms, ALPHA).toarray() for key, x in patches.items()}
            codes = {key: unit_rows(np.abs(values)) for key, values in signed.items()}
            error = patches["plain"] - signed["plain"] @ atoms
            objectives = np.vecdot(error, error) / 2 + ALPHA * np.abs(signed["plain"]).sum(axis=1)
            measures["objective"].append(objectives.mean())
            for change in ("shift", "noise"):
                measures[change].append(np.vecdot(codes["plain"], codes[change]).mean())
            similarities.append((codes["plain"] @ codes["plain"].T)[pairs])
            measures["unrelated"].append(similarities[-1].mean())
        measures["seed"] = list(np.corrcoef(similarities)[np.triu_indices(len(SEEDS), 1)])
        cells = {key: f"{np.mean(x):.3f} ± {np.std(x, ddof=1):.3f}" for key, x in measures.items()}
        table.append({"dictionary": name, **cells})
    return table


def write(table: Table, path: Path, caption: str) -> None:
    """Write `path` as .csv and as .md."""
    with path.with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)
    rows = [list(table[0]), ["--:"] * len(table[0]), *(list(row.values()) for row in table)]
    text = "\n".join([caption, "", *(f"| {' | '.join(row)} |" for row in rows), ""])
    path.with_suffix(".md").write_text(text, encoding="utf-8")
    print(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="holds caltech101/")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the tables")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)

    sample = descriptor_sample(arguments.data, max(SAMPLE_SIZES))
    write(
        learning_times(sample),
        arguments.out / "learning_time",
        f"CPU seconds to learn {SIZE} atoms from Caltech-101 descriptors, one run each. Manhattan "
        f"k-medoids runs to convergence, and k-means makes at most {KMEANS_ITERATIONS} iterations.",
    )
    patches = near_identical_patches(arguments.data)
    write(
        stability(sample[:STABILITY_SAMPLE], patches),
        arguments.out / "stability",
        f"Codes of {len(patches['plain']):,} textured patches, under {SIZE} atoms from "
        f"{STABILITY_SAMPLE:,} descriptors; mean ± s.d. over {len(SEEDS)} seeds. `shift` (1 px) "
        f"and `noise` (s.d. {NOISE * 255:.0f} grey levels): the cosine between a patch's code "
        "magnitudes before and after; `unrelated`: between two different patches. `seed`: the "
        "correlation between two seeds' cosines over all pairs of patches. For `shift`, `noise` "
        "and `seed`, higher is stabler. `objective`: the mean lasso objective; lower is better.",
    )


if __name__ == "__main__":
    with single_threaded_libraries():
        main()
