"""Lab 01's exercises: least squares."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints, with_bias
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right


def _two_vectors(rng: Generator) -> Iterator[Arguments]:
    yield np.array([1.0, 2.0, 5.0]), np.array([4.0, 3.0, 8.0])
    yield numbers(rng, 6), -numbers(rng, 6)
    yield numbers(rng, 9, low=-9, high=3) + 0.05, numbers(rng, 9, low=-9, high=3)
    yield numbers(rng, 4, low=20, high=60), numbers(rng, 4, low=40, high=90)


ZEROS = {"values repeat, or are 0": (np.array([-1.0, -1, 0, 1, 6]), np.array([2.0, -1, 0, -1, 0]))}

ADD_BIAS = Exercise(
    "add_bias",
    cases=lambda rng: [
        (numbers(rng, n, d, low=low),) for n, d, low in [(2, 3, 1), (6, 4, -9), (5, 1, -9)]
    ],
    hints=[
        "Make a vector with a 1 for each row of `X`, and put it to the left of `X`.",
        "`np.ones(len(X))` is that vector.",
        "`np.column_stack([a, b])` sets `a` and `b` side by side; note the square brackets.",
    ],
    mistakes={
        "The ones are the last column. They go first, so that `w[0]` is the intercept.": (
            lambda X: np.column_stack([X, np.ones(len(X))])
        ),
    },
)

NORMAL_EQUATIONS = Exercise(
    "normal_equations",
    cases=lambda rng: [
        (with_bias(numbers(rng, n, d, low=low)), numbers(rng, n, low=low, high=high))
        for n, d, low, high in [(5, 2, 1, 9), (9, 3, -9, 2), (14, 4, -12, 9)]
    ],
    hints=[
        "The equations are (XᵀX) w = Xᵀy. They have the form A w = b: what are A and b?",
        "In NumPy the transpose is `X.T` and the matrix product is `@`.",
        "`np.linalg.solve(A, b)` returns w. Here A is `X.T @ X`.",
    ],
    mistakes={
        "Two tables of different shapes meet element by element, as with `*`. The matrix product "
        "is `@`.": lambda X, y: X.T * X,
        "That result takes 1 / x of each entry of XᵀX, which is not its inverse. Use "
        "`np.linalg.solve`.": lambda X, y: (1 / (X.T @ X)) @ X.T @ y,
        "The solver is given a matrix that is not square. X w = y has more equations than "
        "unknowns; (XᵀX) w = Xᵀy has as many.": np.linalg.solve,
    },
)

SLOPE_THROUGH_ORIGIN = Exercise(
    "slope_through_origin",
    cases=_two_vectors,
    hints=[
        "The slope is one sum divided by another. Multiply first, and then add up.",
        "`x * y` holds every product xᵢyᵢ, so `np.sum(x * y)` is Σxy. So is `x @ y`.",
        "Divide `x @ y` by the same thing with x in both places.",
    ],
    mistakes={
        "Your numerator is (Σx)(Σy). Σxy multiplies each pair first, and then adds.": (
            lambda x, y: x.sum() * y.sum() / (x @ x)
        ),
        "That is the mean of the single points' slopes, y / x. Add up first, and divide once.": (
            lambda x, y: np.mean(y / x)
        ),
        "That is the slope of a line with an intercept. Through the origin, no mean is "
        "subtracted.": lambda x, y: right.fit_line(x, y)[1],
    },
    edge_cases=ZEROS,
)


def _line_with_slope(x: Floats, y: Floats, slope: float) -> tuple[float, float]:
    return float(y.mean() - slope * x.mean()), slope


FIT_LINE = Exercise(
    "fit_line",
    cases=_two_vectors,
    hints=[
        "Find the slope first; the intercept follows from it.",
        "Subtract its mean from `x` and its mean from `y`. The best line through those centred "
        "points goes through the origin, and you have a function for that.",
        "`w1` is the slope of the centred points, and `w0 = y.mean() - w1 * x.mean()`.",
    ],
    mistakes={
        "Your slope is that of a line through the origin. Subtract the means from x and y first.": (
            lambda x, y: _line_with_slope(x, y, right.slope_through_origin(x, y))
        ),
        "The slope is right, but the intercept is 0, as for centred points. It needs the means "
        "of the original x and y.": lambda x, y: (0, right.fit_line(x, y)[1]),
        "Your slope is n / (n - 1) times too large. The covariance and the variance must divide "
        "by the same number.": lambda x, y: _line_with_slope(x, y, np.cov(x, y)[0, 1] / x.var()),
    },
    edge_cases={**ZEROS, "x is centred": (np.array([-1.0, -2, 3]), np.array([2.0, 1, 5]))},
    parts=("w0", "w1"),
)

MEAN_SQUARED_ERROR = Exercise(
    "mean_squared_error",
    cases=_two_vectors,
    hints=[
        "Read the name backwards: take the errors, square them, and take their mean.",
        "The errors are `y - predicted`, and `** 2` squares each one.",
        "Put brackets round the subtraction, square it, and give the result to `np.mean`.",
    ],
    mistakes={
        "That is the mean absolute error. Square the errors.": (
            lambda y, predicted: np.mean(abs(y - predicted))
        ),
        "Every target meets every prediction, as when a column (n, 1) minus a vector (n,) "
        "broadcasts to n x n. Compare them in pairs.": (
            lambda y, predicted: np.mean((y[:, None] - predicted) ** 2)
        ),
    },
    edge_cases=ZEROS,
)


def _splits(rng: Generator) -> Iterator[Arguments]:
    """The first row and the last each come on both sides."""
    yield with_bias(numbers(rng, 6, 1)), numbers(rng, 6), np.array([4, 0, 3, 5])
    for n, d, train_rows in [(12, 3, [9, 2, 7, 10, 4, 1, 6]), (14, 2, rng.permutation(14)[:8])]:
        X, y = numbers(rng, n, d, low=-9, high=4), numbers(rng, n, low=-9, high=4)
        yield with_bias(X), y, np.array(train_rows)


def _error(X: Floats, y: Floats, fitted_on: Ints | slice, scored_on: Ints | slice) -> float:
    w = right.normal_equations(X[fitted_on], y[fitted_on])
    return right.mean_squared_error(y[scored_on], X[scored_on] @ w)


def _both_sides(y: Floats, rows: Ints) -> tuple[Ints, Ints]:
    return rows, np.delete(np.arange(len(y)), rows)


_ALL = slice(None)

HOLDOUT_ERRORS = Exercise(
    "holdout_errors",
    cases=_splits,
    hints=[
        "Three steps: split the rows, fit once on the training rows, and score those same "
        "weights twice.",
        "`X[train_rows]` is the training part, and `np.delete(X, train_rows, axis=0)` is the "
        "rest. Do likewise for `y`.",
        "With `w = normal_equations(X_train, y_train)`, the test error is "
        "`mean_squared_error(y_test, X_test @ w)`.",
    ],
    mistakes={
        "Your test error is that of a new fit to the test rows. It must use the training rows' "
        "weights.": lambda X, y, rows: tuple(_error(X, y, r, r) for r in _both_sides(y, rows)),
        "Those are the errors of a fit to all the rows, so the test rows leak into it. Fit on "
        "`train_rows` only.": lambda X, y, rows: tuple(
            _error(X, y, _ALL, r) for r in _both_sides(y, rows)
        ),
        "Your test rows are those at -1 - i, which is what `~` makes of a row number i. It means "
        "'the others' only for a True/False mask.": (
            lambda X, y, rows: tuple(_error(X, y, rows, r) for r in (rows, ~rows))
        ),
    },
    edge_cases={
        "a row comes twice": (
            with_bias(np.array([[1.0], [1], [2], [4], [3], [3], [6]])),
            np.array([2.0, 2, 5, 4, 1, 1, 9]),
            np.arange(4),
        )
    },
    parts=("train_mse", "test_mse"),
)
