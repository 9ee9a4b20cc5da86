"""The two steps of k-means, sparing the work on the many points that stay where they are."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from labkit.arrays import Floats, Ints
from labkit.models.clusters import cluster_sums
from labkit.models.shortcuts.blocks import blocks, map_blocks
from labkit.models.shortcuts.distances import pair_distances
from labkit.models.shortcuts.floors import Floors

SMALL = 10_000  # a table of fewer values than this needs no shortcut
WORTH_A_THREAD = 2**21  # values


def nearest_centres(X: Floats, centres: Floats) -> Ints:
    """Each row's nearest centre, from plain differences."""
    parts = blocks(len(X), max(centres.shape))
    return np.concatenate([cdist(X[b], centres, "sqeuclidean").argmin(axis=1) for b in parts])


def squared_errors(X: Floats, centres: Floats, labels: Ints) -> Floats:
    """Each row's squared distance to the centre that its label names."""
    rows, parts = np.arange(len(X)), blocks(len(X), X.shape[1], WORTH_A_THREAD)
    distances = map_blocks(lambda b: pair_distances(X, rows[b], centres, labels[b]), parts)
    return np.concatenate(distances) ** 2


def assigner(X: Floats, k: int, box: tuple[Floats, Floats]) -> Callable[[Floats], Ints]:
    """A function from centres to each row's nearest."""
    return partial(nearest_centres, X) if X.size < SMALL or k == 1 else _Margins(X, k, box)


class _Margins:
    """Gives what `nearest_centres` does, for centres that move a little from call to call.

    A point's margin is how much nearer its own centre is than another, at the least. Two centres
    can use up no more of it than they move, so a point is looked at only when a margin runs out.
    """

    def __init__(self, X: Floats, k: int, box: tuple[Floats, Floats]) -> None:
        n, d = X.shape
        self.X, self.floors = X, Floors(X, *box)
        self.rough = X if X.dtype == np.uint8 else np.empty((n, d), np.float32)
        self.squares = np.empty(n, np.float32)
        for block in blocks(n, d):
            if self.rough is not X:
                self.rough[block] = self.floors.rough(X[block])
            self.squares[block] = self.floors.squares(self.rough[block].astype(np.float32))
        # A margin to each centre pays where rows are long; elsewhere only the least is kept.
        self.margins = np.zeros((k if 4 * k < d else 1, n), np.float32)
        self.labels = np.zeros(n, np.intp)
        self.centres: Floats = np.zeros((k, d))

    def __call__(self, centres: Floats) -> Ints:
        with np.errstate(all="ignore"):
            moves = np.linalg.norm(centres - self.centres, axis=1) * self.floors.scale
            moves = (moves * 1.001).astype(np.float32)
            self.margins *= 1 - 1e-6  # both factors allow for rounding
            self.margins += self._least(-moves[:, None])
            self.margins -= moves.take(self.labels)
        self.centres, self.labels = centres, self.labels.copy()
        unsure = _without_margin(self.margins)
        parts = blocks(len(unsure), self.X.shape[1] + 4 * len(centres), WORTH_A_THREAD)
        map_blocks(lambda block: self._look_at(unsure[block]), parts)
        return self.labels

    def _least(self, by_centre: Floats) -> Floats:
        return by_centre if len(self.margins) > 1 else by_centre.min(axis=0, keepdims=True)

    @np.errstate(all="ignore")
    def _look_at(self, rows: Ints) -> None:
        """Renew these rows' labels and margins. Plain differences settle the close calls."""
        centres = self.floors.rough(self.centres)
        centre_squares, squares = self.floors.squares(centres), self.squares.take(rows)
        products, doubled = np.empty((len(centres), len(rows)), np.float32), -2 * centres.T
        for block in blocks(len(rows), centres.shape[1]):
            rough = self.rough.take(rows[block], axis=0).astype(np.float32, copy=False)
            products[:, block] = (rough @ doubled).T  # BLAS is quicker with the long side first
        floors = self.floors.complete(products, centre_squares, squares)
        labels, least, columns = self.labels.take(rows), floors.min(axis=0), np.arange(len(rows))
        changed = np.flatnonzero(floors[labels, columns] != least)
        labels[changed] = floors[:, changed].argmin(axis=0)
        ceilings = least + self.floors.doubt(squares) + self.floors.doubt(centre_squares)[labels]
        floors[labels, columns] = np.inf
        # No move would use up an infinite margin, so those that overflow are made finite.
        margins = np.sqrt(np.minimum(self._least(floors), 1e30)) - np.sqrt(ceilings)
        if len(close := _without_margin(margins)):
            labels[close] = nearest_centres(self.X[rows[close]], self.centres)
        self.labels[rows], self.margins[:, rows] = labels, margins


def _without_margin(margins: Floats) -> Ints:
    """NaN counts as none: it comes of a floor below zero, or a centre too far off for float32."""
    return np.flatnonzero(~(margins.min(axis=0) > 0))


class RunningMeans:
    """Gives the clusters' means, from sums that change only by the points that came or went."""

    def __init__(self, X: Floats, box: tuple[Floats, Floats]) -> None:
        # The corner of the box nearest to zero takes off a large offset, and lengthens no row.
        self.X, self.origin = X, np.clip(0, *box)
        self.labels: Ints | None = None
        self.width = X.shape[1] // 4 + 1  # sums gain from larger blocks than distances do

    def __call__(self, labels: Ints, centres: Floats) -> Floats:
        """The new centres. An empty cluster keeps its old one."""
        sizes = np.bincount(labels, minlength=len(centres))[:, None]
        if self.X.size < SMALL or not self._amend_sums(labels, sizes):
            self.sums, self.largest = np.zeros_like(centres), 0.0
            for block in blocks(len(labels), self.width):
                self.sums += cluster_sums(self._rows(block), labels[block], len(centres))
        self.labels = labels
        return np.where(sizes, self.origin + self.sums / np.maximum(sizes, 1), centres)

    def _rows(self, which: slice | Ints) -> Floats:
        rows = self.X[which]
        return rows - self.origin if self.origin.any() else rows.astype(float, copy=False)

    def _amend_sums(self, labels: Ints, sizes: Ints) -> bool:
        """False if that is more work than adding up afresh, or has cost the sums their digits."""
        if self.labels is None:
            return False
        moved = np.flatnonzero(labels != self.labels)
        if len(moved) > len(labels) / 3:
            return False
        for block in blocks(len(moved), self.width):
            rows = self._rows(moved[block])
            self.sums += cluster_sums(rows, labels[moved[block]], len(sizes))
            self.sums -= cluster_sums(rows, self.labels[moved[block]], len(sizes))
            self.largest = max(self.largest, float(rows.max()), -float(rows.min()))
        return self.largest < 1000 * float(np.abs(self.sums).max(axis=1).min())
