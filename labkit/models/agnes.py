"""AGNES: begin with every point alone, and keep merging the two nearest clusters."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats, Ints
from labkit.models.clusters import cluster_sums, require_cluster_count, warn_of_too_few_points
from labkit.models.linkage_centres import CENTRE_LINKAGES, Centres
from labkit.models.linkage_table import TABLE_LINKAGES, DistanceTable
from labkit.models.validation import require_choice

LINKAGES = (*CENTRE_LINKAGES, *TABLE_LINKAGES)


class Merge(NamedTuple):
    """A row of SciPy's linkage matrix. Points are clusters 0 to n - 1; merge t makes n + t."""

    older: int
    newer: int
    height: float
    size: int


def merge_steps(X: Floats, linkage: str) -> Iterator[Merge]:
    """Merge the two nearest clusters, until only one is left.

    Searching all pairs for every merge would take cubic time. Instead, each cluster waits in a
    queue with the nearest of the clusters older than itself, which covers every pair. Those can
    only vanish, so no entry is too far back, and one is renewed only when it reaches the front.
    """
    duplicates, row_of, sizes = _merge_duplicates(X)
    kind = Centres if linkage in CENTRE_LINKAGES else DistanceTable
    clusters = kind(X[list(row_of.values())], sizes, linkage)
    yield from duplicates
    queue = list(clusters.first_pairs())
    heapify(queue)
    new = len(X) + len(duplicates)
    while len(sizes) > 1:
        height, newer, older = heappop(queue)
        if newer in sizes and older in sizes:
            clusters.merge(older, newer, new, share=sizes[newer] / (sizes[older] + sizes[newer]))
            sizes[new] = sizes.pop(older) + sizes.pop(newer)
            yield Merge(older, newer, height, sizes[new])
            newer, new = new, new + 1
        if newer in sizes and (pair := clusters.pair_with_older(newer)):
            heappush(queue, pair)


def _merge_duplicates(X: Floats) -> tuple[list[Merge], dict[int, int], dict[int, int]]:
    """Equal points merge first under any linkage, and need no search.

    Returns those merges, and a row and the size of each cluster that is left, oldest first.
    """
    merges: list[Merge] = []
    row_of, sizes = dict(enumerate(range(len(X)))), dict.fromkeys(range(len(X)), 1)
    cluster_at: dict[bytes, int] = {}
    for row, point in enumerate(X):
        place = (point + 0.0).tobytes()  # adding zero turns -0.0 into 0.0
        twin = cluster_at.setdefault(place, row)
        if twin != row:
            new = cluster_at[place] = len(X) + len(merges)
            row_of[new], sizes[new] = row, sizes.pop(twin) + sizes.pop(row)
            del row_of[twin], row_of[row]
            merges.append(Merge(min(twin, row), max(twin, row), 0.0, sizes[new]))
    return merges, row_of, sizes


def cut(merges: Floats, k: int) -> Ints:
    """Each point's cluster when k are left, numbered in order of their first points.

    It counts merges, since no height need separate them: they can tie, and even fall.
    """
    n = len(merges) + 1
    top = list(range(2 * n - k))
    for new, (a, b) in reversed(list(enumerate(merges[: n - k, :2].astype(int).tolist(), n))):
        top[a] = top[b] = top[new]
    number: dict[int, int] = {}
    return np.array([number.setdefault(cluster, len(number)) for cluster in top[:n]])


def _midpoint_shares(merges: Floats, k: int) -> Floats:
    """Each point's share in its centre under median linkage, which halves it at every merge."""
    n = len(merges) + 1
    shares = np.ones(2 * n - k)
    for step in reversed(range(n - k)):
        shares[merges[step, :2].astype(int)] = shares[n + step] / 2
    return shares[:n]


class Agnes(ClusterMixin, BaseEstimator):
    """Merge the nearest clusters until exactly `n_clusters` are left.

    `linkage` is the distance between clusters. "ward", "centroid" and "median" need memory in
    proportion to the rows; "single", "complete" and "average" need 4 n² bytes for n distinct rows.

    `linkage_matrix_` holds every merge, for SciPy's `dendrogram`. `cluster_centers_` are the
    clusters' means, or for "median" the midpoints of midpoints that it merges by.
    """

    def __init__(self, n_clusters: int = 2, linkage: str = "ward") -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        rows, k = validate_data(self, X, dtype=np.float64), self.n_clusters
        require_cluster_count(k, len(rows))
        require_choice("linkage", self.linkage, LINKAGES)
        merges = np.array(list(merge_steps(rows, self.linkage)), float).reshape(-1, 4)
        warn_of_too_few_points(k, 1 + int(np.sum(merges[:, 2] > 0)), "equal points are parted")
        self.linkage_matrix_ = merges
        self.children_, self.distances_ = merges[:, :2].astype(int), merges[:, 2]
        self.labels_ = labels = cut(merges, k)

        median = self.linkage == "median"
        shares = _midpoint_shares(merges, k) if median else 1 / np.bincount(labels)[labels]
        # Measuring from a member keeps the digits that a large offset would take.
        members = rows[np.unique(labels, return_index=True)[1]]
        offsets = (rows - members[labels]) * shares[:, None]
        self.cluster_centers_ = members + cluster_sums(offsets, labels, k)
        return self
