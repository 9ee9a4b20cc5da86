"""Ward, centroid and median linkage from the clusters' centres, with no table of distances."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks
from labkit.models.shortcuts.bounds import exponent_into_range, middle_of, rough_rows

Link = tuple[float, int, int]


def centre_links(points: Floats, sizes: Ints, linkage: str) -> Iterator[Link]:
    """Each cluster waits in a queue with the nearest of the older ones, which covers every pair.

    Older clusters can only vanish, so an entry's distance can only grow. It is therefore enough to
    search again when an outdated entry reaches the front.
    """
    points = points.compress(np.ptp(points, axis=0) > 0, axis=1)  # constant features add nothing
    exponent = exponent_into_range(points - points[0])
    centres = _Centres(np.ldexp(points, exponent), sizes, linkage)
    queue, living, new = list(centres.first_pairs()), centres.place_of, len(points)
    heapify(queue)
    while len(living) > 1:
        squared, newer, older = heappop(queue)
        if newer in living and older in living:
            yield squared**0.5 / 2.0**exponent, *centres.merge(older, newer, new)
            newer, new = new, new + 1
        if newer in living and newer != next(iter(living)):
            place = living[newer]
            heappush(queue, centres.nearest(place, centres.lower_bounds(place, place)))


class _Centres:
    """The clusters, oldest first. A centre is a member plus an offset, so it loses no digits."""

    def __init__(self, points: Floats, sizes: Ints, linkage: str) -> None:
        n, d = points.shape
        self.linkage, self.origin = linkage, middle_of(points)
        self.clusters, self.place_of = list(range(n)), dict(enumerate(range(n)))
        self.members, self.offsets = points, np.zeros((n, d))
        room = n + n // 8 + 64
        self.row_at = np.resize(np.arange(n), room)  # the row of `members` and `offsets`
        self.halves = np.resize(0.5 / sizes, room)  # 1 / (2 size)
        # Products with short rows are quicker when the columns lie together in memory.
        self.rough = np.zeros((room, d), np.float32, order="F" if d < 100 else "C")
        self.rough[:n] = points - self.origin
        self.squares = rough_rows(self.rough)[1]

    def lower_bounds(self, places: int | slice, stop: int) -> Floats:
        bounds = (-2 * self.rough[places]) @ self.rough[:stop].T
        bounds += self.squares[:stop]
        bounds += self.squares[places, None]
        return bounds

    def first_pairs(self) -> Iterator[Link]:
        for block in blocks(len(self.clusters), values=128):
            for place, bounds in zip(self.clusters[block], self.lower_bounds(block, block.stop)):
                if place:
                    yield self.nearest(place, bounds[:place])

    def nearest(self, place: int, bounds: Floats) -> Link:
        """The squared distance to the nearest older cluster, this cluster, and that one."""
        if self.linkage == "ward":
            bounds = bounds / (self.halves[place] + self.halves[:place])
        best = bounds.argmin()
        least = self._squared_distances(place, best)
        rivals = (bounds <= float(least)).nonzero()[0]
        if len(rivals) > 1:
            squared = self._squared_distances(place, rivals)
            best, least = rivals[squared.argmin()], squared.min()
        return float(least), self.clusters[place], self.clusters[best]

    def merge(self, older: int, newer: int, new: int) -> tuple[int, int]:
        """Replace two clusters by `new`, and return a member of each."""
        a, b = self.place_of.pop(older), self.place_of.pop(newer)
        row, other = self.row_at[a], self.row_at[b]
        share = self.halves[a] / (self.halves[a] + self.halves[b])  # b's share of the points
        half = self.halves[b] * share
        self.offsets[row] += (0.5 if self.linkage == "median" else share) * self._gaps(a, b)
        self.squares[a] = self.squares[b] = np.inf
        if len(self.clusters) > len(self.place_of) * 9 // 8 + 60:  # drop the merged clusters
            kept, self.clusters = list(self.place_of.values()), list(self.place_of)
            self.place_of.update((cluster, place) for place, cluster in enumerate(self.clusters))
            for array in (self.rough, self.squares, self.row_at, self.halves):
                array[: len(kept)] = array[kept]
        place = self.place_of[new] = len(self.clusters)
        self.clusters.append(new)
        self.row_at[place], self.halves[place] = row, half
        centred = self.members[row] - self.origin + self.offsets[row]
        self.rough[place], self.squares[place], _ = rough_rows(centred)
        return row, other

    def _gaps(self, place: int, others: Any) -> Floats:
        row, rows = self.row_at[place], self.row_at[others]
        return (self.members[rows] - self.members[row]) + (self.offsets[rows] - self.offsets[row])

    def _squared_distances(self, place: int, others: Any) -> Any:
        # No BLAS here: its rounding differs between processors, and would break ties differently.
        squared = np.add.reduce(np.square(self._gaps(place, others)), axis=-1)
        if self.linkage == "ward":  # twice the inertia that the merge would add
            return squared / (self.halves[place] + self.halves[others])
        return squared
