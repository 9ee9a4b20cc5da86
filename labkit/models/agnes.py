"""AGNES: begin with every point alone, and keep merging the two nearest clusters."""

from collections.abc import Callable, Iterator
from itertools import starmap
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.merges import quick_merges
from labkit.models.validation import require_choice, require_clusterable, warn_of_too_few_points

SMALL = 200  # points: the plain way takes n³ steps, which is little up to here


def nearest_pair(D: Floats) -> tuple[int, int]:
    """The row and the column of the least distance in the table."""
    return divmod(int(D.argmin()), D.shape[1])


def plain_merges(X: Floats, linkage: str) -> Iterator["Merge"]:
    """Merge the nearest pair, work out the new cluster's distances, and repeat."""
    n = len(X)
    D, sizes = np.full((2 * n, 2 * n), np.inf), np.ones(2 * n)  # with room for the new clusters
    D[:n, :n] = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    for new in range(n, 2 * n - 1):
        i, j = nearest_pair(D[:new])
        sizes[new] = sizes[i] + sizes[j]
        yield Merge(i, j, float(D[i, j]), int(sizes[new]))
        D[new] = D[:, new] = LANCE_WILLIAMS[linkage](D[i], D[j], D[i, j], sizes[i], sizes[j], sizes)
        D[i] = D[j] = D[:, i] = D[:, j] = np.inf


# The Lance-Williams formulas give the distance from a merged cluster to any other. They take that
# one's distances a and b from the two parts, the distance c between the parts, their sizes p and q,
# and its own size r.
LANCE_WILLIAMS: dict[str, Callable[..., Floats]] = {
    "ward": lambda a, b, c, p, q, r: np.sqrt(
        ((p + r) * a**2 + (q + r) * b**2 - r * c**2) / (p + q + r)
    ),
    "centroid": lambda a, b, c, p, q, r: np.sqrt(
        (p * a**2 + q * b**2 - p * q / (p + q) * c**2) / (p + q)
    ),
    "median": lambda a, b, c, p, q, r: np.sqrt(a**2 / 2 + b**2 / 2 - c**2 / 4),
    "single": lambda a, b, c, p, q, r: np.minimum(a, b),
    "complete": lambda a, b, c, p, q, r: np.maximum(a, b),
    "average": lambda a, b, c, p, q, r: (p * a + q * b) / (p + q),
}
LINKAGES = tuple(LANCE_WILLIAMS)


class Merge(NamedTuple):
    """A row of SciPy's linkage matrix. Points are clusters 0 to n - 1; merge t makes n + t."""

    older: int
    newer: int
    height: float
    size: int


def merge_steps(X: Floats, linkage: str) -> Iterator[Merge]:
    """Every merge in turn, until one cluster is left. Of pairs that tie, any may go first."""
    if len(X) <= SMALL:
        return plain_merges(X, linkage)
    return starmap(Merge, quick_merges(X, linkage, LANCE_WILLIAMS[linkage]))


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

    `linkage` is the distance between clusters. "complete" and "average" need 4 n² bytes for n
    distinct rows, and the other four need memory in proportion to the rows.

    `linkage_matrix_` holds every merge, for SciPy's `dendrogram`. `cluster_centers_` are the
    clusters' means, or for "median" the midpoints of midpoints that it merges by.
    """

    def __init__(self, n_clusters: int = 2, linkage: str = "ward") -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        rows, k = validate_data(self, X, dtype=np.float64), self.n_clusters
        require_clusterable(rows, k)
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
        sums = np.transpose([np.bincount(labels, column) for column in offsets.T])
        self.cluster_centers_ = members + sums
        return self
