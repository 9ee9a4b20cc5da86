"""Lab 07's exercises: agglomerative clustering."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist, pdist

from labkit.arrays import Floats
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right
from labkit.models.agnes import Agnes

Members = list[list[int]]


def _summed_gaps(centres: Floats) -> Floats:
    return (centres[:, None] - centres).sum(axis=2)


DISTANCE_MATRIX = Exercise(
    "distance_matrix",
    cases=lambda rng: [(numbers(rng, n, d),) for n, d in [(4, 3), (6, 4), (3, 5)]],
    hints=[
        "Begin with `np.zeros((n, n))`, and fill it a row at a time.",
        "`centres - centres[i]` holds the differences from centre `i` to every centre.",
        "Row `i` is `np.sqrt(((centres - centres[i]) ** 2).sum(axis=1))`.",
    ],
    mistakes={
        "These are the squared distances. Take the square root.": (
            lambda C: cdist(C, C, "sqeuclidean")
        ),
        "You add the sizes of the differences, as happens if the root comes before the sum. "
        "Square, add, and take the root last.": lambda C: cdist(C, C, "cityblock"),
        "You add the differences before squaring, so they can cancel. Square first.": (
            lambda C: abs(_summed_gaps(C))
        ),
        "The differences are not squared, so you take roots of negative numbers.": (
            lambda C: np.sqrt(_summed_gaps(C))
        ),
        "You average the squares over the columns. Add them.": (
            lambda C: cdist(C, C) / np.sqrt(C.shape[1])
        ),
        "Only the half above the diagonal is filled. `D[j, i]` equals `D[i, j]`.": (
            lambda C: np.triu(cdist(C, C))
        ),
        "Only the half below the diagonal is filled. `D[j, i]` equals `D[i, j]`.": (
            lambda C: np.tril(cdist(C, C))
        ),
        "The diagonal is infinite. Here it should be 0; hiding it is `nearest_pair`'s job.": (
            lambda C: cdist(C, C) + np.diag(np.full(len(C), np.inf))
        ),
        "You measure between the columns. Each centre is a row.": lambda C: cdist(C.T, C.T),
        "You use only the first two columns. A distance is summed over all of them.": (
            lambda C: cdist(C[:, :2], C[:, :2])
        ),
        "Each centre's whole table of squares is added into one number. Give the sum `axis=1`.": (
            lambda C: np.sqrt(cdist(C, C, "sqeuclidean").sum(axis=1))
        ),
        "Each row is filled with one number, the root of a whole table's sum. Give the sum "
        "`axis=1`.": lambda C: np.sqrt(cdist(C, C, "sqeuclidean").sum(axis=1))[:, None].repeat(
            len(C), 1
        ),
        "Every row holds the last centre's distances. `[[0] * n] * n` is one list n times over: "
        "begin with `np.zeros((n, n))`, and fill row `i` from centre `i`.": (
            lambda C: cdist(C, C)[[-1] * len(C)]
        ),
        "You add down the columns, over the centres. Add along each row, with `axis=1`.": (
            lambda C: np.sqrt(((C[:, None] - C) ** 2).sum(axis=1))
        ),
        "You list each pair once, in a vector. Return the whole square table.": pdist,
        "Only the first row is filled. Is `return` inside the loop?": (
            lambda C: cdist(C, C) * (np.arange(len(C)) == 0)[:, None]
        ),
    },
    edge_cases={"the centres are whole numbers": (np.array([[0, 1], [1, 3], [5, 4]]),)},
)


def _on_a_line(*places: float) -> Floats:
    return abs(np.subtract.outer(places, places)).astype(float)


def _hiding(D: Floats, hidden: Any) -> Floats:
    return np.where(hidden, np.inf, D)


def _off_diagonal(D: Floats) -> Floats:
    return _hiding(D, np.eye(len(D)))


def _place_of_least(table: Floats) -> tuple[int, int]:
    return divmod(int(table.argmin()), len(table))


def _masking_in_place(D: Floats) -> tuple[int, int]:
    np.fill_diagonal(D, np.inf)
    return _place_of_least(D)


def _last_of_ties(D: Floats) -> tuple[int, int]:
    i, j = np.argwhere(np.triu(_off_diagonal(D).min() == D, 1))[-1]
    return int(i), int(j)


NEAREST_PAIR = Exercise(
    "nearest_pair",
    cases=lambda rng: [
        (_on_a_line(1, 6, 13, 8),),
        (_on_a_line(9, 2, 20, 14, 5.5, 20.25),),
        (_on_a_line(4, 30, 17, 1.5, 11),),
        (_on_a_line(40, 3, 12, 19, 33, 25, 26.5),),
    ],
    hints=[
        "The zeros on the diagonal must not win, but a zero elsewhere may.",
        "Make `masked = D.copy()`, and then call `np.fill_diagonal(masked, np.inf)`. It changes "
        "`masked` and returns nothing.",
        "`np.unravel_index(np.argmin(masked), masked.shape)` is the first least entry, reading "
        "row by row, so it already has i < j.",
    ],
    mistakes={
        "You always get (0, 0), a cluster paired with itself. Is the diagonal left out of the "
        "search? `np.fill_diagonal` returns None, so search the array that you gave it.": (
            _place_of_least
        ),
        "You always get (0, 1). Does the best so far start at 0, and so never change? Or do you "
        "use `np.eye(n) * np.inf`, in which 0 times infinity is NaN?": lambda D: (0, 1),
        "That is the farthest pair. Look for the least distance.": lambda D: _place_of_least(-D),
        "The pair is right, but the larger number is first. Return i < j.": (
            lambda D: right.nearest_pair(D)[::-1]
        ),
        "That is a position in the flattened table. `np.unravel_index` gives its row and column.": (
            lambda D: _off_diagonal(D).argmin()
        ),
        "`np.where` finds both (i, j) and (j, i), so you return two arrays. Return one pair.": (
            lambda D: np.where(_off_diagonal(D).min() == D)
        ),
        "You return the least distance. Return the two clusters that have it.": (
            lambda D: _off_diagonal(D).min()
        ),
        "You search only the first row. Is `return` inside the outer loop?": (
            lambda D: (0, _off_diagonal(D)[0].argmin())
        ),
        "You never look at the last cluster. `range(n)` already stops at n - 1.": (
            lambda D: right.nearest_pair(D[:-1, :-1])
        ),
        "You always get the last two clusters. When you find a nearer pair, do you store its "
        "distance too, and return that pair?": lambda D: (len(D) - 2, len(D) - 1),
        "You write infinity into the caller's own `D`. Hide the diagonal of `D.copy()`.": (
            _masking_in_place
        ),
        "You skip every zero, but two different clusters can be at distance 0. Skip only the "
        "diagonal.": lambda D: _place_of_least(_hiding(D, D == 0)),
        "Of tied pairs you take the last. Replace the best so far only by a strictly nearer one.": (
            _last_of_ties
        ),
    },
    edge_cases={
        "two clusters are at distance 0": (_on_a_line(1, 5, 7, 5),),
        "pairs tie": (_on_a_line(20, 1, 7, 8, 2),),
        "there are only two clusters": (_on_a_line(1, 4),),
        "the distances are very large": (_on_a_line(1e12, 9e12, 7e12),),
    },
    parts=("i", "j"),
    indices=True,
)

MERGE_CENTRES = Exercise(
    "merge_centres",
    cases=lambda rng: [
        (numbers(rng, d), numbers(rng, d), *sizes)
        for d, sizes in [(2, (3, 1)), (4, (2, 7)), (3, (12, 5))]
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
        "The sizes are swapped, so the smaller cluster pulls harder.": (
            lambda a, b, m, n: right.merge_centres(a, b, n, m)
        ),
        "That is the sum of all the points. Divide by their number.": (
            lambda a, b, m, n: m * a + n * b
        ),
        "You divide by 2. Divide by the number of points, `size_a + size_b`.": (
            lambda a, b, m, n: (m * a + n * b) / 2
        ),
        "You divide by the total size, but do not multiply each centre by its own size first.": (
            lambda a, b, m, n: (a + b) / (m + n)
        ),
        "Only the second term is divided. Put brackets round the sum above the line.": (
            lambda a, b, m, n: m * a + n * b / (m + n)
        ),
        "You divide by `size_a` and then add `size_b`. Put brackets round their sum.": (
            lambda a, b, m, n: (m * a + n * b) / m + n
        ),
        "You divide by the product of the sizes. Divide by their sum.": (
            lambda a, b, m, n: (m * a + n * b) / (m * n)
        ),
        "You add all the coordinates into one number. The centre is a vector: leave out the sum.": (
            lambda a, b, m, n: right.merge_centres(a, b, m, n).sum()
        ),
        "`//` rounds down. Divide with `/`.": lambda a, b, m, n: (m * a + n * b) // (m + n),
    },
)


def _deleting_lower_first(items: list[Any], i: int, j: int, merged: Any) -> list[Any]:
    items = list(items)
    del items[i], items[j]
    return [*items, merged]


def _without(members: Members, *places: int) -> Members:
    return [cluster for place, cluster in enumerate(members) if place not in places]


def _extending_in_place(members: Members, i: int, j: int) -> Members:
    members[i] += members[j]
    return [*_without(members, i, j), members[i]]


SHIFTED = (
    "You delete i and then j, but deleting i has moved j down a place, so the wrong one goes. "
    "Delete j first, or both at once."
)

MERGE_MEMBERS = Exercise(
    "merge_members",
    cases=lambda rng: [
        ([[0], [1, 4], [2], [3]], 0, 2),
        ([[5], [0, 3], [6, 1, 2], [4], [7, 8]], 1, 3),
        ([[2, 6], [0], [4], [1, 3, 5], [8], [7]], 2, 3),
    ],
    hints=[
        "Build a new list from the clusters that stay, and then add the merged one.",
        "`for place, cluster in enumerate(members)` gives each cluster with its position. Keep "
        "those whose position is neither `i` nor `j`.",
        "The merged cluster is `members[i] + members[j]`. Append it as one item.",
    ],
    mistakes={
        SHIFTED: lambda M, i, j: _deleting_lower_first(M, i, j, M[i] + M[j]),
        "You take out i and then j, but taking out i has moved j down a place, so you merge with "
        "its neighbour. Take j out first.": lambda M, i, j: right.merge_members(M, i, j + 1),
        "The merged cluster takes the place of i. It should come last.": (
            lambda M, i, j: _without([*M[:i], M[i] + M[j], *M[i + 1 :]], j)
        ),
        "The merged cluster comes first. It should come last.": (
            lambda M, i, j: [M[i] + M[j], *_without(M, i, j)]
        ),
        "Clusters i and j are still there beside the merged one. (`place != i or place != j` is "
        "always true.)": lambda M, i, j: [*M, M[i] + M[j]],
        "The two clusters are removed, but the merged one is not added.": _without,
        "The last cluster is a list of two lists. Join them into one with `+`.": (
            lambda M, i, j: [*_without(M, i, j), [M[i], M[j]]]
        ),
        "The merged members are added one by one. Add them as a single list.": (
            lambda M, i, j: _without(M, i, j) + M[i] + M[j]
        ),
        "The last cluster holds the positions i and j. It should hold those clusters' members.": (
            lambda M, i, j: [*_without(M, i, j), [i, j]]
        ),
        "You lengthen the caller's own `members[i]`, as `+=` and `extend` do. A copy of `members` "
        "still holds the same inner lists, so make a new one with `+`.": _extending_in_place,
        "You return the merged cluster alone. Return the others too.": lambda M, i, j: M[i] + M[j],
    },
    edge_cases={"j is the last cluster": ([[0], [1, 3], [2]], 0, 2)},
    view=lambda members: [sorted(map(int, cluster)) for cluster in members],
)


def _clouds(rng: Generator) -> list[Arguments]:
    by_hand = np.array([[1.0, 2, 1], [2, 2, 1], [8, 7, 5], [4, 3, 1], [9, 9, 5]])
    shapes = [(9, 4, 3), (24, 5, 4), (12, 3, 11)]  # after one merge, a slip has not yet crashed
    return [(by_hand, 2), *((rng.uniform(1, 9, (n, d)).round(3), k) for n, d, k in shapes)]


def _in_order(centres: Floats) -> Floats:
    centres = np.array(centres, float)
    return centres[np.lexsort(centres.round(4).T[::-1])]


def _replacing(centres: list[Floats], i: int, j: int, merged: Floats) -> list[Floats]:
    return [*np.delete(centres, [i, j], axis=0), merged]


def _mean_too_late(centres: list[Floats], i: int, j: int, merged: Floats) -> list[Floats]:
    rest = _replacing(centres, i, j, merged)[:-1]
    return [*rest, (rest[i] + rest[j]) / 2]


def _agnes_but(
    X: Floats,
    k: int,
    merge: Callable[[Floats, Floats], Floats] = lambda a, b: (a + b) / 2,
    replace: Callable[..., list[Floats]] = _replacing,
    distances: Callable[[list[Floats]], Floats] = lambda C: cdist(C, C),
) -> Floats:
    centres = list(X)
    while len(centres) > k:
        i, j = right.nearest_pair(distances(centres))
        centres = replace(centres, i, j, merge(centres[i], centres[j]))
    return np.array(centres)


def _means_of_members(X: Floats, k: int) -> Floats:
    labels = Agnes(k, "median").fit_predict(X)
    return np.array([X[labels == label].mean(axis=0) for label in range(k)])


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
        "You merge once too often, and leave k - 1 centres. Stop as soon as there are k.": (
            lambda X, k: right.agnes(X, max(1, k - 1))
        ),
        "You stop one merge early, and leave k + 1 centres.": lambda X, k: right.agnes(X, k + 1),
        "You make k merges. k is the number of centres to leave.": (
            lambda X, k: right.agnes(X, max(1, len(X) - k))
        ),
        "You merge only once. Is the loop missing, or `return` inside it?": (
            lambda X, k: right.agnes(X, len(X) - 1)
        ),
        "You return the points as they were. Does the loop run, and do you return its result?": (
            lambda X, k: X
        ),
        "You weight the centres by their clusters' sizes. Here, take the plain mean of the two.": (
            lambda X, k: Agnes(k, "centroid").fit(X).cluster_centers_
        ),
        "The merges are right, but you return the means of the members. Return the merged "
        "centres themselves.": _means_of_members,
        "You add the two centres, but do not halve the sum.": partial(_agnes_but, merge=np.add),
        "Only one of the two centres is halved. Put brackets round their sum.": (
            partial(_agnes_but, merge=lambda a, b: a + b / 2)
        ),
        "One of the pair is dropped and the other stays put. Replace both by their mean.": (
            partial(_agnes_but, replace=lambda C, i, j, merged: C[:j] + C[j + 1 :])
        ),
        "The pair is deleted, but its mean is not added.": (
            partial(_agnes_but, replace=lambda *merge: _replacing(*merge)[:-1])
        ),
        "You delete the pair first, so rows i and j are other centres by the time that you "
        "average them. Take the mean before you delete.": partial(
            _agnes_but, replace=_mean_too_late
        ),
        "The distances are worked out only once, so the same i and j come up every time. Make "
        "the matrix inside the loop.": lambda X, k: _agnes_but(
            X, k, distances=lambda C: cdist(X, X)
        ),
        "You merge the farthest two centres. Merge the nearest.": partial(
            _agnes_but, distances=lambda C: -cdist(C, C)
        ),
        SHIFTED: partial(_agnes_but, replace=_deleting_lower_first),
        f"The merged centre is added correctly. {SHIFTED}": partial(
            _agnes_but, replace=lambda C, i, j, new: _deleting_lower_first([*C, new], i, j, 0)[:-1]
        ),
        "You average rows i and j of `X`. After a merge those are not the centres: use the "
        "current ones.": lambda X, k: _agnes_but(
            X, k, replace=lambda C, i, j, merged: _replacing(C, i, j, (X[i] + X[j]) / 2)
        ),
        "Whole-number points lose their means' fractions. Begin with `X.astype(float)`.": (
            lambda X, k: (
                right.agnes(X, k)
                if X.dtype == float
                else _agnes_but(X, k, merge=lambda a, b: (a + b) // 2)
            )
        ),
    },
    edge_cases={
        "k is the number of points": (np.array([[1.0, 2], [4, 3], [9, 5]]), 3),
        "two points are equal": (np.array([[1.0, 2], [4, 3], [1, 2], [9, 9]]), 3),
        "the points are whole numbers": (np.array([[0, 1], [1, 2], [10, 4], [13, 9]]), 2),
    },
    view=_in_order,
)
