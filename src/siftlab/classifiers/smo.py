"""The soft-margin SVM on a kernel matrix, by sequential minimal optimisation.

With the signed duals u = α·y, the problem is to minimise ½ uᵀK′u − yᵀu, where Σu = 0 and each u
lies between 0 and y · cost. K′ = D K D (Eq. 13) is never formed: a step scales the two rows that
it reads. The pair for a step is chosen by its second-order gain (Fan, Chen and Lin, 2005).
"""

import numpy as np

from siftlab.arrays import Array
from siftlab.jit import kernel

TOLERANCE = 1e-4  # on the optimality conditions, in units of the margin
MAX_STEPS = 10_000_000
LEAST_CURVATURE = 1e-12  # equal rows, or rows scaled to nothing, have none


def solve(gram: Array, scale: Array, positive: Array, costs: Array) -> tuple[Array, float]:
    """The signed duals and the bias. `gram` has a unit diagonal; `scale` is D of each row."""
    residual = np.where(positive, 1.0, -1.0)  # y − K′u
    lower, upper = np.where(positive, 0, -costs), np.where(positive, costs, 0)
    duals = np.zeros(len(positive))
    _descend(gram, scale, lower, upper, duals, residual)

    can_rise, can_fall = duals < upper, duals > lower
    on_margin = can_rise & can_fall
    if on_margin.any():
        return duals, float(residual[on_margin].mean())
    # Any bias between these limits is optimal. With rows of one side only, there is one limit.
    limits = [np.sort(residual[can_rise])[-1:], np.sort(residual[can_fall])[:1]]
    return duals, float(np.concatenate(limits).mean())


@kernel()
def _descend(
    gram: Array, scale: Array, lower: Array, upper: Array, duals: Array, residual: Array
) -> None:
    """Move weight from one dual to another, in place, until no pair gains from it."""
    size = len(duals)
    for _ in range(MAX_STEPS):
        rising, highest = -1, -np.inf
        for row in range(size):
            if residual[row] > highest and duals[row] < upper[row]:
                rising, highest = row, residual[row]

        falling, best_gain, step, widest_gap = -1, 0.0, 0.0, 0.0
        for row in range(size):
            gap = highest - residual[row]
            if gap > 0 and duals[row] > lower[row]:
                widest_gap = max(widest_gap, gap)
                cross = scale[rising] * gram[rising, row] * scale[row]
                curvature = max(scale[rising] ** 2 + scale[row] ** 2 - 2 * cross, LEAST_CURVATURE)
                if gap * gap > best_gain * curvature:
                    falling, best_gain, step = row, gap * gap / curvature, gap / curvature
        if widest_gap < TOLERANCE:
            return

        headroom, legroom = upper[rising] - duals[rising], duals[falling] - lower[falling]
        step = min(step, headroom, legroom)
        duals[rising] = upper[rising] if step == headroom else duals[rising] + step
        duals[falling] = lower[falling] if step == legroom else duals[falling] - step
        up, down = step * scale[rising], step * scale[falling]
        for row in range(size):
            residual[row] -= scale[row] * (up * gram[rising, row] - down * gram[falling, row])
