"""The linkages that measure between centres, and so need no table of distances."""

from collections.abc import Iterator
from math import sqrt
from typing import Any

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.clusters import Pair, bounding_box
from labkit.models.shortcuts.floors import Floors

CENTRE_LINKAGES = ("ward", "centroid", "median")
FAR_AWAY = 1e20  # as a rough row's square, this hides a cluster that has been merged
BLOCK = 128


class Centres:
    """The clusters' centres, oldest first.

    Each is one of its members plus an offset, so it loses no digits far from the origin.
    Floors rule out most clusters as the nearest, and plain differences decide among the rest.
    """

    def __init__(self, points: Floats, sizes: dict[int, int], linkage: str) -> None:
        low, high = bounding_box(points)
        varying = np.flatnonzero(low < high)  # a constant column adds nothing to any distance
        points = points.take(varying, axis=1)
        n, d = points.shape
        self.linkage, self.clusters = linkage, list(sizes)
        self.place_of = {cluster: place for place, cluster in enumerate(sizes)}
        self.members, self.offsets = points, np.zeros((n, d))
        self.floors = Floors(points, low[varying], high[varying])
        room = n + n // 8 + 64
        self.row_at = np.resize(np.arange(n), room)  # the row of `members` and `offsets`
        self.halves = np.resize(0.5 / np.array(list(sizes.values())), room)  # 1 / (2 size)
        # Products with short rows are quicker when the columns lie together in memory.
        self.rough = np.zeros((room, d), np.float32, order="F" if d < 100 else "C")
        self.rough[:n] = self.floors.rough(points)
        self.squares = self.floors.squares(self.rough)

    def first_pairs(self) -> Iterator[Pair]:
        for start in range(1, len(self.clusters), BLOCK):
            stop = min(start + BLOCK, len(self.clusters))
            for place, floors in enumerate(self._floors(slice(start, stop), stop), start):
                yield self._nearest(place, floors[:place])

    def pair_with_older(self, cluster: int) -> Pair | None:
        if cluster == next(iter(self.place_of)):
            return None
        place = self.place_of[cluster]
        return self._nearest(place, self._floors(place, place))

    def merge(self, a: int, b: int, new: int, share: float) -> None:
        """Replace clusters `a` and `b` by `new`, of whose points `b` has this share."""
        place_a, place_b = self.place_of.pop(a), self.place_of.pop(b)
        row, half = self.row_at[place_a], self.halves[place_b] * share
        pull = 0.5 if self.linkage == "median" else share
        self.offsets[row] += pull * self._gaps(place_a, place_b)
        self.squares[place_a] = self.squares[place_b] = FAR_AWAY
        if len(self.clusters) > len(self.place_of) * 9 // 8 + 60:
            self._close_ranks()
        place = self.place_of[new] = len(self.clusters)
        self.clusters.append(new)
        self.row_at[place], self.halves[place] = row, half
        self.rough[place] = rough = self.floors.rough(self.members[row], self.offsets[row])
        self.squares[place] = self.floors.squares(rough)

    def _floors(self, places: int | slice, stop: int) -> Floats:
        products = (-2 * self.rough[places]) @ self.rough[:stop].T
        return self.floors.complete(products, self.squares[places], self.squares[:stop])

    def _gaps(self, place: int, others: Any) -> Floats:
        row, rows = self.row_at[place], self.row_at[others]
        return (self.members[rows] - self.members[row]) + (self.offsets[rows] - self.offsets[row])

    def _squared_distances(self, place: int, others: np.integer | Ints) -> Any:
        # No BLAS here: its rounding differs between processors, and would break ties differently.
        squared = np.add.reduce(np.square(self._gaps(place, others)), axis=-1)
        if self.linkage == "ward":  # twice the inertia that the merge would add
            return squared / (self.halves[place] + self.halves[others])
        return squared

    def _nearest(self, place: int, floors: Floats) -> Pair:
        if self.linkage == "ward":
            floors = floors / (self.halves[place] + self.halves[:place])
        best = floors.argmin()
        least = self._squared_distances(place, best)
        rivals = (floors <= float(least * self.floors.scale**2)).nonzero()[0]
        if len(rivals) > 1:
            squared = self._squared_distances(place, rivals)
            first = squared.argmin()
            best, least = rivals[first], squared[first]
        return sqrt(least), self.clusters[place], self.clusters[best]

    def _close_ranks(self) -> None:
        """Drop the places of merged clusters, so that searches shorten as the clusters dwindle."""
        kept, self.clusters = list(self.place_of.values()), list(self.place_of)
        self.place_of = {cluster: place for place, cluster in enumerate(self.clusters)}
        for array in (self.rough, self.squares, self.row_at, self.halves):
            array[: len(kept)] = array[kept]
