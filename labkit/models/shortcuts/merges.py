"""AGNES on a large table, in about n² steps where the plain way takes n³.

Müllner's "Modern hierarchical, agglomerative clustering algorithms" (2011) has all three methods.
Each yields links: a height, and one point from each of the two clusters that merge there.
"""

from collections.abc import Callable, Iterator

import numpy as np
import psutil
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial.distance import cdist, pdist

from labkit.arrays import Floats
from labkit.models.shortcuts.centres import Link, centre_links


def quick_merges(
    X: Floats, linkage: str, update: Callable[..., Floats]
) -> Iterator[tuple[int, int, float, int]]:
    """The rows of the linkage matrix. `update` is the linkage's Lance-Williams formula."""
    # Equal points merge first under any linkage, and need no search.
    first_at: dict[bytes, int] = {}
    first = [first_at.setdefault(point.tobytes(), row) for row, point in enumerate(X + 0.0)]
    links = [(0.0, twin, row) for row, twin in enumerate(first) if twin != row]
    rows, sizes = np.unique(first, return_counts=True)
    if linkage == "single":
        found = sorted(_spanning_tree(X[rows]))
    elif linkage in ("complete", "average"):
        found = sorted(_neighbour_chain(X[rows], sizes * 1.0, update), key=lambda link: link[0])
    else:
        found = list(centre_links(X[rows], sizes, linkage))
    links += [(height, int(rows[a]), int(rows[b])) for height, a, b in found]

    clusters, number = DisjointSet(range(len(X))), list(range(len(X)))
    for new, (height, a, b) in enumerate(links, len(X)):
        older, newer = sorted([number[clusters[a]], number[clusters[b]]])
        clusters.merge(a, b)
        number[clusters[a]] = new
        yield older, newer, height, clusters.subset_size(a)


def _spanning_tree(points: Floats) -> Iterator[Link]:
    """Prim's minimum spanning tree. Its edges, shortest first, are single linkage's merges."""
    n = len(points)
    row, source, gap = np.arange(n), np.zeros(n, int), np.full(n, np.inf)
    for left in range(n - 1, 0, -1):  # the first `left` points are still outside the tree
        squared = cdist(points[left, None], points[:left], "sqeuclidean")[0]
        nearer = np.flatnonzero(squared < gap[:left])
        gap[nearer], source[nearer] = squared[nearer], row[left]
        best = gap[:left].argmin()
        yield gap[best] ** 0.5, source[best], row[best]
        for array in (points, row, source, gap):
            array[best], array[left - 1] = array[left - 1], array[best].copy()


def _neighbour_chain(
    points: Floats, sizes: Floats, update: Callable[..., Floats]
) -> Iterator[Link]:
    """Follow nearest neighbours until two clusters are each other's nearest, and merge those."""
    n = len(points)
    if (needed := 4 * n * n) > (free := psutil.virtual_memory().available):
        raise MemoryError(
            f"This linkage needs {needed / 1e9:,.1f} GB for the distances between {n:,} distinct "
            f"points, and {free / 1e9:,.1f} GB is free. Use fewer rows, or ward, centroid, median "
            "or single linkage, which need no table."
        )
    table, living = pdist(points), np.arange(n)
    starts = living * (2 * n - living - 3) // 2 - 1  # for a < b, d(a, b) is at starts[a] + b

    def places(a: int, others: np.ndarray) -> np.ndarray:
        turn = others.searchsorted(a)
        return np.concatenate([starts[others[:turn]] + a, starts[a] + others[turn:]])

    chain: list[int] = []
    while len(living) > 1:
        chain = chain or [living[0]]
        a = chain[-1]
        others = living[living != a]
        to_a = table[places(a, others)]
        height = to_a[nearest := to_a.argmin()]
        if len(chain) == 1 or height < to_a[others.searchsorted(b := chain[-2])]:
            chain.append(others[nearest])
            continue
        del chain[-2:]
        living, rest = others, others != b  # the merged cluster takes b's place
        at_b = places(b, others[rest])
        table[at_b] = update(to_a[rest], table[at_b], height, sizes[a], sizes[b], None)
        sizes[b] += sizes[a]
        yield height, a, b
