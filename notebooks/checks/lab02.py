"""Lab 02's exercises: logistic regression."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from labkit.arrays import Floats, with_bias
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

from .neuron_cases import rows, targets, weights


def _labelled(rng: Generator) -> Iterator[Arguments]:
    yield np.array(["fir", "oak", "oak", "ash", "oak"]), "oak"
    yield unbalanced_labels(rng, 9, ["ash", "fir", "oak"]), "ash"
    yield unbalanced_labels(rng, 12, ["ash", "elm", "fir", "oak"]), "fir"


BINARY_TARGETS = Exercise(
    "binary_targets",
    cases=_labelled,
    hints=[
        "Compare every label with `positive`. NumPy does a whole array at once.",
        "`y == positive` is an array of True and False.",
        "Bracket that comparison, and `.astype(float)` turns True into 1.0 and False into 0.0.",
    ],
    mistakes={
        "The other classes get -1. In this lab they get 0.": (
            lambda y, positive: np.where(y == positive, 1, -1)
        ),
        "Your 1s and 0s are text, as happens when they are written into an array of strings. "
        "Make a new array of numbers.": lambda y, positive: np.where(y == positive, "1", "0"),
    },
    edge_cases={
        "the labels are numbers": (np.array([7, 1, 0, 7, 3]), 7),
        "the positive label is 0": (np.array([2, 0, 1, 0, 1]), 0),
        "the positive label is 1": (np.array([2, 0, 1, 0, 1]), 1),
    },
)

SIGMOID = Exercise(
    "sigmoid",
    cases=lambda rng: [
        (np.array([-2.0, 0.0, 1.0]),),
        *[(numbers(rng, n, low=-5, high=6),) for n in (5, 9)],
    ],
    hints=[
        "Copy the formula, and mind the brackets: the whole of 1 + e⁻ᶻ is the denominator.",
        "`np.exp(-z)` is e⁻ᶻ, for a number or for each entry of an array.",
        "Divide 1 by `(1 + np.exp(-z))`.",
    ],
    mistakes={"2.718 is only roughly e. Use `np.exp`.": lambda z: 1 / (1 + 2.718**-z)},
    edge_cases={
        "`z` is a single number": (0.7,),
        "`z` is a table": (np.array([[0.5, -1.0, 2.0], [-3.0, 1.5, 0.2]]),),
        "`z` holds whole numbers": (np.array([-1, 0, 3]),),
    },
)

CROSS_ENTROPY = Exercise(
    "cross_entropy",
    cases=lambda rng: [(targets(rng, n), rng.uniform(0.06, 0.94, n).round(2)) for n in (3, 7, 11)],
    hints=[
        "Work out a cost for each row, and then take the mean.",
        "`t * np.log(h)` is the part for rows with target 1. The part for target 0 has `1 - t` "
        "and `1 - h` in their places.",
        "Add the two parts, give the sum to `np.mean`, and put a minus in front of it all.",
    ],
    mistakes={
        "Rows with target 0 cost nothing. They need the (1 - t) term.": (
            lambda t, h: -np.mean(t * np.log(h))
        ),
        "That is the cost with logs to base 2. Use the natural logarithm, `np.log`.": (
            lambda t, h: right.cross_entropy(t, h) / np.log(2)
        ),
    },
    edge_cases={
        "a row comes twice": (np.array([0.0, 0, 1]), np.array([0.8, 0.8, 0.4])),
        "there is one row": (np.ones(1), np.array([0.3])),
    },
)


def _errors(w: Floats, X: Floats, t: Floats) -> Floats:
    return expit(X @ w) - t


_ONE_ROW = np.array([[1.0, 0, -1.5, 0]]), np.array([1.0])

GRADIENT = Exercise(
    "gradient",
    cases=lambda rng: [
        (weights(rng, m + 1), rows(rng, n, m), targets(rng, n))
        for n, m in [(3, 1), (7, 3), (11, 4)]
    ],
    hints=[
        "Three steps: the outputs h, the errors h - t, and the errors weighted by each column.",
        "`h = sigmoid(X @ w)`. Then `X.T @ (h - t)` has one sum for each weight.",
        "Divide those sums by the number of rows, `len(t)`.",
    ],
    mistakes={
        "The sign is reversed. The gradient points uphill, and its errors are h - t.": (
            lambda w, X, t: -right.gradient(w, X, t)
        ),
        "Your errors are multiplied by h(1 - h), the sigmoid's slope. With the cross-entropy it "
        "cancels.": lambda w, X, t: (
            X.T @ (_errors(w, X, t) * expit(X @ w) * expit(-X @ w)) / len(t)
        ),
    },
    edge_cases={"there is one row, and the weights are zero": (np.zeros(4), *_ONE_ROW)},
)


def _runs(rng: Generator) -> list[Arguments]:
    settings = [(3, 1, 0.5, 2), (7, 4, 0.3, 3), (5, 3, 0.2, 7)]
    return [(rows(rng, n, m), targets(rng, n), rate, epochs) for n, m, rate, epochs in settings]


def _descent(slope: Function) -> Function:
    """A version of `fit_logistic` that steps against `slope(w, X, t)`."""

    def fit(X: Floats, t: Floats, rate: float, epochs: int) -> tuple[Floats, list[float]]:
        w, costs = np.zeros(X.shape[1]), []
        for _ in range(epochs):
            costs.append(right.cross_entropy(t, expit(X @ w)))
            w = w - rate * slope(w, X, t)
        return w, costs

    return fit


FIT_LOGISTIC = Exercise(
    "fit_logistic",
    cases=_runs,
    hints=[
        "Before the loop, make the weights and an empty list. Each turn of the loop does two "
        "things: it notes the cost, and then takes a step.",
        "There is a weight for each column: `np.zeros(X.shape[1])`. The cost of `w` is "
        "`cross_entropy(t, sigmoid(X @ w))`.",
        "The step is `w = w - rate * gradient(w, X, t)`. Return `w, costs` after the loop.",
    ],
    mistakes={
        "Each cost is that after its step. Note it before, so that the first is log 2.": (
            lambda X, t, rate, epochs: (
                right.fit_logistic(X, t, rate, epochs)[0],
                right.fit_logistic(X, t, rate, epochs + 1)[1][1:],
            )
        ),
        "Your steps go uphill, so the cost grows. Step against the gradient.": _descent(
            lambda w, X, t: -right.gradient(w, X, t)
        ),
        "Every step follows the first gradient. The gradient changes as the weights move.": (
            _descent(lambda w, X, t: right.gradient(0 * w, X, t))
        ),
    },
    edge_cases={
        "there is one row": (*_ONE_ROW, 0.5, 4),
        "some rows are equal": (with_bias(np.c_[[2.0, 2, 2, -1]]), np.eye(4)[2], 0.5, 3),
    },
    parts=("w", "costs"),
)

PREDICT_BINARY = Exercise(
    "predict_binary",
    cases=lambda rng: [
        (np.array([-1.0, 2.0]), np.array([[1, 0.6], [1, 0.4], [1, 2.0], [1, -1.0], [1, 0.7]])),
        *[(weights(rng, m + 1), rows(rng, n, m)) for n, m in [(12, 3), (25, 4)]],
    ],
    hints=[
        "Work out the outputs h, and compare them with a half.",
        "The outputs are `sigmoid(X @ w)`.",
        "`h >= 0.5` gives True and False, and `.astype(int)` turns them into 1 and 0.",
    ],
    mistakes={
        "You predict 1 where the score reaches 0.5. It is the sigmoid of the score that must.": (
            lambda w, X: X @ w >= 0.5
        ),
        "Those are the probabilities. Compare them with 0.5.": lambda w, X: expit(X @ w),
    },
    edge_cases={
        "h is exactly 0.5": (np.array([-1.0, 2.0]), np.array([[1, 0.5], [1, 0.0]])),
        "the scores are far from 0": (np.array([-1.0, -4.0]), np.array([[1, 12.0], [1, -12.0]])),
    },
)

PREDICT_ONE_VS_ALL = Exercise(
    "predict_one_vs_all",
    cases=lambda rng: [
        (weights(rng, m + 1, classes), rows(rng, n, m))
        for n, m, classes in [(4, 1, 3), (20, 3, 5), (25, 6, 8)]
    ],
    hints=[
        "`X @ W` has a row for each sample and a column for each class.",
        "In each row, you want the position of the largest entry, and not the entry itself.",
        "`np.argmax(table, axis=1)` looks along each row.",
    ],
    mistakes={
        "The first class whose output reaches 0.5 wins. Several may, or none: take the highest "
        "output.": lambda W, X: np.argmax(X @ W >= 0, axis=1),
    },
    edge_cases={
        "the weights are large": (
            np.array([[0.0, 0], [6, 1], [-3, 1]]),
            np.array([[1.0, 1, 1], [1, -2, -2]]),
        ),
        "two classes tie": (np.array([[0.0, 1, 1], [0, 2, 2]]), np.array([[1, 0.5]])),
        "every score is negative": (np.array([[-6.0, -2, -3], [-1, -2, -1]]), np.array([[1, 3.0]])),
    },
    indices=True,
)


def _penalised_problems(rng: Generator) -> list[Arguments]:
    settings = [(4, 2, 0.6), (7, 3, 2.5), (11, 4, 0.7), (2, 5, 0.2)]
    return [(weights(rng, m + 1), rows(rng, n, m), targets(rng, n), s) for n, m, s in settings]


def _plus(pull: Function, first: int = 1) -> Function:
    """The gradient plus λ times `pull(w, M, n)`, from the `first` weight on."""
    return lambda w, X, t, strength: (
        right.gradient(w, X, t)
        + strength * pull(w, len(w) - 1, len(t)) * (np.arange(len(w)) >= first)
    )


def _zeroing_the_bias(w: Floats, X: Floats, t: Floats, strength: float) -> Floats:
    result = right.penalised_gradient(w, X, t, strength)
    w[0] = 0
    return result


PENALISED_GRADIENT = Exercise(
    "penalised_gradient",
    cases=_penalised_problems,
    hints=[
        "Start from `gradient(w, X, t)`, and add something to every entry but the first.",
        "M is `len(w) - 1`, and `w[1:]` is every weight but the bias.",
        "With `g = gradient(w, X, t)`, add `2 * strength / M * w[1:]` to `g[1:]`.",
    ],
    mistakes={
        "The bias is penalised too. Leave entry 0 as `gradient` gives it.": (
            _plus(lambda w, M, n: 2 * w / M, first=0)
        ),
        "The penalty's part is half the right size. The derivative of w² is 2w.": (
            _plus(lambda w, M, n: w / M)
        ),
        "The penalty itself is added to the weights' entries. Add its derivative, 2λwⱼ / M.": (
            _plus(lambda w, M, n: w[1:] @ w[1:] / M)
        ),
        "You set `w[0]` to 0 in the caller's own array, which wipes out the bias. `v = w` makes "
        "no copy; `w.copy()` does.": _zeroing_the_bias,
    },
)
