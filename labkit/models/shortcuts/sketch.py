"""Rough squared distances from one float32 product, and a proof of how rough they can be.

A row's sketch is the row less a centre, in float32, and perhaps projected on a few orthonormal
axes. Projecting only shortens distances, so a row that looks far is far, but for rounding.

Let a query and a training row, measured from the centre, be a and b, at most r apart. Then
|a| + |b| <= 2|a| + r, which we call the span. With u = 2⁻²⁴, d columns and m in the sketch:

1. Rounding moves the sketch of x by at most u|x|, or by √m (d + 1) u|x| if it is projected.
   So the two sketches are at most r + drift * span apart.
2. Their squared distance is taken as |a|² - 2 a·b + |b|². In any order of summing, the rounding
   errors of the three terms and their sum come to at most (2m + 2) u * span².

`Sketch.ceiling` doubles both allowances. That covers the terms in u², the axes' own rounding and
the float64 rounding of r, for up to a million columns.
"""

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks, map_blocks, one_blas_thread

ROUNDING = 2.0**-24
UNDERFLOW = 2.0**-100  # more than all that can vanish below float32's smallest number, 2⁻¹²⁶
SAMPLE_ROWS = 1500
ENOUGH_VARIANCE = 0.85


class Sketch:
    """A way to shrink rows that is most precise near `centre`."""

    def __init__(self, centre: Floats, axes: Floats | None = None) -> None:
        self.centre, self.axes = centre, axes
        self.width = len(centre) if axes is None else axes.shape[1]

    def of_train(self, train: Floats, order: Ints) -> Floats:
        """A row (-2b, |b|², 1) for each of `train[order]`."""
        sketches = np.ones((len(order), self.width + 2), np.float32)

        def fill(block: slice) -> None:
            b = self._project(self._centred(train.take(order[block], axis=0)))
            np.multiply(b, -2, out=sketches[block, :-2])
            sketches[block, -2] = np.vecdot(b, b)

        map_blocks(fill, blocks(len(order), train.shape[1], 2**19))
        return sketches

    def of_queries(self, queries: Floats) -> tuple[Floats, Floats]:
        """A row (a, 1, |a|²) for each query, and the query's distance from the centre."""
        centred = self._centred(queries)
        a = self._project(centred)
        sketches = np.column_stack([a, np.ones(len(a), np.float32), np.vecdot(a, a)])
        return sketches, np.sqrt(np.vecdot(centred, centred), dtype=float)

    def ceiling(self, radius: Floats, from_centre: Floats) -> Floats:
        """The most that a row within `radius` of a query can have as rough squared distance."""
        span = 2 * from_centre + radius
        drift = 1 if self.axes is None else self.width**0.5 * (len(self.centre) + 1)
        apart = radius + 2 * drift * ROUNDING * span
        return apart**2 + 2 * (2 * self.width + 2) * ROUNDING * span**2 + UNDERFLOW

    def _centred(self, rows: Floats) -> Floats:
        return (rows - self.centre).astype(np.float32, copy=False)

    def _project(self, centred: Floats) -> Floats:
        return centred if self.axes is None else centred @ self.axes


def middle_of(rows: Floats) -> Floats:
    """A sample's median, which stays inside the largest cluster where a mean would not."""
    sample = np.sort(rows[:: 1 + len(rows) // 64], axis=0)
    return sample[len(sample) // 2].astype(np.result_type(rows, np.float32))


def main_axes(train: Floats, n_queries: int, k: int) -> Floats | None:
    """A few axes that hold most of the variance, if there are such and they repay the finding."""
    # More axes cost time on every row, and save it on the rows that come close to the k nearest.
    count = min(126 if len(train) > 500 * k else 190, train.shape[1] // 4)
    if count < 32 or min(len(train), n_queries) < SAMPLE_ROWS:
        return None
    with one_blas_thread():  # in such small steps, threads mostly wait for each other
        return _principal_axes(train[:: len(train) // SAMPLE_ROWS], count)


def _principal_axes(sample: Floats, count: int) -> Floats | None:
    sample = sample - sample.mean(axis=0, dtype=float)
    sample = (sample / (np.linalg.norm(sample) or 1)).astype(np.float32)
    axes = sample[:: len(sample) // count][:count].T
    for _ in range(2):  # multiplying by the covariance turns any axes towards the principal ones
        axes = np.linalg.qr((sample.T @ (sample @ axes)).astype(float)).Q.astype(np.float32)
        if np.linalg.norm(sample @ axes) ** 2 < ENOUGH_VARIANCE:
            return None
    return axes
