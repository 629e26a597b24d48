"""Remake the README's picture from the demo's figures: `make demo`, then run this file.

python docs/demo_picture.py results/demo/figures docs/demo.png
"""

import sys

from PIL import Image

WIDTH, GAP = 1086, 8
ATOM_ROWS, ATOM_PITCH = 2, 34


def main(figures: str, target: str) -> None:
    atoms = Image.open(f"{figures}/demo_classes-dictionary.png")
    graph = Image.open(f"{figures}/demo_catalogue-graph.png")
    matches = Image.open(f"{figures}/demo_catalogue-matches.png")
    regions = graph.crop((graph.width // 3 + GAP, 0, 2 * graph.width // 3 - GAP, graph.height))
    regions.thumbnail((WIDTH, matches.height))

    top = Image.new("RGB", (matches.width + 12 + regions.width, matches.height), "white")
    top.paste(matches)
    top.paste(regions, (matches.width + 12, 0))
    strip = atoms.crop((0, 0, atoms.width, ATOM_ROWS * ATOM_PITCH - 2))
    top, strip = (row.resize((WIDTH, WIDTH * row.height // row.width)) for row in (top, strip))
    whole = Image.new("RGB", (WIDTH, top.height + GAP + strip.height), "white")
    whole.paste(top)
    whole.paste(strip, (0, top.height + GAP))
    # A palette keeps the file small.
    palette = whole.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
    whole.quantize(palette=palette).save(target, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
