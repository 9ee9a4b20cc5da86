"""Lab 06's exercises: k-means."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right

WHOLE = np.array([[0, 1], [1, 3], [10, 4], [13, 9]])
ONE_CENTRE = np.array([[1.0, 1], [3, 3], [4, 2]]), np.array([[1.0, 1]])
# From the first two of these places, each round moves just one more point to the first centre.
_PLACES = np.array([0, 80, 107, 124, 135, 144, 151, 156, 161, 166, 170, 174, 178, 181])
_PLACES = np.append(_PLACES, [185, 189, 193, 197, 202, 207, 213, 220, 229, 242, 261, 500])
CHAIN = np.column_stack([_PLACES, _PLACES / 2])


def _points(rng: Generator, *shape: int) -> Floats:
    """With so many decimals that no two distances tie."""
    return rng.uniform(-9, 9, shape).round(3)


def _points_and_centres(rng: Generator) -> Iterator[Arguments]:
    yield numbers(rng, 4, 3), numbers(rng, 2, 3)
    for n, d, k in [(11, 4, 3), (25, 3, 5)]:
        yield _points(rng, n, d), _points(rng, k, d)


def _labelled(rng: Generator) -> Iterator[Arguments]:
    for X, centres in _points_and_centres(rng):
        yield X, unbalanced_labels(rng, len(X), range(len(centres))), centres


def _squared(X: Floats, centres: Floats) -> Floats:
    return right.squared_to_centres(X, centres)


SQUARED_TO_CENTRES = Exercise(
    "squared_to_centres",
    cases=_points_and_centres,
    hints=[
        "Each centre gives one column of the result. Work out one column first.",
        "For one centre, `(X - centre) ** 2` has the shape of `X`. Add along each row.",
        "Collect `((X - centre) ** 2).sum(axis=1)` for each centre in a list, and give the list "
        "to `np.column_stack`.",
    ],
    mistakes={
        "These are sums of the differences' absolute values. Add their squares.": (
            lambda X, centres: abs(X[:, None] - centres).sum(axis=2)
        )
    },
    edge_cases={"there is one centre": ONE_CENTRE},
)

ASSIGN = Exercise(
    "assign",
    cases=_points_and_centres,
    hints=[
        "`squared_to_centres` gives a row for each point. Where in its row is the least value?",
        "`np.argmin` finds that position. With no `axis`, it searches the whole table at once.",
        "Give `np.argmin` the table and `axis=1`, for one answer per row.",
    ],
    mistakes={
        "Those are the nearest centres themselves. Return their numbers.": (
            lambda X, centres: centres[right.assign(X, centres)]
        ),
    },
    edge_cases={
        "two centres are equally near": (
            np.array([[2.0, 1], [9, 8]]),
            np.array([[9.0, 9], [1, 1], [3, 1]]),
        ),
        "a centre lies on a diagonal": (np.zeros((1, 2)), np.array([[2, 2], [0, 2.5]])),
        "the distances are very large": (WHOLE * 1e6, np.array([[3e6, 0], [9e6, 9e6]])),
        "the distances are small": (WHOLE / 50, WHOLE[[0, 3, 2]] / 50),
        "there is one centre": ONE_CENTRE,
    },
    indices=True,
)


def _filling_empty_with(value: float, X: Floats, labels: Ints, centres: Floats) -> Floats:
    return right.update_centres(X, labels, np.full(centres.shape, value))


def _in_place(X: Floats, labels: Ints, centres: Floats) -> Floats:
    centres[:] = right.update_centres(X, labels, centres)
    return centres


EMPTY_CLUSTERS = {
    "a cluster has no points": (WHOLE * 1.0, np.array([0, 0, 2, 2]), WHOLE[:3] - 1.5),
    "the last cluster has no points": (WHOLE * 1.0, np.array([0, 0, 1, 1]), WHOLE[:3] + 0.5),
    "there are more centres than points": (WHOLE[:2] * 1.0, np.array([1, 3]), WHOLE + 0.5),
    "there is one point": (WHOLE[:1] * 1.0, np.array([0]), WHOLE[:1] + 0.5),
}

UPDATE_CENTRES = Exercise(
    "update_centres",
    cases=_labelled,
    hints=[
        "Copy the centres. Then loop over the cluster numbers, and replace one row at a time.",
        "`members = X[labels == j]` are the points of cluster `j`. Their mean needs a value for "
        "each column.",
        "`if len(members) > 0:` set row `j` of the copy to `members.mean(axis=0)`.",
    ],
    mistakes={
        "You write into the caller's `centres`, so the old ones are lost. `new = centres` is "
        "only a second name for the same array; `centres.astype(float)` is a copy.": _in_place,
        "An empty cluster's centre becomes NaN, the mean of nothing. It should stay put.": (
            partial(_filling_empty_with, np.nan)
        ),
        "With whole-number centres, the means lose their fractions. The result must hold floats.": (
            lambda X, labels, centres: right.update_centres(X, labels, centres).astype(
                centres.dtype
            )
        ),
    },
    edge_cases={
        **EMPTY_CLUSTERS,
        "the centres are whole numbers": (WHOLE, np.array([0, 0, 1, 1]), WHOLE[[0, 2]]),
        "a cluster's only point is the origin": (
            np.array([[0.0, 0], [4, 5], [6, 8]]),
            np.array([0, 1, 1]),
            np.array([[1.0, 2], [5, 5]]),
        ),
    },
)

INERTIA = Exercise(
    "inertia",
    cases=_labelled,
    hints=[
        "Each point adds one term: its squared distance to its own centre.",
        "`centres[labels]` holds each point's own centre, so it can be subtracted from `X`.",
        "Square `X - centres[labels]`, and add up all of its entries.",
    ],
    mistakes={
        "You add up the distances. Inertia adds their squares.": (
            lambda X, labels, centres: np.linalg.norm(X - centres[labels], axis=1).sum()
        ),
        "Each point is measured to its nearest centre. Use the one that its label names.": (
            lambda X, labels, centres: _squared(X, centres).min(axis=1).sum()
        ),
    },
    edge_cases=EMPTY_CLUSTERS,
)


def _runs(rng: Generator) -> Iterator[Arguments]:
    X = np.array([[1.0, 2, 1], [2, 1, 1], [3, 3, 2], [5, 4, 2], [9, 8, 6]])
    yield X, X[:2].copy()
    yield np.array([[0.0, 1], [14, 1], [18, 1], [22, 1]]), np.array([[1.0, 0], [10, 0], [24, 0]])
    yield _points(rng, 16, 4), _points(rng, 3, 4)
    X = _points(rng, 20, 2) / 20
    yield X, X[np.argsort(X[:, 0])[:4]]


def _from_zero_labels(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    labels = right.assign(X, centres)
    return right.kmeans(X, centres) if labels.any() else (labels, centres)


_TRIO = np.array([[3.0, 1], [0, 1], [10, 1]])

KMEANS = Exercise(
    "kmeans",
    cases=_runs,
    hints=[
        "To see whether any label changed, you must keep the labels of the round before.",
        "Assign once before the loop. Inside it, update the centres, and assign again under a "
        "new name.",
        "`if np.array_equal(new_labels, labels): return labels, centres`. Otherwise set "
        "`labels = new_labels`, and go round again.",
    ],
    mistakes={
        "When all the points first join centre 0, the centres never move. Labels that are all 0 "
        "do not mean that it has converged.": _from_zero_labels,
    },
    edge_cases={
        "every point is nearest to the first centre": (
            WHOLE * 1.0,
            np.array([[1.0, 1], [-15.5, -10]]),
        ),
        "the centres are whole numbers": (WHOLE, WHOLE[:2]),
        "each point has a centre of its own": (WHOLE * 1.0, WHOLE + 0.5),
        "only the first point changes cluster": (_TRIO, _TRIO[:2].copy()),
        "only the last point changes cluster": (_TRIO[::-1].copy(), _TRIO[:2].copy()),
        "the labels go on changing for over twenty rounds": (CHAIN, CHAIN[:2].copy()),
    },
    parts=("labels", "centres"),
    indices=True,
)


def _shares(values: Floats) -> Floats:
    return values / values.sum()


NEXT_CENTRE_ODDS = Exercise(
    "next_centre_odds",
    cases=lambda rng: [
        (X, X[rng.permutation(len(X))[: len(centres)]]) for X, centres in _points_and_centres(rng)
    ],
    hints=[
        "You need one number for each point: its squared distance to the nearest centre.",
        "`squared_to_centres` has squared them already. Take the least of each row.",
        "With `squared = np.min(table, axis=1)`, divide `squared` by its own sum.",
    ],
    mistakes={
        "Your odds follow the distance. They should follow its square.": (
            lambda X, centres: _shares(np.sqrt(_squared(X, centres).min(axis=1)))
        ),
        "Your odds combine the distances to all the centres. Only the nearest counts.": (
            lambda X, centres: _shares(_squared(X, centres).sum(axis=1))
        ),
    },
    edge_cases={
        "there is one centre": ONE_CENTRE,
        "a point comes twice": (WHOLE[[0, 1, 1, 2, 3]] / 10, WHOLE[[0, 2]] / 10),
    },
)
