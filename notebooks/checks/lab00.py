"""Lab 00's exercises: the NumPy that the other labs rely on."""

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise


def _vectors(rng: Generator) -> list[Arguments]:
    """Of each sign and close together, with the largest and the smallest at each end."""
    rising = np.sort(rng.choice(np.arange(10, 99), 4, replace=False)) / 100
    ends = [
        rising,
        rising[::-1],
        -rising,
        -rising[::-1],
        rising[[1, 0, 3, 2]],
        rising[[3, 0, 2, 1]] + 5,
    ]
    return [(v,) for v in [np.array([4.0, 9.0, 2.0, 5.0]), numbers(rng, 7, low=-9), *ends]]


SPREAD = Exercise(
    "spread",
    cases=_vectors,
    hints=[
        "The values are not sorted, so the largest and the smallest could be anywhere.",
        "`values.max()` is the largest value and `values.min()` the smallest.",
        "Return `values.max()` minus the matching call for the smallest.",
    ],
    mistakes={
        "You take the last value minus the first. That is the spread only if the values are "
        "sorted, and these are not.": lambda values: values[-1] - values[0],
        "That is the standard deviation. Here, spread means largest minus smallest.": np.std,
    },
    edge_cases={"there is a single value": (np.array([7.5]),)},
)

AS_COLUMN = Exercise(
    "as_column",
    cases=lambda rng: [(numbers(rng, n, low=low),) for n, low in [(3, 1), (5, -9), (8, -9)]],
    hints=[
        "A column has two axes: as many rows as `v` has values, and one column.",
        "`v.reshape(rows, columns)` gives the same values in a new shape.",
        "In `reshape`, -1 means 'as many as it takes'. Ask for -1 rows and 1 column.",
    ],
    mistakes={
        "The result is still a vector, of shape (n,). A column has two axes: shape (n, 1).": (
            lambda v: v
        ),
        "That is a row, of shape (1, n). A column has shape (n, 1).": lambda v: v[None, :],
    },
    edge_cases={"the vector has a single value": (np.array([7.0]),)},
)

ROWS_WHERE = Exercise(
    "rows_where",
    cases=lambda rng: [
        (numbers(rng, 4, 3), np.array([7, 2, 7, 9]), 7),
        (numbers(rng, 9, 4, low=-9), unbalanced_labels(rng, 9, [2, 5, 3]), 3),
        (numbers(rng, 8, 3, low=-9), unbalanced_labels(rng, 8, ["ash", "oak", "elm"]), "elm"),
    ],
    hints=[
        "First find which entries of `y` equal the label; then pick those rows of `X`.",
        "`y == label` is an array of True and False, one per row.",
        "An array of True and False is a mask: `X[mask]` keeps the rows where it is True.",
    ],
    mistakes={
        "That is the True/False mask. Use it as an index to pick the rows of `X`.": (
            lambda X, y, label: y == label
        ),
    },
    edge_cases={
        "just one row has the label": (np.array([[1.0, 2], [3, 4]]), np.array([5, 6]), 6),
        "every row has the label": (np.array([[3.0], [1], [1]]), np.array([0, 0, 0]), 0),
    },
)

DROP_COLUMN = Exercise(
    "drop_column",
    cases=lambda rng: [
        (numbers(rng, n, d, low=low), j)
        for n, d, low, j in [(2, 4, 1, 1), (6, 5, -9, 3), (5, 3, -9, 1)]
    ],
    hints=[
        "`np.delete` returns a copy of an array without some of its entries.",
        "Its `axis` says what to delete: 0 is a row and 1 is a column.",
        "Call `np.delete` with the table, the position `j` and `axis=1`, and return the result.",
    ],
    mistakes={
        "The table was flattened and lost one value: that is what `np.delete` does without "
        "an `axis`.": lambda X, j: np.delete(X, j),
    },
    edge_cases={
        "j is the first column": (np.array([[1.0, 2], [4, 5]]), 0),
        "j is the last column": (np.array([[1.0, 2, 3], [4, 5, 6]]), 2),
        "another column has the same values as column j": (np.array([[1.0, 1, 3], [4, 4, 6]]), 1),
    },
)

