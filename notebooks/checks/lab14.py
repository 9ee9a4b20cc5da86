"""Lab 14's exercises: impurity, growing a tree, and bagging."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Labels
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right

TREES = ["oak", "ash", "elm"]


def _label_vectors(rng: Generator) -> list[Arguments]:
    by_hand = np.array(["yes", "no", "yes", "yes"])
    return [
        (by_hand,),
        (unbalanced_labels(rng, 11, [7, 3, 5]),),
        (unbalanced_labels(rng, 17, [*TREES, "fir"]),),
    ]


def _shares(labels: Labels) -> Floats:
    return np.unique(labels, return_counts=True)[1] / len(labels)


_LABEL_EDGES = {
    "all the labels are the same": (np.array([1, 1, 1]),),
    "there is one label": (np.array(["no"]),),
    "the labels are 0 and 2, with no 1": (np.array([0, 2, 2]),),
}

ENTROPY = Exercise(
    "entropy",
    cases=_label_vectors,
    hints=[
        "First find each class's share of the labels.",
        "`classes, counts = np.unique(labels, return_counts=True)`. Then divide by the total.",
        "With those shares as `p`, add up `-p * np.log2(p)`.",
    ],
    mistakes={
        "That is the entropy with natural logarithms. Bits need `np.log2`.": (
            lambda labels: right.entropy(labels) * np.log(2)
        ),
        "The logarithms are not weighted. Multiply each by its class's share.": (
            lambda labels: -np.log2(_shares(labels)).sum()
        ),
    },
    edge_cases=_LABEL_EDGES,
)

GINI_IMPURITY = Exercise(
    "gini_impurity",
    cases=_label_vectors,
    hints=[
        "Start from the same shares as in `entropy`.",
        "A share squared is the chance of drawing that class twice.",
        "Add up the squared shares, and subtract the total from 1.",
    ],
    mistakes={
        "That is the chance that two labels are the same. Subtract it from 1.": (
            lambda labels: 1 - right.gini_impurity(labels)
        ),
        "That is the share outside the commonest class. Gini uses every class's squared share.": (
            lambda labels: 1 - _shares(labels).max()
        ),
    },
    edge_cases=_LABEL_EDGES,
)


def _answered(rng: Generator) -> Iterator[Arguments]:
    yield np.array(list("aabbb")), np.array(["no", "no", "yes", "yes", "no"])
    yield unbalanced_labels(rng, 13, [True, False]), unbalanced_labels(rng, 13, [7, 3, 5])
    yield unbalanced_labels(rng, 21, list("wxyz")), unbalanced_labels(rng, 21, TREES)


def _entropies_after(answers: Labels, labels: Labels) -> Floats:
    return np.array([right.entropy(labels[answers == each]) for each in np.unique(answers)])


INFORMATION_GAIN = Exercise(
    "information_gain",
    cases=_answered,
    hints=[
        "Start with `entropy(labels)`, and subtract something for each distinct answer.",
        "`labels[answers == answer]` is the group of labels that gave one answer.",
        "For each group, subtract `len(group) / len(labels) * entropy(group)`.",
    ],
    mistakes={
        "Every group counts equally in your mean. Weight each by its share of the rows.": (
            lambda a, labels: right.entropy(labels) - _entropies_after(a, labels).mean()
        ),
        "You subtract the groups' entropies in full. Weight each by its share of the rows.": (
            lambda a, labels: right.entropy(labels) - _entropies_after(a, labels).sum()
        ),
        "That is the entropy that is left after the split. The gain is how much it has fallen.": (
            lambda a, labels: _entropies_after(a, labels) @ _shares(a)
        ),
    },
    edge_cases={
        "every row gives the same answer": (np.array([True, True, True]), np.array([1, 2, 2])),
        "every row gives another answer": (np.array(list("abc")), np.array([1, 2, 2])),
    },
)


def _has_tie(X: Floats, y: Labels, depth: int) -> bool:
    """Whether some node has two best splits, between which rounding could decide."""
    if depth == 0 or len(set(y)) == 1:
        return False
    sides = [column <= value for column in X.T for value in np.unique(column)[:-1]]
    gains = np.array([right.information_gain(yes, y) for yes in sides])
    if np.sum(gains > gains.max(initial=0) - 1e-6) != 1:
        return True
    yes = sides[gains.argmax()]
    return any(_has_tie(X[rows], y[rows], depth - 1) for rows in (yes, ~yes))


def rows_without_ties(
    rng: Generator, count: int, features: int, classes: Sequence[Any], depth: int = 1
) -> tuple[Floats, Labels]:
    while True:
        X, y = numbers(rng, count, features), unbalanced_labels(rng, count, classes)
        if not _has_tie(X, y, depth):
            return X, y


FIVE_ROWS = (
    np.array([[3.0, 8.0], [1.0, 2.0], [4.0, 3.0], [2.0, 9.0], [6.0, 5.0]]),
    np.array(["oak", "ash", "ash", "oak", "ash"]),
)
_IN_A_ROW = np.array([[1.0], [2.0], [4.0], [8.0]])


def _rows_to_split(rng: Generator) -> Iterator[Arguments]:
    yield FIVE_ROWS
    yield rows_without_ties(rng, 8, 3, [7, 3])
    yield rows_without_ties(rng, 11, 2, TREES)


def _split_at_a_value(X: Floats, y: Labels) -> tuple[int, float, float]:
    feature, threshold, gain = right.best_split(X, y)
    return feature, X[X[:, feature] <= threshold, feature].max(), gain


BEST_SPLIT = Exercise(
    "best_split",
    cases=_rows_to_split,
    hints=[
        "Use two loops, over the features and over one feature's thresholds. Start with "
        "`(None, None, 0)` as the best so far.",
        "With `values = np.unique(X[:, feature])`, the thresholds are "
        "`(values[:-1] + values[1:]) / 2`.",
        "`X[:, feature] <= threshold` is a vector of answers, which your `information_gain` takes.",
    ],
    mistakes={
        "Your threshold is a value in the column. Put it midway to the next one, so that a new "
        "row goes with the nearer side.": _split_at_a_value,
        "Only the first feature is searched. Try every column before you return.": (
            lambda X, y: right.best_split(X[:, :1], y)
        ),
    },
    edge_cases={
        "all the labels are the same, so that no question gains": (_IN_A_ROW, np.array([3] * 4)),
        "every question leaves the labels just as mixed": (
            np.array([[1.0, 1.0], [1.0, 2.0], [2.0, 1.0], [2.0, 2.0]]),
            np.array([3, 7, 7, 3]),
        ),
        "all the rows are the same": (np.ones((3, 2)), np.array([1, 2, 2])),
        "two features gain the same, and the first should win": (
            np.hstack([_IN_A_ROW, 10 * _IN_A_ROW]),
            np.array([1, 1, 1, 2]),
        ),
        "two thresholds gain the same, and the lowest should win": (
            _IN_A_ROW,
            np.array([1, 2, 2, 1]),
        ),
        "a value is repeated": (np.array([[2.0], [5.0], [2.0], [1.0]]), np.array([1, 2, 1, 1])),
        "there is one row": (np.array([[4.0, 2.0]]), np.array([3])),
        "the best threshold is 0": (np.array([[-2.0], [2.0], [3.0]]), np.array([0, 1, 1])),
        "the best split is just above a 0": (np.array([[0.0], [3.0], [-1.0]]), np.array([0, 1, 0])),
        "the best split cuts off the lowest row, in the first feature": (
            np.array([[-3.0, 2.0], [-1.0, 1.0], [1.0, 3.0]]),
            np.array([1, 2, 2]),
        ),
    },
    parts=("feature", "threshold", "gain"),
    indices=True,
)


def _rows_to_grow(rng: Generator) -> Iterator[Arguments]:
    yield *FIVE_ROWS, 1
    yield np.arange(1.0, 8).reshape(-1, 1), np.array([5, 3, 3, 7, 7, 7, 7]), 2
    yield *rows_without_ties(rng, 13, 2, TREES, depth=2), 2
    yield *rows_without_ties(rng, 9, 1, [7, 3], depth=3), 3
    # With a class for each row, every best split halves the rows, so both sides go deep.
    column = rng.permutation(np.arange(-10.0, 6)).reshape(-1, 1)
    yield column, rng.permutation(16), 4
    yield np.hstack([np.ones((16, 2)), column]), rng.permutation(16), 3


def _mirrored(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    return tree | {"left": _mirrored(tree["right"]), "right": _mirrored(tree["left"])}


GROW_TREE = Exercise(
    "grow_tree",
    cases=_rows_to_grow,
    hints=[
        "Deal with the leaf first. `np.unique(y, return_counts=True)` gives the classes in sorted "
        "order, and `counts.argmax()` the place of the first commonest one.",
        "Ask `best_split` for a question. Test `feature is None`, since feature 0 is a real one. "
        "Then `yes = X[:, feature] <= threshold` marks the rows that go left.",
        'The dict\'s "left" is `grow_tree(X[yes], y[yes], depth - 1)`, and its "right" is the same '
        "with `~yes`.",
    ],
    mistakes={
        'The two sides are swapped. The rows at or below the threshold go "left".': (
            lambda X, y, depth: _mirrored(right.grow_tree(X, y, depth))
        ),
        "The tree grows until its leaves are pure, whatever `depth` is. Pass `depth - 1` down, "
        "and stop at 0.": lambda X, y, depth: right.grow_tree(X, y, len(y)),
    },
    edge_cases={
        "the depth is 0": (_IN_A_ROW, np.array([2, 5, 5, 9]), 0),
        "a leaf's labels are tied, and the first in sorted order should win": (
            _IN_A_ROW,
            np.array(["oak", "ash", "ash", "oak"]),
            0,
        ),
        "the leaves are pure before the depth is used up": (_IN_A_ROW, np.array([4, 4, 4, 2]), 5),
        "equal rows have different labels": (np.ones((3, 2)), np.array([1, 2, 2]), 3),
        "the commonest label is the first in sorted order": (_IN_A_ROW, np.array([2, 5, 2, 2]), 0),
        "there are two rows, on either side of 0": (np.array([[-1.0], [1.0]]), np.array([7, 3]), 1),
        "every split gains little, and the depth is just enough": (
            np.arange(7.0).reshape(-1, 1),
            np.array([3, 3, 7, 3, 3, 3, 3]),
            2,
        ),
        "the left side needs two more questions": (
            np.arange(9.0).reshape(-1, 1),
            np.array([7, 3, 3, 3, 7, 7, 7, 3, 3]),
            3,
        ),
        "only the right side needs more questions": (
            np.arange(9.0).reshape(-1, 1),
            np.array([1, 1, 1, 1, 1, 2, 3, 4, 5]),
            2,
        ),
        "only the last feature varies": (
            np.hstack([np.ones((4, 2)), _IN_A_ROW[::-1] - 1]),
            np.array([4, 2, 9, 5]),
            2,
        ),
    },
)


def _node(feature: int, threshold: float, left: Any, right: Any) -> dict[str, Any]:
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def _trees_and_rows(rng: Generator) -> Iterator[Arguments]:
    yield _node(1, 4.5, "ash", "oak"), FIVE_ROWS[0][:3]
    a, b, c = (numbers(rng, 3, low=4, high=6) + 0.05).round(2).tolist()
    yield _node(2, a, _node(0, b, 7, 3), _node(1, c, 0, 5)), numbers(rng, 12, 3)
    yield (
        _node(0, a, "ash", _node(1, b, _node(3, c, "hornbeam", "elm"), "oak")),
        numbers(rng, 24, 4),
    )


TREE_PREDICT = Exercise(
    "tree_predict",
    cases=_trees_and_rows,
    hints=[
        "Take one row at a time, and start each at the root: `node = tree`.",
        "While `isinstance(node, dict)`, replace `node` by one of its two sides.",
        'Go to `node["left"]` if `row[node["feature"]] <= node["threshold"]`. When the loop ends, '
        "`node` is the label.",
    ],
    mistakes={
        "The rows go down the wrong sides. A value at or below the threshold goes left.": (
            lambda tree, X: right.tree_predict(_mirrored(tree), X)
        ),
        "Every row gets the first row's label. Does each row start again at the root?": (
            lambda tree, X: right.tree_predict(tree, X[[0] * len(X)])
        ),
    },
    edge_cases={
        "a value equals the threshold, and so goes left": (_node(0, 2.0, 1, 0), _IN_A_ROW),
        "the whole tree is one leaf": ("oak", _IN_A_ROW),
        "some values, thresholds and labels are negative": (
            _node(0, -2.5, -1, _node(0, 0.0, 1, -3)),
            _IN_A_ROW - 4,
        ),
    },
)

BOOTSTRAP_ROWS = Exercise(
    "bootstrap_rows",
    cases=lambda rng: [(n, int(rng.integers(100))) for n in (5, 9, 20)],
    hints=[
        "The docstring gives the call for `drawn`. The work is in `left_out`.",
        "Start with `np.ones(n, dtype=bool)`: every row is left out, until it is drawn.",
        "`left_out[drawn] = False` marks all the drawn rows at once.",
    ],
    mistakes={
        "Your mask is True for the rows that were drawn. It should mark the others.": (
            lambda n, seed: (right.bootstrap_rows(n, seed)[0], ~right.bootstrap_rows(n, seed)[1])
        ),
        "You give the numbers of the rows that were left out. Give True or False for every row.": (
            lambda n, seed: (
                right.bootstrap_rows(n, seed)[0],
                np.flatnonzero(right.bootstrap_rows(n, seed)[1]),
            )
        ),
    },
    edge_cases={"there is one row": (1, 0)},
    parts=("drawn", "left_out"),
    indices=True,
)


def _ballots(rng: Generator) -> Iterator[Arguments]:
    yield (np.array([[7, 3, 3, 5], [7, 5, 3, 7], [3, 5, 7, 7]]),)
    yield (rng.choice(["yes", "no"], (5, 8)),)
    # A winner with three votes of seven, which is no majority.
    columns = [rng.permutation(rng.permutation([2, 4, 9])[[0, 0, 0, 1, 1, 2, 2]]) for _ in range(6)]
    yield (np.column_stack(columns),)


ENSEMBLE_VOTE = Exercise(
    "ensemble_vote",
    cases=_ballots,
    hints=[
        "Each column holds the votes for one example. `for votes in predictions.T` visits them.",
        "A column's winner is found just as a leaf's label was in `grow_tree`.",
        "With `classes, counts = np.unique(votes, return_counts=True)`, it is "
        "`classes[counts.argmax()]`.",
    ],
    mistakes={
        "You give a winner for each tree. Vote down each column, for one label per example.": (
            lambda predictions: right.ensemble_vote(predictions.T)
        ),
        "You give the middle label in sorted order. Labels are names, so count them.": (
            lambda predictions: np.sort(predictions, axis=0)[len(predictions) // 2]
        ),
    },
    edge_cases={
        "the vote is tied, and the first label in sorted order should win": (
            np.array([["oak", "ash", "elm"], ["ash", "oak", "ash"]]),
        ),
        "there is one tree": (np.array([[4, 2, 4]]),),
        "there is one example": (np.array([[4], [2], [4]]),),
        "the first tree never gives the winner": (np.array([[5, 5], [3, 7], [3, 7]]),),
    },
)


def _bagged_votes(rng: Generator) -> Iterator[Arguments]:
    by_hand = np.array([[7, 3, 3, 7], [3, 3, 7, 7], [3, 7, 7, 3]])
    yield by_hand, np.eye(3, dtype=bool)[:, [0, 1, 2, 0]], np.array([3, 3, 3, 3])
    for trees, rows in [(5, 11), (8, 19)]:
        # An odd number of votes for two classes: no ties.
        left_out = rng.permuted(np.arange(trees)[:, None] < rng.choice([1, 3], rows), axis=0)
        y = unbalanced_labels(rng, rows, ["yes", "no"])
        yield np.where(left_out, rng.choice(["yes", "no"], (trees, rows)), y), left_out, y


OUT_OF_BAG_ERROR = Exercise(
    "out_of_bag_error",
    cases=_bagged_votes,
    hints=[
        "Take one training row i at a time, and skip it if `left_out[:, i]` has no True.",
        "`predictions[left_out[:, i], i]` holds the votes of the trees that never saw row i.",
        "`ensemble_vote(votes.reshape(-1, 1))[0]` is their winner. Divide the number of wrong "
        "winners by the number of rows that had a vote.",
    ],
    mistakes={
        "Every tree votes on every row, so this is the training error. Only the trees that left a "
        "row out may vote on it.": lambda p, left_out, y: np.mean(right.ensemble_vote(p) != y),
        "That is the error of single trees on their left-out rows. Let them vote first.": (
            lambda p, left_out, y: np.mean((p != y)[left_out])
        ),
        "That is the accuracy. The error is the share that is wrong.": (
            lambda p, left_out, y: 1 - right.out_of_bag_error(p, left_out, y)
        ),
    },
    edge_cases={
        "no tree left some row out, so that it does not count": (
            np.array([[1, 2, 2, 1, 1], [1, 2, 1, 1, 2]]),
            np.array([[True, False, False, True, False], [False, False, True, True, False]]),
            np.array([1, 2, 2, 1, 2]),
        ),
        "a vote is tied, and the first label in sorted order should win": (
            np.array([[5, 5, 2], [2, 2, 5]]),
            np.ones((2, 3), dtype=bool),
            np.array([2, 2, 5]),
        ),
        "there is one row": (np.array([[1], [1]]), np.ones((2, 1), dtype=bool), np.array([2])),
    },
)
