"""Lab 07's exercises: agglomerative clustering."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from labkit.arrays import Floats
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right
from labkit.models.agnes import Agnes

Members = list[list[int]]

DISTANCE_MATRIX = Exercise(
    "distance_matrix",
    cases=lambda rng: [
        (numbers(rng, n, d, low=low),) for n, d, low in [(4, 3, 1), (6, 4, -9), (3, 5, -9)]
    ],
    hints=[
        "Begin with `np.zeros((n, n))`, and fill it a row at a time.",
        "`centres - centres[i]` holds the differences from centre `i` to every centre.",
        "Row `i` is `np.sqrt(((centres - centres[i]) ** 2).sum(axis=1))`.",
    ],
    mistakes={
        "These are sums of absolute values: Manhattan distances. For the Euclidean, square, add "
        "up, and take the square root last.": lambda C: cdist(C, C, "cityblock"),
    },
    edge_cases={
        "the centres are whole numbers": (np.array([[0, 1], [1, 2], [5, 4]]),),
        "there is one centre": (np.array([[2.0, 5]]),),
    },
)


def _on_a_line(*places: float) -> Floats:
    return abs(np.subtract.outer(places, places)).astype(float)


def _matrices(rng: Generator) -> Iterator[Arguments]:
    """The nearest pair in each corner and anywhere, among distances that differ only a little."""
    yield (_on_a_line(1, 6, 13, 8),)
    for n, i, j in [(3, 0, 1), (5, 0, 4), (6, 4, 5), (7, *sorted(rng.permutation(7)[:2]))]:
        half = np.triu(rng.permutation(np.arange(50, 99))[: n * n].reshape(n, n), 1)
        half[i, j] = 49
        yield ((half + half.T) / 100,)


def _place_of_least(table: Floats) -> tuple[int, int]:
    return divmod(int(table.argmin()), len(table))


NEAREST_PAIR = Exercise(
    "nearest_pair",
    cases=_matrices,
    hints=[
        "The zeros on the diagonal must not win, but a zero elsewhere may.",
        "Make `masked = D.copy()`, and then call `np.fill_diagonal(masked, np.inf)`. It changes "
        "`masked` and returns nothing.",
        "`np.unravel_index(np.argmin(masked), masked.shape)` is the first least entry, reading "
        "row by row, so it already has i < j.",
    ],
    mistakes={
        "Every answer is (0, 0), a cluster paired with itself. The diagonal must not win.": (
            _place_of_least
        ),
        "That is a position in the flattened table. `np.unravel_index` gives its row and column.": (
            lambda D: np.ravel_multi_index(right.nearest_pair(D), D.shape)
        ),
        "A distance of 0 is passed over, but two different clusters can be that near. Skip only "
        "the diagonal.": lambda D: _place_of_least(np.where(D == 0, np.inf, D)),
    },
    edge_cases={
        "two clusters are at distance 0": (_on_a_line(1, 5, 7, 5),),
        "pairs tie": (_on_a_line(20, 1, 7, 8, 2),),
        "the first pair ties with the last": (_on_a_line(1, 2, 7, 8),),
        "a cluster has two equally near neighbours": (_on_a_line(9, 4, 5, 3),),
        "there are only two clusters": (_on_a_line(1, 4),),
        "the distances are very large": (_on_a_line(1e12, 9e12, 7e12),),
    },
    parts=("i", "j"),
    indices=True,
)

MERGE_CENTRES = Exercise(
    "merge_centres",
    cases=lambda rng: [
        (numbers(rng, d, low=low), numbers(rng, d, low=low), *sizes)
        for d, low, sizes in [(2, 1, (3, 1)), (4, -9, (2, 7)), (5, -12, (12, 5))]
    ],
    hints=[
        "A mean is a sum divided by a count. What are the sum and the count of both clusters?",
        "The points of the first cluster add up to `size_a * a`.",
        "Add the two sums, and divide by `size_a + size_b`. Both need brackets.",
    ],
    mistakes={
        "That is the plain mean, which ignores the sizes. Weight each centre by its own.": (
            lambda a, b, m, n: (a + b) / 2
        ),
    },
)


def _clusterings(rng: Generator) -> Iterator[Arguments]:
    yield [[0], [1, 4], [2], [3]], 0, 2
    for sizes, i, j in [([1, 2, 3, 1, 2], 1, 3), ([2, 1, 1, 3, 1, 1], 2, 3), ([2, 5, 4, 1], 0, 1)]:
        parts = np.split(rng.permutation(sum(sizes)), np.cumsum(sizes)[:-1])
        yield [part.tolist() for part in parts], i, j


def _without(members: Members, *places: int) -> Members:
    return [cluster for place, cluster in enumerate(members) if place not in places]


def _extending_in_place(members: Members, i: int, j: int) -> Members:
    members[i] += members[j]
    return [*_without(members, i, j), members[i]]


MERGE_MEMBERS = Exercise(
    "merge_members",
    cases=_clusterings,
    hints=[
        "Build a new list from the clusters that stay, and then add the merged one.",
        "`for place, cluster in enumerate(members)` gives each cluster with its position. Keep "
        "those whose position is neither `i` nor `j`.",
        "The merged cluster is `members[i] + members[j]`. Append it as one item.",
    ],
    mistakes={
        "Cluster j stays and its neighbour goes. Once i is deleted, j has moved down a place: "
        "delete j first, or both at once.": lambda M, i, j: [*_without(M, i, j + 1), M[i] + M[j]],
        "You lengthen the caller's own `members[i]`, as `+=` and `extend` do. A copy of `members` "
        "still holds the same inner lists, so make a new one with `+`.": _extending_in_place,
    },
    edge_cases={"j is the last cluster": ([[2], [1, 3], [0]], 0, 2)},
    view=lambda members: [sorted(map(int, cluster)) for cluster in members],
)


def _clouds(rng: Generator) -> list[Arguments]:
    by_hand = np.array([[1.0, 2, 1], [2, 2, 1], [8, 7, 5], [4, 3, 1], [9, 9, 5]])
    shapes = [(9, 4, 3), (13, 2, 4), (7, 3, 6)]  # after one merge, a slip has not yet crashed
    return [(by_hand, 2), *((rng.uniform(-9, 9, (n, d)).round(3), k) for n, d, k in shapes)]


def _in_order(centres: Floats) -> Floats:
    centres = np.array(centres, float)
    return centres[np.lexsort(centres.round(4).T[::-1])]


AGNES = Exercise(
    "agnes",
    cases=_clouds,
    hints=[
        "Begin with `centres = X`, and loop for as long as there are more than `k` of them.",
        "In the loop, `i, j = nearest_pair(distance_matrix(centres))`. Work out the merged centre "
        "before you delete anything.",
        "`centres = np.vstack([np.delete(centres, [i, j], axis=0), merged])` ends a round.",
    ],
    mistakes={
        "That is the result of k merges. k is the number of centres to leave.": (
            lambda X, k: right.agnes(X, max(1, len(X) - k))
        ),
        "The centres are weighted by their clusters' sizes. Here, take the plain mean.": (
            lambda X, k: Agnes(k, "centroid").fit(X).cluster_centers_
        ),
    },
    edge_cases={
        "k is the number of points": (np.array([[1.0, 2], [4, 3], [9, 5]]), 3),
        "k is 1": (np.array([[1.0, 2], [4, 3], [9, 5]]), 1),
        "two points are equal": (np.array([[1.0, 2], [4, 3], [1, 2], [9, 9]]), 3),
        "the points are whole numbers": (np.array([[0, 1], [1, 2], [10, 4], [13, 9]]), 2),
    },
    view=_in_order,
)
