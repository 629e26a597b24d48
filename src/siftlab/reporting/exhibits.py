"""The figures that a data set's results call for, each saved and given its caption."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

from siftlab.arrays import Array
from siftlab.classifiers.agf import agf_from_counts
from siftlab.data.images import read_image
from siftlab.evaluation.results import Repeat
from siftlab.methods.pictures import load_picture
from siftlab.methods.representing import Vectoriser, describe
from siftlab.model.evidence import best_matches
from siftlab.parallel import parallel_map
from siftlab.reporting import charts, pictures
from siftlab.reporting.confusions import Confusions, Pair
from siftlab.reporting.pages import data_address, jpeg_address
from siftlab.reporting.study import METRIC_NAMES, Study
from siftlab.reporting.text import matches_in_words
from siftlab.storage import load_arrays, picture_paths
from siftlab.words import counted

_MOST_ATOMS = 384  # nearly every one costs an image's decoding
_MOST_PAIRS = 6
_THUMBNAIL = 160


class Exhibit(NamedTuple):
    heading: str
    caption: str
    address: str  # the image itself, as a data: address


class Thumbnail(NamedTuple):
    name: str
    address: str


class Mistake(NamedTuple):
    """A confused pair, with some of the mistaken images and an example of what they were called."""

    truth: str
    answer: str
    is_refusal: bool  # then the example is the work that should have been found
    pair: Pair
    mistaken: list[Thumbnail]
    examples: list[Thumbnail]


@dataclass(frozen=True)
class Exhibits:
    """Draws one study's figures into `folder`."""

    study: Study
    folder: Path
    threads: int

    def _chart(self, name: str, heading: str, caption: str, figure: Figure) -> Exhibit:
        svg = charts.save(figure, self.folder / self.study.file_name(name))
        return Exhibit(heading, caption, data_address(svg, "svg+xml"))

    def _picture(self, name: str, heading: str, caption: str, image: Image.Image) -> Exhibit:
        image.save(self.folder / f"{self.study.file_name(name)}.png", compress_level=1)
        return Exhibit(heading, caption, jpeg_address(image))

    def _read(self, row: int, side: int) -> Array:
        return read_image(self.study.manifest.paths[row], side, colour=True)

    def _named(self, repeat: Repeat) -> str:
        size = repeat.trial.train_per_class
        return repeat.method.name + ("" if size == "all" else f" at {size} a class")

    def comparisons(self) -> Iterator[Exhibit]:
        """Accuracy against time, and learning curves."""
        study, metric = self.study, self.study.headline_metric
        seconds = study.results.timings.pivot(index="method", columns="stage", values="cpu_seconds")
        if not seconds.empty:  # the logs may have been deleted
            scores = [study.percent(method, study.sizes[-1], metric) for method in study.methods]
            seconds = seconds.reindex(study.methods).fillna(0)
            at_size = f" at {study.sizes[-1]} training images a class" * (len(study.sizes) > 1)
            caption = (
                f"The {METRIC_NAMES[metric]}{at_size}, against the CPU time of all of a method's "
                "splits, each job's start-up included. Work that methods share counts for each."
            )
            figure = charts.cost(study.title, METRIC_NAMES[metric], scores, seconds)
            yield self._chart("time", "Accuracy against time", caption, figure)
        if len(study.sizes) > 1:
            curves = {
                METRIC_NAMES[measure]: {
                    method: [study.percent(method, size, measure) for size in study.sizes]
                    for method in study.methods
                }
                for measure in (metric, "accuracy")
            }
            figure = charts.learning_curves(study.title, study.sizes, curves)
            caption = "One repeat."
            if study.protocol["repeats"] > 1:
                caption = "Means over the repeats, in bands of one standard deviation."
            yield self._chart("learning", "Learning curves", caption, figure)

    @cached_property
    def _confusions(self) -> Confusions:
        return Confusions.of(self.study.ranked[0])

    def confusion(self) -> Exhibit:
        method = self._named(self.study.ranked[0][0])
        best = ", the most accurate method here," * (len(self.study.methods) > 1)
        caption = f"What {method}{best} answered for each class, over all repeats."
        if len(self._confusions.names) > charts.OVERVIEW_SIDE:
            caption += " Neighbouring classes share a cell of the whole matrix."
        figure = charts.confusion_matrix(f"{self.study.title}: {method}", self._confusions)
        return self._chart("confusion", "Confusion matrix", caption, figure)

    def mistakes(self) -> Iterator[Mistake]:
        confusions, manifest = self._confusions, self.study.manifest

        def thumbnails(rows: list[int]) -> list[Thumbnail]:
            images = (Image.fromarray(self._read(row, _THUMBNAIL)) for row in rows)
            names = (manifest.names[row] for row in rows)
            return list(map(Thumbnail, names, map(jpeg_address, images)))

        for pair in confusions.worst_pairs(_MOST_PAIRS):
            truth, answer = confusions.names[pair.truth], confusions.names[pair.answer]
            is_refusal = confusions.is_refusal(pair.answer)
            shown = truth if is_refusal else answer
            examples = [row for row, label in enumerate(manifest.labels) if label == shown]
            examples.sort(key=lambda row: manifest.sides[row] == "test")
            images = thumbnails(pair.rows[:3]), thumbnails(examples[:1])
            yield Mistake(truth, answer, is_refusal, pair, *images)

    def insides(self) -> Iterator[Exhibit]:
        """What the methods learned: for each kind, the first or best method that has it."""
        yield from self._dictionary()
        yield from self._graphs()
        yield from self._scaling()

    def _dictionary(self) -> Iterator[Exhibit]:
        for method in self.study.methods:
            repeat = self.study.runs[method, self.study.sizes[-1]][0]
            for number, part in enumerate(repeat.method.representations):
                if part.is_dense:
                    vocabulary = load_arrays(repeat.parts[number]["vocabulary"][0])
                    if "origins" in vocabulary:
                        yield self._atoms(repeat, number, vocabulary["origins"])
                        return

    def _atoms(self, repeat: Repeat, number: int, origins: Array) -> Exhibit:
        """Each row of `origins` is an atom's image, centre (x, y) and side."""
        form = repeat.method.representations[number].features.form
        paths = picture_paths(repeat.manifest.paths, repeat.parts[number]["pictures"])
        shown = origins[:_MOST_ATOMS]

        def cut(row: int) -> list[Image.Image]:
            picture = load_picture(form, paths[row])
            return [pictures.cut_patch(picture, *place) for place in shown[shown[:, 0] == row, 1:]]

        rows = np.unique(shown[:, 0]).astype(int).tolist()
        patches = [patch for found in parallel_map(cut, rows, self.threads) for patch in found]
        share = f"{len(shown)} of the" if len(shown) < len(origins) else "The"
        caption = (
            f"{share} {counted(len(origins), 'atom')} of {repeat.method.name}. Each is the "
            "descriptor of a real patch, shown here at full contrast and sorted by direction."
        )
        return self._picture("dictionary", "The dictionary", caption, pictures.mosaic(patches))

    def _graphs(self) -> Iterator[Exhibit]:
        for repeat, *_ in self.study.ranked:
            for number, part in enumerate(repeat.method.representations):
                if part.has_prototypes:
                    vocabulary = load_arrays(repeat.parts[number]["vocabulary"][0])
                    yield from self._graph_and_matches(repeat, Vectoriser(part, vocabulary))
                    return

    def _graph_and_matches(self, repeat: Repeat, vectoriser: Vectoriser) -> Iterator[Exhibit]:
        from siftlab.graphs.snng import Snng  # only graph methods pay for importing numba

        manifest, outcome, method = repeat.manifest, repeat.outcome, repeat.method.name
        features = vectoriser.representation.features
        split = self.study.splits[repeat.trial.train_per_class]
        labels = np.array(manifest.labels)[split.fitted]
        # The outcome starts with the test images of this split, the first of its folds.
        by_score = np.argsort(outcome.score[: len(split.test)])
        by_score = by_score[np.isin(outcome.classes[outcome.best[by_score]], labels)]
        is_right = (outcome.best == outcome.truth)[by_score]
        right, wrong = by_score[is_right], by_score[~is_right]
        chosen = {
            ("matches", "The matches behind a typical decision"): right[len(right) // 2 :],
            ("mismatches", "The matches behind the strongest false lead"): wrong[::-1],
        }

        row = split.fitted[0]
        picture = load_picture(features.form, manifest.paths[row])
        graph = features(picture)
        joined = Snng(graph).paths == 1
        caption = (
            f"{manifest.names[row]} as {method} sees it (the KGEARSRG paper's Figure 1): "
            f"{counted(len(np.unique(graph['region_map'])), 'region')}, linked where they touch, "
            f"and {counted(len(joined), 'keypoint')} with {counted(joined.sum() // 2, 'edge')}."
        )
        drawn = pictures.draw_graph(picture, graph, joined)
        yield self._picture("graph", "An image and its graph", caption, drawn)

        for (name, heading), candidates in chosen.items():
            for at in candidates[:1]:
                row, answer = outcome.rows[at], outcome.classes[outcome.best[at]]
                graph = describe(features, manifest.paths[row])
                best, matches = best_matches(vectoriser, graph, np.flatnonzero(labels == answer))
                photo, model = (self._read(r, pictures.SIDE) for r in (row, split.fitted[best]))
                verdict = "answered" if outcome.accepted[at] else "refused it, but came nearest to"
                caption = (
                    f"{manifest.names[row]} (left) shows “{manifest.labels[row]}”. {method} "
                    f"{verdict} “{answer}” (right). {matches_in_words(matches)}"
                )
                drawn = pictures.draw_matches(photo, model, matches)
                yield self._picture(name, heading, caption, drawn)

    def _scaling(self) -> Iterator[Exhibit]:
        for repeats in self.study.ranked:
            if {"k1", "k2"} & repeats[0].method.classifier.settings.get("tune", {}).keys():
                caption = (
                    f"The AGF of {self._named(repeats[0])} under each k1 and k2, averaged over the "
                    "problems (the KGEARSRG paper's Figures 2 and 3). At k1 = k2 = 0, AKS is the "
                    "plain SVM with the same C and gamma. Every point is scored on the test "
                    "images, so the best of them is optimistic."
                )
                agf = scaling_grid(repeats, self.study.agf_form)
                figure = charts.scaling_grid(self.study.title, f"AGF, {self.study.agf_form}", agf)
                yield self._chart("scaling", "AKS against the plain SVM", caption, figure)
                return


def scaling_grid(repeats: list[Repeat], form: str) -> pd.DataFrame:
    """The mean AGF of the tested problems, k1 by k2; the best, where other settings vary too."""
    settings, points = repeats[0].method.classifier.settings, []
    for number, tried in enumerate(repeats[0].outcome.grid.tolist()):
        counts = [repeat.outcome.grid_counts[number] for repeat in repeats]
        tp, fp, fn, tn = np.concatenate(counts, axis=1)
        agf = agf_from_counts(tp, fp, fn, tn, form).sum() / max(np.count_nonzero(tp + fn), 1)
        points.append(settings | json.loads(tried) | {"agf": agf})
    return pd.DataFrame(points).groupby(["k1", "k2"])["agf"].max().unstack()
