"""Lab 00's exercises: the NumPy that the other labs rely on."""

import numpy as np

from labkit.arrays import Floats
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Exercise

SPREAD = Exercise(
    "spread",
    cases=lambda rng: [
        (np.array([4.0, 9.0, 2.0, 5.0]),),
        (numbers(rng, 7),),
        (numbers(rng, 12) - 6,),
    ],
    hints=[
        "The values are not sorted, so the largest and the smallest could be anywhere.",
        "`values.max()` is the largest value and `values.min()` the smallest.",
        "Return `values.max()` minus the matching call for the smallest.",
    ],
    mistakes={
        "You take the last value minus the first. That is the spread only if the values are "
        "sorted, and these are not.": lambda values: values[-1] - values[0],
        "You measure from the first value to the last. The values are not sorted, so those need "
        "not be the extremes.": lambda values: abs(values[-1] - values[0]),
        "Your smallest value is never above 0. Start the search from a real value, such as "
        "`values[0]`.": lambda values: values.max() - min(0, values.min()),
        "You return the largest value alone: take the smallest away from it.": np.max,
        "That is the standard deviation. Here, spread means largest minus smallest.": np.std,
        "You subtract the positions of the largest and smallest values. `argmax` says where; "
        "`max` says how much.": lambda values: values.argmax() - values.argmin(),
    },
)

AS_COLUMN = Exercise(
    "as_column",
    cases=lambda rng: [(numbers(rng, n),) for n in (3, 5, 8)],
    hints=[
        "A column has two axes: as many rows as `v` has values, and one column.",
        "`v.reshape(rows, columns)` gives the same values in a new shape.",
        "In `reshape`, -1 means 'as many as it takes'. Ask for -1 rows and 1 column.",
    ],
    mistakes={
        "The result is still a vector, of shape (n,). `.T` leaves a vector as it is; `reshape` "
        "makes a new array, which you must return.": lambda v: v,
        "You made a row, of shape (1, n). A column has shape (n, 1).": lambda v: v[None, :],
        "You added two axes, making shape (n, 1, 1). One is enough.": lambda v: v[:, None, None],
    },
    edge_cases={"the vector has a single value": (np.array([7.0]),)},
)

ROWS_WHERE = Exercise(
    "rows_where",
    cases=lambda rng: [
        (numbers(rng, 4, 3), np.array([7, 2, 7, 9]), 7),
        (numbers(rng, 9, 4), unbalanced_labels(rng, 9, [2, 5, 3]), 3),
        (numbers(rng, 8, 3), unbalanced_labels(rng, 8, ["ash", "oak", "elm"]), "elm"),
    ],
    hints=[
        "First find which entries of `y` equal the label; then pick those rows of `X`.",
        "`y == label` is an array of True and False, one per row.",
        "An array of True and False can be an index: `X[mask]` keeps the rows where it is True.",
    ],
    mistakes={
        "You return the True/False mask. Use it as an index to pick the rows of `X`.": (
            lambda X, y, label: y == label
        ),
        "You return the positions of the rows. Use them as an index into `X`.": (
            lambda X, y, label: np.where(y == label)[0]
        ),
        "You return what `np.where` gives: positions, in a tuple. Use it as an index into `X`.": (
            lambda X, y, label: np.where(y == label)
        ),
        "You keep the rows of every other label.": lambda X, y, label: X[y != label],
        "You pick from `y`, so you get labels. The rows are in `X`.": (
            lambda X, y, label: y[y == label]
        ),
        "You return the first matching row only, where all of them are wanted.": (
            lambda X, y, label: X[y == label][0]
        ),
    },
    edge_cases={"just one row has the label": (np.array([[1.0, 2], [3, 4]]), np.array([5, 6]), 6)},
)

DROP_COLUMN = Exercise(
    "drop_column",
    cases=lambda rng: [(numbers(rng, 2, 4), 1), (numbers(rng, 6, 5), 3), (numbers(rng, 5, 3), 1)],
    hints=[
        "`np.delete` returns a copy of an array without some of its entries.",
        "Its `axis` says what to delete: 0 is a row and 1 is a column.",
        "Call `np.delete` with the table, the position `j` and `axis=1`, and return the result.",
    ],
    mistakes={
        "You drop row j. Rows are axis 0; columns are axis 1.": lambda X, j: np.delete(X, j, 0),
        "The table was flattened and lost one value: that is what `np.delete` does without "
        "an `axis`.": lambda X, j: np.delete(X, j),
        "You drop column j - 1. Positions count from 0, and `j` already does.": (
            lambda X, j: np.delete(X, j - 1, 1)
        ),
        "You return column j itself, and not the other columns.": lambda X, j: X[:, j],
        "You keep only the columns before j. Those after it must stay too.": lambda X, j: X[:, :j],
        "Nothing was dropped. `np.delete` leaves its argument alone and returns a new array: "
        "return that one.": lambda X, j: X,
    },
    edge_cases={
        "j is the first column": (np.array([[1.0, 2, 3], [4, 5, 6]]), 0),
        "j is the last column": (np.array([[1.0, 2, 3], [4, 5, 6]]), 2),
        "another column has the same values as column j": (np.array([[1.0, 1, 3], [4, 4, 6]]), 1),
    },
)

