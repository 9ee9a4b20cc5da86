"""Lab 04's exercises: k nearest neighbours."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Labels
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

DISTANCES = Exercise(
    "distances",
    cases=lambda rng: [
        (numbers(rng, n, d, low=low), numbers(rng, d, low=low))
        for n, d, low in [(2, 3, 1), (7, 4, -9), (9, 5, -9)]
    ],
    hints=[
        "Four steps: subtract, square, add up along each row, and take the root.",
        "`train - point` subtracts the point from every row, by broadcasting.",
        "`.sum(axis=1)` adds along each row. Apply it to the squares, and `np.sqrt` to the sums.",
    ],
    mistakes={
        "Those are the squared distances. Take the square root of each sum.": (
            lambda train, point: right.distances(train, point) ** 2
        ),
        "Those are sums of absolute values: Manhattan distances. For the Euclidean, square, add "
        "up, and take the square root last.": lambda train, point: abs(train - point).sum(axis=1),
        "Only the first two features count. A distance is summed over all of them.": (
            lambda train, point: right.distances(train[:, :2], point[:2])
        ),
    },
    edge_cases={"the point is one of the rows": (np.array([[1.0, 2], [4, 6]]), np.array([4.0, 6]))},
)

_FIVE = np.array([[6.0, 5], [1, 1], [8, 9], [4, 2], [2, 5]])


def _points(rng: Generator, *shape: int) -> Floats:
    """With so many decimals that no two distances tie."""
    return rng.uniform(-1, 1, shape).round(4)


def _neighbourhoods(rng: Generator) -> Iterator[Arguments]:
    yield _FIVE, rng.permutation(5) + 20, np.array([3.0, 4]), 3
    for n, d, k in [(9, 3, 4), (14, 4, 6), (8, 5, 2)]:
        yield _points(rng, n, d), rng.permutation(n) + 20, _points(rng, d), k


def _nearest(train: Floats, point: Floats, k: int) -> Labels:
    return right.nearest_labels(train, np.arange(len(train)), point, k)


# Long enough that a sort which is not stable shows it, on any processor.
_EQUALLY_FAR = np.resize([[7.0], [3], [6], [4], [8], [4], [6]], (40, 1))

NEAREST_LABELS = Exercise(
    "nearest_labels",
    cases=_neighbourhoods,
    hints=[
        "Find the distances, then the positions of the k smallest, then the labels there.",
        '`np.argsort(values, kind="stable")` gives positions, smallest first; `[:k]` keeps k.',
        "With those positions in `nearest`, the labels are `targets[nearest]`.",
    ],
    mistakes={
        "Those are the neighbours' positions. Look up their labels in `targets`.": (
            lambda train, targets, point, k: _nearest(train, point, k)
        ),
        "Those are the right neighbours, but in the table's order. The nearest comes first.": (
            lambda train, targets, point, k: targets[np.sort(_nearest(train, point, k))]
        ),
    },
    edge_cases={
        'rows are equally far: the earlier goes first, as with `kind="stable"`': (
            _EQUALLY_FAR,
            np.arange(40)[::-1],
            np.array([5.0]),
            30,
        ),
        "neighbours share a label": (_FIVE, np.array([7, 2, 7, 2, 7]), np.zeros(2), 5),
        "the labels are strings": (np.array([[1.0], [5]]), np.array(["oak", "elm"]), np.ones(1), 2),
    },
)


def _tied(labels: Labels) -> list[Any]:
    """The commonest labels, in the order of their nearest members."""
    tally = Counter(labels)
    return [label for label in tally if tally[label] == max(tally.values())]


def _clear_votes(rng: Generator) -> Iterator[Arguments]:
    """The winner is first, last or neither, and the largest label, the smallest or neither."""
    yield (np.array([3, 7, 7]),)
    for places in [
        (2, 0, 1, 2, 1, 1, 3),
        (2, 1, 0, 0, 3, 0),
        (0, 1, 3, 0, 2),
        (0, 3, 2, 1, 1),
        (1, 2, 1),
    ]:
        yield (np.sort(rng.permutation(18)[:4] + 2)[list(places)],)


_TIE_RULE = "It should go to the tied class that comes first in `labels`."

MAJORITY = Exercise(
    "majority",
    cases=_clear_votes,
    hints=[
        "Give each neighbour a score: the number of neighbours that share its label.",
        "`np.sum(labels == label)` counts one label. Do that for each entry of `labels`, in order.",
        "`np.argmax(scores)` is the position of the first best score, which settles a tie too. "
        "Return the label at that position.",
    ],
    mistakes={
        "That is the mean of the labels. They are categorical, not amounts: count them.": np.mean,
        "That is the winner's position in the sorted tally. Look up the label at that position.": (
            lambda labels: np.unique(labels, return_counts=True)[1].argmax()
        ),
        f"Each tie that was tried went to the smallest label. {_TIE_RULE}": (
            lambda labels: min(_tied(labels))
        ),
    },
    edge_cases={
        "two classes tie": (np.array([7, 3, 3, 7]),),
        "three classes tie": (np.array([0, 9, 6]),),
        "there is a tie without the nearest neighbour's class": (np.array([5, 8, 2, 8, 2]),),
        "a rarer label stands between two that tie": (np.array([8, 2, 5, 2, 8]),),
        "the labels are strings": (np.array(["oak", "elm", "elm", "yew"]),),
        "the labels are 0, 1 and 2": (np.array([2, 1, 0, 2, 0, 0]),),
        "the commonest label is 0": (np.array([0, 2, 0]),),
        "a label equals its number of votes": (np.array([3, 3, 7, 3, 7]),),
        "there is one neighbour": (np.array([6]),),
    },
)


def _predictions(rng: Generator) -> Iterator[Arguments]:
    yield np.array([2, 5, 5, 7, 5]), np.array([2, 5, 7, 7, 5])
    for n in rng.integers([8, 14], [14, 20]):
        y = unbalanced_labels(rng, n, [2, 5, 7])
        yield y, np.where(np.arange(n) % 3, y, 9 - y)


ACCURACY = Exercise(
    "accuracy",
    cases=_predictions,
    hints=[
        "Count the places where the two vectors agree, and divide by their length.",
        "`y == predicted` is a mask, and True counts as 1.",
        "The mean of that mask is the share of True in it.",
    ],
    mistakes={
        "That is the error rate, the share that is wrong. Accuracy is the share that is right.": (
            lambda y, predicted: np.mean(y != predicted)
        ),
    },
    edge_cases={
        "the labels are strings": (np.array(["oak", "elm"]), np.array(["oak", "oak"])),
        "no answer is right": (np.array([5, 2, 7]), np.array([2, 7, 5])),
    },
)


def _problems(rng: Generator) -> Iterator[Arguments]:
    """Test rows whose vote is not tied, and with fewer wrong answers than right ones."""
    yield (
        _FIVE,
        np.array([7, 2, 7, 2, 7]),
        np.array([[2.0, 1], [7, 6], [3, 4.2]]),
        3,
        np.array([2, 2, 7]),
    )
    for n, d, k, n_test in [(14, 3, 5, 10), (16, 4, 3, 13)]:
        train, test = _points(rng, n, d), _points(rng, 4 * n_test, d)
        targets = rng.permutation(np.resize([2, 7, 1, 7, 2], n))
        test = test[[len(_tied(targets[_nearest(train, p, k)])) == 1 for p in test]][:n_test]
        predicted, _ = right.knn(train, targets, test, k)
        yield train, targets, test, k, np.where(np.arange(len(test)) % 3, predicted, 9 - predicted)


def _returning(change: Function) -> Function:
    """A knn that returns `change(predicted, error_rate)`."""
    return lambda *arguments: change(*right.knn(*arguments))


_SMALL = np.array([[1.0, 1], [2, 4], [6, 5]]), np.array([2, 7, 7])
_QUERIES, _TRUTH = np.array([[1.0, 2], [5, 5]]), np.array([7, 7])

KNN = Exercise(
    "knn",
    cases=_problems,
    hints=[
        "Three parts: refuse bad input, predict each test row, and score if you can.",
        'To refuse: `if not 1 <= k <= len(train): raise ValueError("...")`. The number of columns '
        "is `train.shape[1]`.",
        "One prediction is `majority(nearest_labels(train, targets, point, k))`. Make one for each "
        "`point` in `test`, and collect them in a list: `np.zeros` cannot hold strings.",
        "`if test_targets is None: return predicted, None`. Otherwise the error rate is 1 minus "
        "the accuracy.",
    ],
    mistakes={
        "The second result is the accuracy. The error rate is 1 minus that.": (
            _returning(lambda predicted, error: (predicted, 1 - error))
        ),
    },
    edge_cases={
        "k is 1": (*_SMALL, _QUERIES, 1, _TRUTH),
        "k is the number of training rows": (*_SMALL, _QUERIES, 3, _TRUTH),
        "there are no test targets": (*_SMALL, _QUERIES, 1),
        "there is one test row": (*_SMALL, _QUERIES[1:], 1, _TRUTH[1:]),
        "the vote is tied": (*_SMALL, np.array([[1.0, 2], [2, 3]]), 2, _TRUTH),
        "the labels are strings": (_SMALL[0], np.array(["oak", "elm", "yew"]), _QUERIES, 1),
        "the labels are 0 and 1": (_SMALL[0], np.array([0, 1, 1]), _QUERIES, 1, np.array([1, 1])),
        "k is 0": (*_SMALL, _QUERIES, 0, _TRUTH),
        "k is negative": (*_SMALL, _QUERIES, -1, _TRUTH),
        "k is more than the number of training rows": (*_SMALL, _QUERIES, 4, _TRUTH),
        "`test` has fewer columns than `train`": (*_SMALL, _QUERIES[:, :1], 1, _TRUTH),
        "`test` has more columns than `train`": (_SMALL[0][:, :1], _SMALL[1], _QUERIES, 1, _TRUTH),
    },
    parts=("predicted", "error_rate"),
)
