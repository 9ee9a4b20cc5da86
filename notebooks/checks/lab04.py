"""Lab 04's exercises: k nearest neighbours."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Labels
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

DISTANCES = Exercise(
    "distances",
    cases=lambda rng: [(numbers(rng, n, d), numbers(rng, d)) for n, d in [(2, 3), (7, 4), (9, 5)]],
    hints=[
        "Four steps: subtract, square, add up along each row, and take the root.",
        "`train - point` subtracts the point from every row, by broadcasting.",
        "`.sum(axis=1)` adds along each row. Apply it to the squares, and `np.sqrt` to the sums.",
    ],
    mistakes={
        "Those are the squared distances. Take the root of each sum.": (
            lambda train, point: right.distances(train, point) ** 2
        ),
        "You add the differences up before squaring, so those of opposite sign cancel.": (
            lambda train, point: abs((train - point).sum(axis=1))
        ),
        "You add the differences up before squaring, so those of opposite sign cancel; and the "
        "root is missing.": lambda train, point: (train - point).sum(axis=1) ** 2,
        "You add up the sizes of the differences, as comes of `abs` or of taking the root before "
        "the sum. Square, add up, and take the root last.": (
            lambda train, point: abs(train - point).sum(axis=1)
        ),
        "The differences are not squared, so the sum under the root can be negative.": (
            lambda train, point: np.sqrt((train - point).sum(axis=1))
        ),
        "You add up the whole table into one number. `axis=1` gives one for each row.": (
            lambda train, point: np.linalg.norm(train - point)
        ),
        "You add down the columns. A distance adds along a row: `axis=1`.": (
            lambda train, point: np.linalg.norm(train - point, axis=0)
        ),
        "The squares are never added up. Sum each row before taking the root.": (
            lambda train, point: abs(train - point)
        ),
        "You average the squares. A distance adds them up.": (
            lambda train, point: np.sqrt(((train - point) ** 2).mean(axis=1))
        ),
        "You square before subtracting. Subtract first, in brackets, and square the difference.": (
            lambda train, point: np.sqrt((train**2 - point**2).sum(axis=1))
        ),
        "You add the point to each row. A distance starts from their difference.": (
            lambda train, point: right.distances(train, -point)
        ),
        "Only `point` is squared: put brackets round the subtraction.": (
            lambda train, point: np.sqrt((train - point**2).sum(axis=1))
        ),
        "You use only the first two columns. Every column counts.": (
            lambda train, point: right.distances(train[:, :2], point[:2])
        ),
        "You halve the sums: `** 1/2` is the power 1, divided by 2. Use `np.sqrt`.": (
            lambda train, point: right.distances(train, point) ** 2 / 2
        ),
        "Each row's sum carries on from the rows before it. Start from 0 again for every row.": (
            lambda train, point: np.sqrt(np.cumsum(right.distances(train, point) ** 2))
        ),
        "The distances are sorted. Keep the rows' order, or their labels will not match.": (
            lambda train, point: np.sort(right.distances(train, point))
        ),
        "You return the first row's distance alone. Is `return` inside the loop?": (
            lambda train, point: right.distances(train, point)[0]
        ),
    },
    edge_cases={"the point is one of the rows": (np.array([[1.0, 2], [4, 6]]), np.array([4.0, 6]))},
)


def _neighbourhoods(rng: Generator) -> Iterator[Arguments]:
    for n, d, k in [(5, 2, 3), (9, 3, 4), (14, 4, 6), (8, 5, 2)]:
        yield numbers(rng, n, d), rng.permutation(n) + 20, numbers(rng, d), k


def _order(train: Floats, point: Floats) -> Labels:
    return np.argsort(right.distances(train, point), kind="stable")


def _looked_up_by_distance(train: Floats, targets: Labels, point: Floats, k: int) -> Labels:
    distances = list(right.distances(train, point))
    return targets[[distances.index(each) for each in sorted(distances)[:k]]]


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
        "You take the k farthest rows. `np.argsort` puts the smallest first: keep `[:k]`.": (
            lambda train, targets, point, k: targets[_order(train, point)[-k:]]
        ),
        "You sort from the farthest to the nearest. The nearest come first.": (
            lambda train, targets, point, k: targets[_order(train, point)[::-1][:k]]
        ),
        "You keep k + 1 rows. `[:k]` already gives k, from 0 to k - 1.": (
            lambda train, targets, point, k: targets[_order(train, point)[: k + 1]]
        ),
        "You keep k - 1 rows. `[:k]` gives k, from 0 to k - 1.": (
            lambda train, targets, point, k: targets[_order(train, point)[: k - 1]]
        ),
        "You skip the nearest row. Positions count from 0.": (
            lambda train, targets, point, k: targets[_order(train, point)[1 : k + 1]]
        ),
        "You return one label: `[k]` is a single entry, and `[:k]` is the first k.": (
            lambda train, targets, point, k: targets[_order(train, point)[k]]
        ),
        "You return every label. Keep only the first k.": (
            lambda train, targets, point, k: targets[_order(train, point)]
        ),
        "Those are the neighbours' positions. Look up their labels in `targets`.": (
            lambda train, targets, point, k: _order(train, point)[:k]
        ),
        "Those are the neighbours' distances. `np.argsort` gives positions, with which to look "
        "up the labels.": lambda train, targets, point, k: np.sort(right.distances(train, point))[
            :k
        ],
        "Those are the neighbours' rows of `train`. Look up their labels in `targets`.": (
            lambda train, targets, point, k: train[_order(train, point)[:k]]
        ),
        "You sort only the first k rows of the table. Sort them all, and then keep k.": (
            lambda train, targets, point, k: targets[_order(train[:k], point)]
        ),
        "Those are the right neighbours, but sorted by label. The nearest comes first.": (
            lambda train, targets, point, k: np.sort(targets[_order(train, point)[:k]])
        ),
        "Those are the right neighbours, but in the table's order. The nearest comes first.": (
            lambda train, targets, point, k: targets[np.sort(_order(train, point)[:k])]
        ),
        "Of rows that are equally far, you take the first again and again, as `.index` does. "
        "`np.argsort` gives each position once.": _looked_up_by_distance,
    },
    edge_cases={
        'rows are equally far: the earlier goes first, as with `kind="stable"`': (
            _EQUALLY_FAR,
            np.arange(40)[::-1],
            np.array([5.0]),
            30,
        ),
        "the labels are words": (np.array([[1.0], [5]]), np.array(["oak", "elm"]), np.ones(1), 2),
    },
)


def _tied(labels: Labels) -> list[Any]:
    """The commonest labels, in the order of their nearest members."""
    tally = Counter(labels)
    return [label for label in tally if tally[label] == max(tally.values())]


def _first_to_lead(labels: Labels) -> Any:
    most = list(labels).count(right.majority(labels))
    return next(each for i, each in enumerate(labels) if list(labels[: i + 1]).count(each) == most)


_TIE_RULE = "It should go to the tied class that comes first in `labels`."

MAJORITY = Exercise(
    "majority",
    cases=lambda rng: [
        (np.array(labels),)
        for labels in [(3, 7, 7), (9, 2, 4, 9, 4, 4, 13), (8, 6, 5, 5, 12, 5), (2, 6, 11, 2, 9)]
    ],
    hints=[
        "Give each neighbour a score: the number of neighbours that share its label.",
        "`np.sum(labels == label)` counts one label. Do that for each entry of `labels`, in order.",
        "`np.argmax(scores)` is the position of the first best score, which settles a tie too. "
        "Return the label at that position.",
    ],
    mistakes={
        "You average the labels. They are names, not amounts: count them.": np.mean,
        "You round the mean of the labels. They are names, not amounts: count them.": (
            lambda labels: np.round(np.mean(labels))
        ),
        "You cut the mean of the labels down to a whole number. They are names: count them.": (
            lambda labels: int(np.mean(labels))
        ),
        "That is the median label. Labels have no order that matters: count them.": np.median,
        "That is the largest label, not the commonest.": max,
        "That is the nearest neighbour's label. All the neighbours vote.": lambda labels: labels[0],
        "That is the last label, whatever the votes. If a loop looks for the winner, does it keep "
        "the best count up to date?": lambda labels: labels[-1],
        "That is the rarest label, not the commonest.": (
            lambda labels: min(labels, key=list(labels).count)
        ),
        "That is the winner's position in the sorted tally. Look up the label at that position.": (
            lambda labels: np.unique(labels, return_counts=True)[1].argmax()
        ),
        "That is the winner's position in `labels`. Look up the label at that position.": (
            lambda labels: list(labels).index(right.majority(labels))
        ),
        "You use a position in the sorted tally as a position in `labels`, which is in another "
        "order.": lambda labels: labels[np.unique(labels, return_counts=True)[1].argmax()],
        "That is the winner's number of votes. Return its label.": (
            lambda labels: max(Counter(labels).values())
        ),
        "You return the label together with its count. Return the label alone.": (
            lambda labels: Counter(labels).most_common(1)[0]
        ),
        f"A tie goes to the smallest label, as it does when the tally is sorted. {_TIE_RULE}": (
            lambda labels: min(_tied(labels))
        ),
        f"As with `np.bincount`, words fail, and a tie goes to the smallest label. {_TIE_RULE}": (
            lambda labels: np.bincount(labels).argmax()
        ),
        f"A tie goes to the largest label. {_TIE_RULE}": lambda labels: max(_tied(labels)),
        f"A tie is left to the order of a `set`, which means nothing. {_TIE_RULE}": (
            lambda labels: max(set(labels), key=list(labels).count)
        ),
        f"A tie goes to the later class, as with `>=` in place of `>`. {_TIE_RULE}": (
            lambda labels: _tied(labels)[-1]
        ),
        f"A tie goes to the class with the farthest member. {_TIE_RULE}": (
            lambda labels: right.majority(labels[::-1])
        ),
        f"A tie goes to the class that reaches its total first. {_TIE_RULE}": _first_to_lead,
        f"A tie goes to the nearest neighbour even when its class is not in the tie. {_TIE_RULE}": (
            lambda labels: labels[0] if len(_tied(labels)) > 1 else right.majority(labels)
        ),
    },
    edge_cases={
        "two classes tie": (np.array([7, 3, 3, 7]),),
        "three classes tie": (np.array([4, 9, 6]),),
        "there is a tie without the nearest neighbour's class": (np.array([5, 8, 2, 8, 2]),),
        "the labels are words": (np.array(["oak", "elm", "elm", "yew"]),),
        "there is one neighbour": (np.array([6]),),
    },
)


def _predictions(rng: Generator) -> Iterator[Arguments]:
    yield np.array([2, 5, 5, 7, 5]), np.array([2, 5, 7, 7, 5])
    for n in (11, 17):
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
        "That is the number of right answers. Divide by the number of rows.": (
            lambda y, predicted: np.sum(y == predicted)
        ),
        "That is a percentage. Return a share from 0 to 1.": (
            lambda y, predicted: 100 * np.mean(y == predicted)
        ),
        "You return the mask of right answers. Take its mean.": lambda y, predicted: y == predicted,
        "The right answers are never added up. Take the mask's sum, and then divide.": (
            lambda y, predicted: (y == predicted) / len(y)
        ),
        "Every answer counts as right. Do you take the `len` of a mask? That counts False too: "
        "use `np.sum`.": lambda y, predicted: len(y == predicted) / len(y),
        "Only the first answer is counted. Is `return` inside the loop?": (
            lambda y, predicted: (y[0] == predicted[0]) / len(y)
        ),
        "You divide the right answers by the wrong ones. Divide by all of them.": (
            lambda y, predicted: np.sum(y == predicted) / np.sum(y != predicted)
        ),
        "You subtract labels, but they are names, not amounts. Compare them with `==`.": (
            lambda y, predicted: 1 - np.mean(abs(y - predicted))
        ),
        "Every label meets every prediction, as when a column is compared with a vector. Compare "
        "them in pairs.": lambda y, predicted: np.mean(y[:, None] == predicted),
    },
    edge_cases={"the labels are words": (np.array(["oak", "elm"]), np.array(["oak", "oak"]))},
)


def _problems(rng: Generator) -> Iterator[Arguments]:
    """Test rows whose vote is not tied, and with fewer wrong answers than right ones."""
    for n, d, k, n_test in [(5, 2, 3, 3), (20, 3, 5, 17), (30, 4, 3, 25)]:
        train, test = numbers(rng, n, d), numbers(rng, 4 * n_test, d)
        targets = rng.permutation(np.resize([2, 7] if n == 5 else [2, 7, 5, 7, 2], n))
        clear = [len(_tied(targets[_order(train, point)[:k]])) == 1 for point in test]
        test = test[clear][:n_test]
        predicted, _ = right.knn(train, targets, test, k)
        yield (
            train,
            targets,
            test,
            k,
            np.where(np.arange(n_test) % 3 == 1, 9 - predicted, predicted),
        )


def _voting(choose: Function) -> Function:
    """A knn that answers with `choose(labels, k)`, given all the labels, nearest first."""

    def wrong(train: Floats, targets: Labels, test: Floats, k: int, truth: Any = None) -> Any:
        right.knn(train, targets, test, k)  # so that it refuses the same input
        predicted = np.array([choose(targets[_order(train, point)], k) for point in test])
        return predicted, None if truth is None else np.mean(predicted != truth)

    return wrong


def _scoring(score: Function, *arguments: Any) -> Any:
    """A knn that returns `score(predicted, error_rate)`."""
    return score(*right.knn(*arguments))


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
        "`point` in `test`, and collect them in a list: `np.zeros` cannot hold words.",
        "`if test_targets is None: return predicted, None`. Otherwise the error rate is 1 minus "
        "the accuracy.",
    ],
    mistakes={
        "The k farthest rows vote. It should be the k nearest.": (
            _voting(lambda labels, k: right.majority(labels[-k:]))
        ),
        "k + 1 rows vote. `[:k]` already gives k.": (
            _voting(lambda labels, k: right.majority(labels[: k + 1]))
        ),
        "k - 1 rows vote. `[:k]` gives k, from 0 to k - 1.": (
            _voting(lambda labels, k: right.majority(labels[: k - 1]))
        ),
        "The nearest row is skipped. Positions count from 0.": (
            _voting(lambda labels, k: right.majority(labels[1 : k + 1]))
        ),
        "Only the nearest row, or the nearest two, have a say. All k should vote.": (
            _voting(lambda labels, k: labels[0])
        ),
        "You average the neighbours' labels. They are names, not amounts: use `majority`.": (
            _voting(lambda labels, k: labels[:k].mean())
        ),
        "A tied vote goes to the smallest label. Your `majority` has the right rule: use it.": (
            _voting(lambda labels, k: min(_tied(labels[:k])))
        ),
        "The second result is the accuracy. The error rate is 1 minus that.": (
            partial(_scoring, lambda predicted, error: (predicted, 1 - error))
        ),
        "The second result is the number of errors. Divide by the number of test rows.": (
            partial(_scoring, lambda predicted, error: (predicted, error * len(predicted)))
        ),
        "The error rate is a percentage. Return a share from 0 to 1.": (
            partial(_scoring, lambda predicted, error: (predicted, 100 * error))
        ),
        "Without test targets you return the predictions alone. Return `predicted, None`, so that "
        "there are always two results.": partial(
            _scoring, lambda predicted, error: predicted if error is None else (predicted, error)
        ),
        "You work out an error rate even without test targets. Look first: `if test_targets is "
        "None`.": partial(
            _scoring, lambda predicted, error: (predicted, 1 if error is None else error)
        ),
        "A perfect score comes back as None. Test `test_targets is None`, not the error rate.": (
            partial(_scoring, lambda predicted, error: (predicted, error or None))
        ),
        "You predict the training rows. Loop over the rows of `test`.": (
            lambda train, targets, test, k, truth: right.knn(train, targets, train, k, targets)
        ),
    },
    edge_cases={
        "k is 1": (*_SMALL, _QUERIES, 1, _TRUTH),
        "k is the number of training rows": (*_SMALL, _QUERIES, 3, _TRUTH),
        "there are no test targets": (*_SMALL, _QUERIES, 1),
        "the vote is tied": (*_SMALL, np.array([[1.0, 2], [2, 3]]), 2, _TRUTH),
        "the labels are words": (_SMALL[0], np.array(["oak", "elm", "yew"]), _QUERIES, 1),
        "k is 0": (*_SMALL, _QUERIES, 0, _TRUTH),
        "k is negative": (*_SMALL, _QUERIES, -1, _TRUTH),
        "k is more than the number of training rows": (*_SMALL, _QUERIES, 4, _TRUTH),
        "`test` has fewer columns than `train`": (*_SMALL, _QUERIES[:, :1], 1, _TRUTH),
        "`test` has more columns than `train`": (_SMALL[0][:, :1], _SMALL[1], _QUERIES, 1, _TRUTH),
    },
    parts=("predicted", "error_rate"),
)
