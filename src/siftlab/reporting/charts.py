"""The report's charts. Each is drawn within `style()`, and saved by `save`."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import CenteredNorm, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image

from siftlab.arrays import Array
from siftlab.reporting.confusions import Confusions
from siftlab.reporting.table import Number
from siftlab.reporting.text import shortened

NAMED_CLASSES = 20  # in a confusion matrix, at most
OVERVIEW_SIDE = 250
_COLOURS = (
    "#1971c2", "#e8590c", "#2f9e44", "#9c36b5", "#c92a2a",
    "#0c8599", "#846358", "#d6336c", "#66a80f", "#495057",
)  # fmt: skip
_STAGE_COLOURS = {
    "shrink": "#ced4da",
    "features": "#a5d8ff",
    "sample": "#b2f2bb",
    "dictionary": "#51cf66",
    "prototypes": "#2b8a3e",
    "encode": "#339af0",
    "kernel": "#b197fc",
    "classify": "#ffa94d",
}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a label may hold dollar signs
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "siftlab",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "figure.dpi": 150,
    "image.interpolation": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#868e96",
    "axes.titlesize": 10,
    "legend.frameon": False,
}


@contextmanager
def style() -> Iterator[None]:
    """Our settings over matplotlib's own, whatever a user's matplotlibrc says."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def save(figure: Figure, stem: Path) -> bytes:
    """Write a PNG and an SVG file, and return the latter's bytes."""
    pixels, _ = FigureCanvasAgg(figure).print_to_buffer()
    image = Image.frombytes("RGBA", figure.canvas.get_width_height(), pixels)
    image.convert("RGB").save(f"{stem}.png", compress_level=1)
    figure.set_layout_engine(None)  # laying it out again would double the time
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    Path(f"{stem}.svg").write_bytes(file.getvalue())
    return file.getvalue()


