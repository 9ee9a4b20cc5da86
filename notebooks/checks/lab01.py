"""Lab 01's exercises: least squares."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints, with_bias
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right


def _two_vectors(rng: Generator) -> list[Arguments]:
    by_hand = np.array([1.0, 2.0, 5.0]), np.array([4.0, 3.0, 8.0])
    return [by_hand, *((numbers(rng, n), numbers(rng, n)) for n in (6, 11))]


def _problems(rng: Generator) -> list[Arguments]:
    return [(with_bias(numbers(rng, n, d)), numbers(rng, n)) for n, d in [(5, 2), (9, 3), (14, 4)]]


ADD_BIAS = Exercise(
    "add_bias",
    cases=lambda rng: [(numbers(rng, n, d),) for n, d in [(2, 3), (6, 4), (5, 1)]],
    hints=[
        "Make a vector with a 1 for each row of `X`, and put it to the left of `X`.",
        "`np.ones(len(X))` is that vector.",
        "`np.column_stack([a, b])` sets `a` and `b` side by side; note the square brackets.",
    ],
    mistakes={
        "The ones are the last column. They go first, so that `w[0]` is the intercept.": (
            lambda X: np.column_stack([X, np.ones(len(X))])
        ),
        "You add a row of ones. Each sample needs its own 1, so it takes a column.": (
            lambda X: np.vstack([np.ones(X.shape[1]), X])
        ),
        "The new column holds zeros, which would multiply the intercept away.": (
            lambda X: np.column_stack([np.zeros(len(X)), X])
        ),
        "You add 1 to every value. The ones should be a new column.": lambda X: X + 1,
        "The ones replace the first column. They should be an extra one.": (
            lambda X: with_bias(X[:, 1:])
        ),
        "You add as many columns of ones as `X` has columns. One is enough.": (
            lambda X: np.hstack([np.ones_like(X), X])
        ),
        "`X` comes back as it was, with no ones. Do you return the new array?": lambda X: X,
    },
)

NORMAL_EQUATIONS = Exercise(
    "normal_equations",
    cases=_problems,
    hints=[
        "The equations are (XᵀX) w = Xᵀy. They have the form A w = b: what are A and b?",
        "In NumPy the transpose is `X.T` and the matrix product is `@`.",
        "`np.linalg.solve(A, b)` returns w. Here A is `X.T @ X`.",
    ],
    mistakes={
        "You multiply with `*`, which works element by element. The matrix product is `@`.": (
            lambda X, y: X.T * X
        ),
        "The last product is taken with `*`, element by element. The matrix product is `@`.": (
            lambda X, y: np.linalg.solve(X.T @ X, X.T * y)
        ),
        "You take 1 / x of each entry of XᵀX, which is not its inverse. Use `np.linalg.solve`.": (
            lambda X, y: (1 / (X.T @ X)) @ X.T @ y
        ),
        "You divide by XᵀX with `/`, which works element by element. Use `np.linalg.solve`.": (
            lambda X, y: (X.T @ y) / (X.T @ X)
        ),
        "You multiply by XᵀX, where you should solve for it (or multiply by its inverse).": (
            lambda X, y: X.T @ X @ X.T @ y
        ),
        "You solve X w = y itself, which has more equations than unknowns. Multiply both "
        "sides by Xᵀ first.": np.linalg.solve,
        "You return the predictions X w. Return the weights w.": (
            lambda X, y: X @ right.normal_equations(X, y)
        ),
        "You return all four things that `lstsq` gives. The weights are the first: `[0]`.": (
            np.linalg.lstsq
        ),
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
        "Above the line you have (Σx)(Σy). Σxy multiplies each pair first, and then adds.": (
            lambda x, y: x.sum() * y.sum() / (x @ x)
        ),
        "Below the line you have (Σx)². Σx² squares each value first, and then adds.": (
            lambda x, y: x @ y / x.sum() ** 2
        ),
        "Your result is Σy / Σx, as comes of summing before multiplying. Multiply each pair "
        "first.": lambda x, y: y.sum() / x.sum(),
        "x and y are swapped: you divide by Σy², which predicts x from y.": (
            lambda x, y: x @ y / (y @ y)
        ),
        "You divide point by point, which gives a slope for each. Add up above and below the "
        "line first.": lambda x, y: y / x,
        "You divide by Σx. It should be Σx².": lambda x, y: x @ y / x.sum(),
        "You average the slopes y / x of the single points. Add up first, and divide once.": (
            lambda x, y: np.mean(y / x)
        ),
        "That is the slope of a line with an intercept. Through the origin, no mean is "
        "subtracted.": lambda x, y: right.fit_line(x, y)[1],
    },
)


def _line_with_slope(x: Floats, y: Floats, slope: float) -> tuple[float, float]:
    return float(y.mean() - slope * x.mean()), slope


def _slope(x: Floats, y: Floats) -> float:
    return right.fit_line(x, y)[1]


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
        "The intercept and the slope are swapped. Return `w0, w1`: the intercept first.": (
            lambda x, y: right.fit_line(x, y)[::-1]
        ),
        "x and y are swapped: your line predicts x from y.": lambda x, y: right.fit_line(y, x),
        "Your slope is that of a line through the origin. Subtract the means from x and y first.": (
            lambda x, y: _line_with_slope(x, y, right.slope_through_origin(x, y))
        ),
        "Below the line your slope has Σx². Subtract the mean from x there, before squaring.": (
            lambda x, y: _line_with_slope(x, y, right.slope_through_origin(x, y - y.mean()))
        ),
        "The slope is right, but the intercept adds w1 times the mean of x. Subtract it.": (
            lambda x, y: (y.mean() + _slope(x, y) * x.mean(), _slope(x, y))
        ),
        "The slope is right, but the intercept has the means of x and y in each other's place.": (
            lambda x, y: _line_with_slope(y, x, _slope(x, y))
        ),
        "The slope is right, but the intercept is 0. Did you take the means after centring? "
        "It needs those of the original x and y.": lambda x, y: (0, _slope(x, y)),
        "The slope is right, but you give an intercept per point. Use the means of x and y.": (
            lambda x, y: (y - _slope(x, y) * x, _slope(x, y))
        ),
        "Your covariance divides by n - 1 (as `np.cov` does) and your variance by n.": (
            lambda x, y: _line_with_slope(x, y, np.cov(x, y)[0, 1] / x.var())
        ),
    },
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
        "That is the sum of the squared errors. Divide by their number.": (
            lambda y, predicted: np.sum((y - predicted) ** 2)
        ),
        "That is half the mean squared error. Some books halve it; this one is the plain mean.": (
            lambda y, predicted: right.mean_squared_error(y, predicted) / 2
        ),
        "That is the root of the mean squared error. Leave the root out.": (
            lambda y, predicted: right.mean_squared_error(y, predicted) ** 0.5
        ),
        "You square after averaging, so errors of opposite sign cancel. Square first.": (
            lambda y, predicted: np.mean(y - predicted) ** 2
        ),
        "You square after adding up, so errors of opposite sign cancel. Square first.": (
            lambda y, predicted: np.sum(y - predicted) ** 2 / len(y)
        ),
        "The errors are not squared, so those of opposite sign cancel.": (
            lambda y, predicted: np.mean(y - predicted)
        ),
        "You double the errors: `* 2` multiplies, and `** 2` squares.": (
            lambda y, predicted: np.mean((y - predicted) * 2)
        ),
        "Only the first error counts. Is `return` inside the loop?": (
            lambda y, predicted: (y[0] - predicted[0]) ** 2 / len(y)
        ),
        "You give each squared error divided by n, but never add them up.": (
            lambda y, predicted: (y - predicted) ** 2 / len(y)
        ),
        "That is the mean absolute error. Square the errors.": (
            lambda y, predicted: np.mean(abs(y - predicted))
        ),
        "Only `predicted` is squared: put brackets round the subtraction.": (
            lambda y, predicted: np.mean(y - predicted**2)
        ),
        "You divide by n - 1. The mean divides by n.": (
            lambda y, predicted: np.sum((y - predicted) ** 2) / (len(y) - 1)
        ),
        "A column (n, 1) minus a vector (n,) broadcasts to n x n, so every target meets every "
        "prediction. Keep both as vectors.": (
            lambda y, predicted: np.mean((y[:, None] - predicted) ** 2)
        ),
    },
)


def _splits(rng: Generator) -> Iterator[Arguments]:
    for n, d, train_rows in [(6, 1, [4, 0, 3, 5]), (12, 3, [9, 2, 7, 11, 4, 0, 6])]:
        yield with_bias(numbers(rng, n, d)), numbers(rng, n), np.array(train_rows)
    yield with_bias(numbers(rng, 20, 2)), numbers(rng, 20), rng.permutation(20)[:8]


def _error(X: Floats, y: Floats, fitted_on: Ints, scored_on: Ints) -> float:
    w = right.normal_equations(X[fitted_on], y[fitted_on])
    return right.mean_squared_error(y[scored_on], X[scored_on] @ w)


def _every_row(y: Floats) -> Ints:
    return np.arange(len(y))


def _others(y: Floats, rows: Ints) -> Ints:
    return np.delete(_every_row(y), rows)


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
        "You fit again on the test rows. The test error must use the training rows' weights.": (
            lambda X, y, rows: (
                _error(X, y, rows, rows),
                _error(X, y, _others(y, rows), _others(y, rows)),
            )
        ),
        "You fit on all the rows, so the model has seen the test rows. Fit on `train_rows` only.": (
            lambda X, y, rows: tuple(
                _error(X, y, _every_row(y), r) for r in (rows, _others(y, rows))
            )
        ),
        "Your test error is over all the rows. Leave the training rows out of it.": (
            lambda X, y, rows: tuple(_error(X, y, rows, r) for r in (rows, _every_row(y)))
        ),
        "Your test rows are `~train_rows`. On row numbers, `~` means -1 - i and not 'the "
        "others': use `np.delete` or a True/False mask.": (
            lambda X, y, rows: tuple(_error(X, y, rows, r) for r in (rows, ~rows))
        ),
        "Your test table is flattened, as `np.delete` leaves it without `axis=0`.": (
            lambda X, y, rows: np.delete(X, rows) @ right.normal_equations(X[rows], y[rows])
        ),
        "Your model uses only the first attribute. Fit all the columns of `X`.": (
            lambda X, y, rows: right.holdout_errors(X[:, :2], y, rows)
        ),
        "You train on the first rows of the table. `train_rows` says which rows, not how many.": (
            lambda X, y, rows: right.holdout_errors(X, y, np.arange(len(rows)))
        ),
        "Your test rows are the last rows of the table. They should be all those that are not "
        "in `train_rows`.": (
            lambda X, y, rows: tuple(
                _error(X, y, rows, r) for r in (rows, _every_row(y)[len(rows) :])
            )
        ),
    },
    parts=("train_mse", "test_mse"),
)
