"""The two steps of k-means on a large table, sparing the many points that stay where they are."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks, map_blocks
from labkit.models.shortcuts.bounds import middle_of, rough_rows

Assign = Callable[[Floats, Floats], Ints]
WORTH_A_THREAD = 2**21  # values


class LazySteps:
    """`assign` and `update_centres` for one table X, remembering what they can from call to call.

    A point's margin is a lower bound on how much nearer its own centre is than another. By the
    triangle inequality it shrinks by no more than the two centres move, so the point is skipped
    until it runs out. Long rows keep a margin to every centre (Elkan, 2003), and short rows only
    the least (Hamerly, 2010). The `plain` assignment settles the close calls.
    """

    @np.errstate(all="ignore")
    def __init__(self, X: Floats, k: int, plain: Assign) -> None:
        n, d = X.shape
        self.plain, self.origin = plain, middle_of(X).astype(float)
        spread = np.median(np.square(X[:: 1 + n // 64] - self.origin).sum(axis=1))
        if X.dtype != np.float64 and self.origin @ self.origin < 10 * spread:
            self.rough, self.origin = X, np.zeros(d)  # images, for one, need no centred copy
        else:
            self.rough = np.subtract(X, self.origin, out=np.empty((n, d), np.float32))
        parts = [rough_rows(self.rough[block])[1:] for block in blocks(n, d)]
        self.squares, self.slack = np.hstack(parts)
        self.margins = np.zeros((k if 4 * k < d else 1, n), np.float32)
        self.labels = np.zeros(n, np.intp)
        self.centres: Floats = np.zeros((k, d))
        self.sums, self.summed, self.largest = np.zeros((k, d)), np.full(n, -1), 0.0

    @np.errstate(all="ignore")
    def assign(self, X: Floats, centres: Floats) -> Ints:
        moves = (np.linalg.norm(centres - self.centres, axis=1) * 1.001 + 1e-37).astype(np.float32)
        self.margins *= 1 - 1e-6  # this, like the extra on each move, allows for rounding
        self.margins += self._least(-moves[:, None])
        self.margins -= moves.take(self.labels)
        self.centres, self.labels = centres, self.labels.copy()
        unsure = _without_margin(self.margins)
        parts = blocks(len(unsure), X.shape[1] + 4 * len(centres), WORTH_A_THREAD)
        map_blocks(lambda block: self._reassign(X, unsure[block]), parts)
        return self.labels

    def _least(self, by_centre: Floats) -> Floats:
        return by_centre if len(self.margins) > 1 else by_centre.min(axis=0, keepdims=True)

    @np.errstate(all="ignore")
    def _reassign(self, X: Floats, rows: Ints) -> None:
        centres, squares, slack = rough_rows(self.centres - self.origin)
        lower, doubled = np.empty((len(centres), len(rows)), np.float32), -2 * centres.T
        for block in blocks(len(rows), X.shape[1]):
            rough = self.rough.take(rows[block], axis=0).astype(np.float32, copy=False)
            lower[:, block] = (rough @ doubled).T  # BLAS is quicker with the long side first
        lower += self.squares.take(rows)
        lower += squares[:, None]
        labels, least, columns = self.labels.take(rows), lower.min(axis=0), np.arange(len(rows))
        changed = np.flatnonzero(lower[labels, columns] != least)
        labels[changed] = lower[:, changed].argmin(axis=0)
        upper = least + 2 * (self.slack.take(rows) + slack[labels])
        lower[labels, columns] = np.inf
        # No move would use up an infinite margin, so those that overflow are made finite.
        margins = np.sqrt(np.minimum(self._least(lower), 1e30)) - np.sqrt(upper)
        if len(close := _without_margin(margins)):
            labels[close] = self.plain(X[rows[close]], self.centres)
        self.labels[rows], self.margins[:, rows] = labels, margins

    def update_centres(self, X: Floats, labels: Ints, centres: Floats) -> Floats:
        """The means, from sums that change only by the points that came or went."""
        moved = np.flatnonzero(labels != self.summed)
        if amend := len(moved) < len(X) / 3:
            for block in blocks(len(moved), X.shape[1] // 4 + 1):
                rows = X[moved[block]].astype(float, copy=False)
                self.sums += _sums(rows, labels[moved[block]], len(centres))
                self.sums -= _sums(rows, self.summed[moved[block]], len(centres))
                self.largest = max(self.largest, rows.max(), -rows.min())
        # A huge point that leaves a cluster takes the sum's digits with it, so then start afresh.
        if not amend or self.largest > 1000 * abs(self.sums).max(axis=1).min():
            parts = blocks(len(X), X.shape[1] // 4 + 1)
            self.sums = np.sum([_sums(X[b], labels[b], len(centres)) for b in parts], axis=0)
            self.largest = 0.0
        self.summed, sizes = labels, np.bincount(labels, minlength=len(centres))[:, None]
        return np.where(sizes, self.sums / np.maximum(sizes, 1), centres)


def _without_margin(margins: Floats) -> Ints:
    """NaN counts as none: it comes of a bound below zero, or of numbers too large for float32."""
    return np.flatnonzero(~(margins.min(axis=0) > 0))


def _sums(X: Floats, labels: Ints, k: int) -> Floats:
    """The sum of each cluster's rows. They are added in order, so every machine rounds alike."""
    return csc_array((np.ones(len(X)), labels, np.arange(len(X) + 1)), shape=(k, len(X))) @ X
