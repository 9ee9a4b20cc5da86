"""Quick lower bounds on squared distances, and the exact distances that follow them up.

|a - b|² = |a|² - 2 a·b + |b|² takes one matrix product for all pairs, and float32 doubles its
speed. But its terms can cancel, so it only rules candidates out. Exact distances choose the winner.

With d features and unit roundoff u, the formula errs by at most (3d + 10) u (|a|² + |b|²). We give
each row a *slack* of (4d + 64) u |a|². Then the formula less both slacks is a lower bound, and the
formula plus both is an upper bound. Projecting on m orthonormal axes only shortens distances, so
the lower bound survives it, with 1 + √m times the slack for the projection's own rounding.
"""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks

ROUNDOFF = {np.float32: 2.0**-24, np.float64: 2.0**-50}  # the exact distance is rounded too
UNDERFLOW = 2.0**-100  # more than all that can vanish below float32's smallest number, 2⁻¹²⁶


def middle_of(rows: Floats) -> Floats:
    """A point to measure from, which keeps the slack small: the median of a sample."""
    sample = np.sort(rows[:: 1 + len(rows) // 64], axis=0)
    return sample[len(sample) // 2].astype(np.result_type(rows, np.float32))


def rough_rows(
    rows: Floats, axes: Floats | None = None, dtype: Any = np.float32
) -> tuple[Floats, Floats, Floats]:
    """The rows in `dtype`, projected if there are axes; each |a|² less its slack; and the slack."""
    rough = rows.astype(dtype, copy=False)
    squares = np.vecdot(rough, rough)
    slack = (4 * rows.shape[-1] + 64) * ROUNDOFF[dtype] * squares + UNDERFLOW
    if axes is not None:
        rough = rough @ axes
        squares, slack = np.vecdot(rough, rough), slack * (1 + axes.shape[1] ** 0.5)
    return rough, squares - slack, slack


def pair_squares(A: Floats, rows_a: Ints, B: Floats, rows_b: Ints) -> Floats:
    """The squared distance from each of `A[rows_a]` to its partner in `B[rows_b]`, as `cdist`'s."""
    squared, zero = np.empty(len(rows_a)), np.zeros((1, A.shape[1]))
    are_bytes = A.dtype == B.dtype == np.uint8
    for part in blocks(len(rows_a), A.shape[1] // (8 if are_bytes else 1) + 1):
        a, b = A.take(rows_a[part], axis=0), B.take(rows_b[part], axis=0)
        if are_bytes:  # several times quicker: float32 adds whole numbers exactly below 2²⁴
            gaps = (np.maximum(a, b) - np.minimum(a, b)).astype(np.float32)
            squared[part] = np.vecdot(gaps, gaps)
        if not are_bytes or squared[part].max() >= 2**24:
            squared[part] = cdist(np.subtract(a, b, dtype=float), zero, "sqeuclidean")[:, 0]
    return squared


def exponent_into_range(*tables: Floats) -> int:
    """The power of two, a factor that changes no digit, that lets float32 hold the squares."""
    largest = max(max(float(X.max(initial=0)), -float(X.min(initial=0))) for X in tables)
    exponent = int(np.frexp(largest)[1])
    return 0 if -10 < exponent <= 48 else 48 - exponent
