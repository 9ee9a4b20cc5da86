"""Ruling out, with rough distances, the rows that cannot be among a query's nearest."""

import threading

import numpy as np

from labkit.arrays import Bools, Floats, Ints
from labkit.models.shortcuts.distances import pair_distances
from labkit.models.shortcuts.sketch import Sketch

MOST_LAYERS = 32


class Shortlister:
    """The training rows' sketches, shuffled and stacked in layers.

    The rows at one place in all the layers make a pile. A pile's least rough distance can rule
    out the whole pile, so most rough distances are looked at just once.
    """

    def __init__(self, train: Floats, k: int, sketch: Sketch) -> None:
        self.train, self.k, self.sketch = train, k, sketch
        # A projection misjudges the order more, so it takes more guesses to get a tight radius.
        self.n_guesses = k if sketch.axes is None else min(len(train), k + k // 2 + 4)
        n_layers = min(MOST_LAYERS, max(1, len(train) // (12 * self.n_guesses)))
        n_piles = -(-len(train) // n_layers)
        order = np.resize(np.random.default_rng(0).permutation(len(train)), n_layers * n_piles)
        sketches = sketch.of_train(train, order)
        sketches[len(train) :, -2] = np.finfo(np.float32).max / 2  # these only fill up the layers
        self.row_at = order.reshape(n_layers, n_piles)
        self.layers = sketches.reshape(n_layers, n_piles, -1)
        self._scratch = threading.local()

    def shortlist(self, queries: Floats) -> tuple[Ints, Ints, Floats, Bools]:
        """(query, row, true distance) for pairs that include each query's k nearest.

        Last comes which queries are crowded: too many rows looked near, so they have only guesses.
        """
        sketches, from_centre = self.sketch.of_queries(queries)
        rough, least = self._rough_distances(sketches)

        # Any k rows give a radius that holds the k nearest, and good guesses give a small one.
        asking: Ints = np.repeat(np.arange(len(queries)), self.n_guesses)
        piles: Ints = np.argpartition(least, self.n_guesses - 1)[:, : self.n_guesses].ravel()
        layers = _piles_of(rough, asking, piles).argmin(axis=0)
        guesses = self._measured(queries, asking, layers, piles)
        radius = np.sort(guesses[2].reshape(len(queries), -1))[:, self.k - 1]
        rough[layers, asking, piles] = np.inf  # not to be measured twice

        ceiling = self.sketch.ceiling(radius, from_centre).astype(np.float32)
        open_piles = least <= ceiling[:, None]
        crowded = self._crowded(open_piles)
        open_piles[crowded] = False
        asking, piles = _true_cells(open_piles)
        layers, pairs = _true_cells(_piles_of(rough, asking, piles) <= ceiling[asking])
        others = self._measured(queries, asking[pairs], layers, piles[pairs])

        asking, rows, distances = (np.concatenate(both) for both in zip(guesses, others))
        inside = distances <= radius[asking]
        return asking[inside], rows[inside], distances[inside], crowded

    def _rough_distances(self, sketches: Floats) -> tuple[Floats, Floats]:
        """All of them, as layers x queries x piles, and the least in each pile."""
        shape = len(self.layers), len(sketches), self.layers.shape[1]
        rough = getattr(self._scratch, "rough", None)  # fresh memory is slow, so reuse the last
        if rough is None or rough.shape != shape:
            rough = self._scratch.rough = np.empty(shape, np.float32)
        least = np.full_like(rough[0], np.inf)
        for layer, products in zip(self.layers, rough):
            np.matmul(sketches, layer.T, out=products)
            np.minimum(least, products, out=least)  # now, while they are still in the cache
        return rough, least

    def _measured(
        self, queries: Floats, asking: Ints, layers: Ints, piles: Ints
    ) -> list[np.ndarray]:
        rows = self.row_at[layers, piles]
        return [asking, rows, pair_distances(self.train, rows, queries, asking)]

    def _crowded(self, open_piles: Bools) -> Bools:
        """Those with long shortlists, if measuring them would cost more than a second search."""
        limit = 3 * self.n_guesses + 20 + len(self.train) // (4 * MOST_LAYERS)
        if np.count_nonzero(open_piles) <= limit * len(open_piles):
            return np.zeros(len(open_piles), bool)
        return open_piles.sum(axis=1) > limit


def _piles_of(rough: Floats, asking: Ints, piles: Ints) -> Floats:
    """`rough[:, asking, piles]`, which NumPy does faster with one index."""
    return rough.reshape(len(rough), -1).take(asking * rough.shape[2] + piles, axis=1)


def _true_cells(table: Bools) -> tuple[Ints, Ints]:
    """`np.nonzero(table)`, which NumPy does faster in one dimension."""
    return np.divmod(np.flatnonzero(table), table.shape[1])