SMALLEST = Exercise(
    "smallest",
    cases=lambda rng: [
        (np.array([5.0, 8.0, 1.5, 9.0, 3.0]), 2),
        (rng.permutation(9) / 10, 4),
        (rng.permutation(14) / 2 - 3.25, 9),
    ],
    hints=[
        "You need positions, not values: where is the smallest value, where is the next?",
        "`np.argsort(values)` lists the positions from the smallest value to the largest.",
        'Pass `kind="stable"` so that equal values keep their order, and slice with `[:k]`.',
    ],
    mistakes={
        "Those are the smallest values themselves. `sort` gives values; `argsort` gives "
        "their positions.": lambda values, k: np.sort(values)[:k],
    },
    edge_cases={
        "two values are equal: the earlier position comes first": (np.array([4.0, 2.0, 2.0]), 2),
        'many values are equal: those must keep their order, as with `kind="stable"`': (
            np.tile([2.0, 1.0, 1.0], 12),
            20,
        ),
        "k is the number of values": (np.array([3.0, 1.0, 2.0]), 3),
    },
    indices=True,
)


def _tables(rng: Generator) -> list[Arguments]:
    # Each column of the last has one odd value, so that only every row shows it not constant.
    odd = np.hstack([np.eye(3), -np.eye(3)]) * 0.25 + numbers(rng, 6, low=-9)
    return [
        (numbers(rng, 4, 3), numbers(rng, 2, 3)),
        (numbers(rng, 9, 4, low=-9), numbers(rng, 5, 4, low=-9)),
        (odd, numbers(rng, 1, 6, low=-9)),
    ]


def _scaled(train: Floats, test: Floats, mean: Floats, spread: Floats) -> tuple[Floats, Floats]:
    return (train - mean) / spread, (test - mean) / spread


def _like(rows: Floats, train: Floats, test: Floats) -> tuple[Floats, Floats]:
    return _scaled(train, test, rows.mean(0), rows.std(0))


Z_SCORE = Exercise(
    "z_score",
    cases=_tables,
    hints=[
        "Compute one mean and one standard deviation per column, from `train` alone.",
        "`train.mean(axis=0)` and `train.std(axis=0)` do that. Use the same two for both tables.",
        "A column is constant where `train.max(axis=0) == train.min(axis=0)`. Dividing by "
        "infinity gives zero, so `np.where(constant, np.inf, std)` is a safe divisor.",
    ],
    mistakes={
        "The test rows are standardised by their own statistics. Use those of the training "
        "rows for both.": lambda train, test: (
            _like(train, train, test)[0],
            _like(test, train, test)[1],
        ),
        "The statistics are those of training and test rows together, so the test rows leak "
        "into training.": lambda train, test: _like(np.vstack([train, test]), train, test),
        "Your standard deviation divides by n - 1. Here it divides by n, as NumPy's does.": (
            lambda train, test: _scaled(train, test, train.mean(0), train.std(0, ddof=1))
        ),
    },
    edge_cases={
        "a training column is constant: it should become zeros, in the test rows too": (
            np.array([[5.0, 1, 0, -2], [5, 2, 0, -2], [5, 6, 0, -2]]),
            np.array([[5.0, 3, 1, -2], [8, 4, 2, -7]]),
        ),
        "a constant column's `std` is rounded to 1e-17 and not to 0: compare its `max` and `min`": (
            np.array([[1.0, 0.1, -0.1], [2, 0.1, -0.1], [6, 0.1, -0.1]]),
            np.array([[3.0, 0.1, 0.2]]),
        ),
        "a training column holds zeros among other values": (
            np.array([[0.0, 0, 1], [2, -1, 0], [0, 0, 2]]),
            np.array([[1.0, 2, 0]]),
        ),
    },
    parts=("train", "test"),
)
