"""The one-vs-all squared-hinge SVM on the histogram-intersection kernel, as SPM uses it."""

from siftlab.arrays import Arrays
from siftlab.classifiers import svm_newton
from siftlab.classifiers.interface import Decision, Training
from siftlab.classifiers.one_vs_all import Problems, decision
from siftlab.classifiers.vectors import Vectors

KERNEL = "intersection"


def fit(data: Training, *, seed: int, threads: int, C: float, class_weight: str) -> Arrays:
    """The `support` vectors, and their `coefficients` for each class that is `trained`."""
    problems = Problems.of(data, C, class_weight)
    support, coefficients = svm_newton.solve(data.vectors, KERNEL, problems, threads)
    values = support.scaled_for(KERNEL).array()
    return {"support": values, "coefficients": coefficients, "trained": problems.trained}


def decide(state: Arrays, vectors: Vectors) -> Decision:
    """Each class's response: the sum of a * (k(support vector, x) + 1)."""
    support = Vectors.of(state["support"])
    responses = svm_newton.respond(support, state["coefficients"], vectors, KERNEL, threads=1)
    return decision(responses, state["trained"])


def holdout(
    data: Training, test: Vectors, *, seed: int, threads: int, C: float, class_weight: str
) -> Decision:
    """`fit`, then `decide`; a stored Gram matrix spares reading any vector."""
    return svm_newton.holdout(data, test, KERNEL, Problems.of(data, C, class_weight), threads)
