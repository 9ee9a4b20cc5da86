"""The linkages that look at all pairs of members, and so keep a table of distances."""

from collections.abc import Callable, Iterator

import numpy as np
import psutil
from scipy.spatial.distance import cdist

from labkit.arrays import Floats, Ints
from labkit.models.clusters import Pair, bounding_box

# A merged cluster's distances, from those of its two parts and the second part's share of it.
TABLE_LINKAGES: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    "single": lambda a, b, share: np.minimum(a, b),
    "complete": lambda a, b, share: np.maximum(a, b),
    "average": lambda a, b, share: a + (b - a) * share,
}


class DistanceTable:
    """The distances between clusters: the lower half of their matrix, row after row."""

    def __init__(self, points: Floats, sizes: dict[int, int], linkage: str) -> None:
        n = len(points)
        _require_room(n, linkage)
        bounding_box(points)  # refuses distances that would overflow
        self.combine = TABLE_LINKAGES[linkage]
        self.row_of = {cluster: row for row, cluster in enumerate(sizes)}
        self.cluster_in = np.array(list(sizes))
        self.living = np.arange(n)  # the rows in use, in order
        self.starts = self.living * (self.living - 1) // 2
        self.table = np.empty(n * (n - 1) // 2)
        for row, start in enumerate(self.starts):
            cdist(points[row, None], points[:row], out=self.table[None, start : start + row])

    def first_pairs(self) -> Iterator[Pair]:
        for row in range(1, len(self.starts)):
            yield self._nearest(row, self.living[:row], self.table[self.starts[row] :][:row])

    def pair_with_older(self, cluster: int) -> Pair | None:
        row = self.row_of[cluster]
        older = self.living[self.cluster_in[self.living] < cluster]
        if not len(older):
            return None
        return self._nearest(row, older, self.table[self._places(row, older)])

    def merge(self, a: int, b: int, new: int, share: float) -> None:
        """Replace clusters `a` and `b` by `new`, of whose points `b` has this share."""
        row_a, row_b = self.row_of.pop(a), self.row_of.pop(b)
        spare, row = sorted([row_a, row_b])  # keep the longer row: columns are slower to read
        self.living = self.living[self.living != spare]
        others = self.living[self.living != row]
        at = {each: self._places(each, others) for each in (row_a, row_b)}
        self.table[at[row]] = self.combine(self.table[at[row_a]], self.table[at[row_b]], share)
        self.row_of[new], self.cluster_in[row] = row, new

    def _places(self, row: int, others: Ints) -> Ints:
        """Where the distances from a row to some others stand: along it, then down its column."""
        turn = others.searchsorted(row)
        return np.concatenate([self.starts[row] + others[:turn], self.starts[others[turn:]] + row])

    def _nearest(self, row: int, others: Ints, distances: Floats) -> Pair:
        best = distances.argmin()
        return float(distances[best]), int(self.cluster_in[row]), int(self.cluster_in[others[best]])


def _require_room(n: int, linkage: str) -> None:
    needed, free = 4 * n * n, psutil.virtual_memory().available
    if needed > free:
        raise MemoryError(
            f"{linkage} linkage needs {needed / 1e9:,.1f} GB for the distances between {n:,} "
            f"distinct points, and {free / 1e9:,.1f} GB is free. Use fewer rows, or ward, centroid "
            "or median linkage, which need no table."
        )