def _panels(title: str, count: int, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure((3 + 3.2 * count, height), layout="constrained")
    figure.suptitle(shortened(title, 15 + 45 * count), x=0.01, ha="left", color="#495057", size=9)
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def cost(title: str, measure: str, scores: Sequence[Number], seconds: pd.DataFrame) -> Figure:
    """Accuracy against time, and time by stage. `seconds` has a row for each method's score."""
    figure, (dots, bars) = _panels(title, 2, max(3, 1.4 + 0.24 * len(scores)))
    totals = seconds.sum(axis=1).to_numpy()
    for number, (total, score) in enumerate(zip(totals, scores, strict=True)):
        dots.errorbar(total, score.value, score.spread, fmt="o", ms=12, color=_colour(number))
        dots.text(
            total,
            score.value,
            str(number + 1),
            c="white",
            ha="center",
            va="center_baseline",
            size=7,
        )
    dots.margins(y=0.15)
    dots.set(xlabel="CPU seconds", ylabel=f"{measure}, %")
    if totals.max() > 10 * totals.min() > 0:  # one slow method must not crowd the others
        dots.set(xscale="log", xlim=(totals.min() / 1.5, totals.max() * 1.5))
        dots.xaxis.set_major_formatter("{x:,g}")
    else:
        dots.set_xlim(0, 1.1 * totals.max() or 1)
    _percent_axis(dots)

    places, left = np.arange(len(scores)), np.zeros(len(scores))
    for stage, colour in _STAGE_COLOURS.items():
        if stage in seconds:
            bars.barh(places, seconds[stage], 0.6, left, color=colour, label=stage)
            left = left + seconds[stage].to_numpy()
    bars.set_yticks(places, [f"{shortened(m, 32)} ({n})" for n, m in enumerate(seconds.index, 1)])
    bars.set(xlabel="CPU seconds", ylim=(max(len(scores), 3) - 0.5, -0.5))
    bars.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _percent_axis(axes: Axes) -> None:
    low, high = axes.get_ylim()
    axes.set_ylim(max(low - 0.5, -2), min(high + 0.5, 100 + (high - low) / 12))
    axes.set_yticks([tick for tick in axes.get_yticks()[1:-1] if 0 <= tick <= 100])
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y", color="#e9ecef")


def learning_curves(
    title: str, sizes: Sequence[int | str], curves: dict[str, dict[str, list[Number]]]
) -> Figure:
    """A panel for each measure in `curves`, with a line for each method over the training sizes."""
    methods = list(next(iter(curves.values())))
    figure, panels = _panels(title, len(curves), max(3.2, 0.8 + 0.2 * len(methods)))
    places = np.array(range(len(sizes)) if "all" in sizes else sizes)
    for axes, (measure, by_method) in zip(panels, curves.items(), strict=True):
        lines = []
        for number, points in enumerate(by_method.values()):
            means, spreads = np.array([(point.value, point.spread or 0) for point in points]).T
            dashes = "-" if number < len(_COLOURS) else "--"
            lines += axes.plot(places, means, f"o{dashes}", ms=4, color=_colour(number))
            band = means - spreads, means + spreads
            axes.fill_between(places, *band, color=_colour(number), alpha=0.15, lw=0)
        axes.set_xticks(places, list(map(str, sizes)))
        axes.set(xlabel="training images a class", ylabel=f"{measure}, %")
        _percent_axis(axes)
    figure.legend(lines, [f" {shortened(m, 32)}" for m in methods], loc="outside right center")
    return figure


def confusion_matrix(title: str, confusions: Confusions) -> Figure:
    """Named rows for a few classes; for many, the whole matrix beside its worst part."""
    count, named = len(confusions.names), confusions.worst_classes(NAMED_CLASSES)
    has_overview = len(named) < count
    height = 4.8 if has_overview else 3 + 0.15 * count
    figure, panels = _panels(title, has_overview + (len(named) > 0), height)
    if not has_overview:
        figure.set_figwidth(height + 1)
    shading = PowerNorm(0.5, 0, 100)  # so that rare mistakes show
    if has_overview:
        extent = (0.5, count + 0.5, count + 0.5, 0.5)
        whole = 100 * confusions.overview(OVERVIEW_SIDE)
        image = panels[0].imshow(whole, "Blues", shading, extent=extent)
        panels[0].set(title=f"All {count:,} classes, in order of name", ylabel="true class")
        panels[0].set_xlabel("answer")
        for axis in panels[0].xaxis, panels[0].yaxis:
            axis.set_major_locator(MaxNLocator(4, integer=True))
    if len(named):
        axes, shares = panels[-1], 100 * confusions.matrix(named)
        image = axes.imshow(shares, "Blues", shading)
        names = [shortened(confusions.names[number], 22) for number in named]
        axes.set_xticks(
            range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor", size=8
        )
        axes.set_yticks(range(len(names)), names, size=8)
        axes.tick_params(length=0)
        if has_overview:
            axes.set_title("The most confused")
        else:
            axes.set(xlabel="answer", ylabel="true class")
            _write_cells(axes, shares, shares >= 0.5, shares > 40, digits=0)
    figure.colorbar(image, ax=panels[-1], shrink=0.6, label="% of the true class")
    return figure


def _write_cells(axes: Axes, values: Array, shown: Array, is_dark: Array, digits: int) -> None:
    for row, column in np.argwhere(shown):
        text, colour = f"{values[row, column]:.{digits}f}", "w" if is_dark[row, column] else "k"
        axes.text(column, row, text, c=colour, ha="center", va="center", size=7, in_layout=False)


def scaling_grid(title: str, measure: str, agf: pd.DataFrame) -> Figure:
    """KGEARSRG's Figures 2 and 3. `agf` has a row for each k1 and a column for each k2."""
    figure, (grid, lines) = _panels(title, 2, 3.6)
    values, k1, k2 = agf.to_numpy(), [f"{k:g}" for k in agf.index], [f"{k:g}" for k in agf.columns]
    has_plain = agf.index[0] == agf.columns[0] == 0
    centre = values[0, 0] if has_plain else values.mean()
    reach = max(values.max() - centre, 0.05)  # one collapsed setting must not bleach the others
    grid.imshow(values, "RdBu", CenteredNorm(centre, reach), origin="lower", aspect="auto")
    _write_cells(grid, values, np.isfinite(values), np.abs(values - centre) > 0.6 * reach, digits=3)
    grid.set_xticks(range(len(k2)), k2)
    grid.set_yticks(range(len(k1)), k1)
    baseline = "the plain SVM" if has_plain else "the grid's mean"
    grid.set(xlabel="k2", ylabel="k1", title=f"Blue is above {baseline}, red below")
    for number, name in enumerate(k2):
        lines.plot(k1, values[:, number], "o-", ms=4, color=_colour(number), label=f"k2 = {name}")
    if has_plain:
        lines.axhline(centre, color="#212529", ls="--", lw=1, label="plain SVM")
    lines.set(xlabel="k1", ylabel=measure)
    lines.ticklabel_format(axis="y", useOffset=False)
    lines.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