SMALLEST = Exercise(
    "smallest",
    cases=lambda rng: [
        (np.array([5.0, 8.0, 1.5, 9.0, 3.0]), 2),
        (rng.permutation(9) + 0.5, 4),
        (rng.permutation(14) - 6.5, 5),
    ],
    hints=[
        "You need positions, not values: where is the smallest value, where is the next?",
        "`np.argsort(values)` lists the positions from the smallest value to the largest.",
        'Pass `kind="stable"` so that equal values keep their order, and slice with `[:k]`.',
    ],
    mistakes={
        "You return the smallest values themselves. `sort` gives values; `argsort` gives "
        "their positions.": lambda values, k: np.sort(values)[:k],
        "Those are the positions of the k largest values. `argsort` puts the smallest first.": (
            lambda values, k: np.argsort(values)[-k:]
        ),
        "Those are the positions of the largest values: you sort from large to small.": (
            lambda values, k: np.argsort(-values)[:k]
        ),
        "You return one position too many: `[:k]` already holds k.": (
            lambda values, k: np.argsort(values)[: k + 1]
        ),
        "You return one position too few: `[:k]` holds k, from 0 to k - 1.": (
            lambda values, k: np.argsort(values)[: k - 1]
        ),
        "You return the one position at place k. A slice needs its colon: `[:k]`.": (
            lambda values, k: np.argsort(values)[k]
        ),
        "You skip the smallest value. The first position is 0, not 1.": (
            lambda values, k: np.argsort(values)[1 : k + 1]
        ),
        "You cut to the first k values and then sort. Sort all of them, and then cut.": (
            lambda values, k: np.argsort(values[:k])
        ),
        "Equal values all get the first one's position, as with `.index`. Use `np.argsort`.": (
            lambda values, k: [list(values).index(value) for value in sorted(values)[:k]]
        ),
        "The positions are right, but they should run from the smallest value upwards.": (
            lambda values, k: np.sort(np.argsort(values)[:k])
        ),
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


def _scaled(train: Floats, test: Floats, mean: Floats, spread: Floats) -> tuple[Floats, Floats]:
    return (train - mean) / spread, (test - mean) / spread


def _own_statistics(X: Floats, axis: int) -> Floats:
    return (X - X.mean(axis, keepdims=True)) / X.std(axis, keepdims=True)


def _statistics_of_both(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    both = np.vstack([train, test])
    return _scaled(train, test, both.mean(0), both.std(0))


def _statistics_taken_late(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    return _own_statistics(train, 0), test


Z_SCORE = Exercise(
    "z_score",
    cases=lambda rng: [
        (numbers(rng, n, d), numbers(rng, m, d)) for n, m, d in [(4, 2, 3), (9, 5, 4), (12, 7, 3)]
    ],
    hints=[
        "Compute one mean and one standard deviation per column, from `train` alone.",
        "`train.mean(axis=0)` and `train.std(axis=0)` do that. Use the same two for both tables.",
        "A column is constant where `train.max(axis=0) == train.min(axis=0)`. Dividing by "
        "infinity gives zero, so `np.where(constant, np.inf, std)` is a safe divisor.",
    ],
    mistakes={
        "The test rows are scaled with their own statistics. Use those of the training "
        "rows for both.": lambda train, test: (_own_statistics(train, 0), _own_statistics(test, 0)),
        "Each row is scaled, where each column should be: take statistics with `axis=0`.": (
            lambda train, test: (_own_statistics(train, 1), _own_statistics(test, 1))
        ),
        "You divide by the variance. A z-score divides by its root, the standard deviation.": (
            lambda train, test: _scaled(train, test, train.mean(0), train.var(0))
        ),
        "One mean and one deviation serve the whole table. Each column needs its own: `axis=0`.": (
            lambda train, test: _scaled(train, test, train.mean(), train.std())
        ),
        "Your standard deviation divides by n - 1. Here it divides by n, as NumPy's does.": (
            lambda train, test: _scaled(train, test, train.mean(0), train.std(0, ddof=1))
        ),
        "Only the mean is divided by the deviation: put brackets round the subtraction.": (
            lambda train, test: tuple(X - train.mean(0) / train.std(0) for X in (train, test))
        ),
        "The statistics come from training and test rows together, so the test rows leak "
        "into training.": _statistics_of_both,
        "The test rows come back unscaled. Keep the statistics of the original training "
        "rows, and apply them to both.": _statistics_taken_late,
        "It is right on ordinary input, but a constant training column is scaled like the rest, "
        "and should become zeros. To find one, compare `max(axis=0)` with `min(axis=0)`.": (
            lambda train, test: _scaled(train, test, train.mean(0), train.std(0))
        ),
        "You subtract the mean but never divide by the standard deviation.": (
            lambda train, test: (train - train.mean(0), test - train.mean(0))
        ),
    },
    edge_cases={
        "a training column is constant: it should become zeros, in the test rows too": (
            np.array([[1.0, 5], [2, 5], [6, 5]]),
            np.array([[3.0, 5], [4, 8]]),
        ),
        "a constant column's `std` is rounded to 1e-17 and not to 0: compare its `max` and `min`": (
            np.array([[1.0, 0.1], [2, 0.1], [6, 0.1]]),
            np.array([[3.0, 0.1]]),
        ),
    },
    parts=("train", "test"),
)
