"""Lab 02's exercises: logistic regression."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from scipy.special import expit, softmax

from labkit.arrays import Floats, Ints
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
        "The 1s and 0s are swapped: `positive` is the class that gets 1.": (
            lambda y, positive: y != positive
        ),
        "The other classes get -1. In this lab they get 0.": (
            lambda y, positive: np.where(y == positive, 1, -1)
        ),
        "You return the positions of the positive rows. Return a 1 or a 0 for every row.": (
            lambda y, positive: np.flatnonzero(y == positive)
        ),
        "`np.where` with only a condition gives positions. Add the two values to choose from.": (
            lambda y, positive: np.where(y == positive)
        ),
        "You pick out the positive labels. Return a 1 or a 0 for every row.": (
            lambda y, positive: y[y == positive]
        ),
        "Your 1s and 0s are text, as happens when they are written into an array of words. "
        "Make a new array of numbers.": lambda y, positive: np.where(y == positive, "1", "0"),
        "`.astype` acts on one label alone. Put brackets round the comparison.": (
            lambda y, positive: y == positive.astype(float)
        ),
        "You count the positive rows. Return a 1 or a 0 for every row.": (
            lambda y, positive: np.sum(y == positive)
        ),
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
        "Copy the formula, and mind the brackets: the whole of 1 + e⁻ᶻ is below the line.",
        "`np.exp(-z)` is e⁻ᶻ, for a number or for each entry of an array.",
        "Divide 1 by `(1 + np.exp(-z))`.",
    ],
    mistakes={
        "Your curve falls where it should rise. Check the sign: it is e to the power minus z.": (
            lambda z: expit(-z)
        ),
        "You return 1 + e⁻ᶻ. Put brackets round it, and divide 1 by the whole.": (
            lambda z: 1 + np.exp(-z)
        ),
        "You return 1 + eᶻ. The formula is 1 divided by (1 + e⁻ᶻ), with those brackets.": (
            lambda z: 1 + np.exp(z)
        ),
        "Below the line you have 1 - e⁻ᶻ. It should be 1 + e⁻ᶻ.": lambda z: 1 / (1 - np.exp(-z)),
        "Below the line you have 1 - eᶻ. The minus belongs in the power: 1 + e⁻ᶻ.": (
            lambda z: 1 / (1 - np.exp(z))
        ),
        "Your result is eᶻ: the 1 must be added to e⁻ᶻ before you divide.": np.exp,
        "The 1 is inside the power. Close the bracket of `np.exp(-z)` before adding it.": (
            lambda z: 1 / np.exp(1 - z)
        ),
        "You multiply e by -z. It is a power: `np.exp(-z)`.": lambda z: 1 / (1 - np.e * z),
        "You divide by a sum over all the entries. Each entry has its own sigmoid.": softmax,
        "2.718 is only roughly e. Use `np.exp`.": lambda z: 1 / (1 + 2.718**-z),
        "You round the output to 0 or 1. Return the probability itself.": lambda z: z >= 0,
    },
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
        "The minus in front is missing. Logs of probabilities are negative; a cost is positive.": (
            lambda t, h: -right.cross_entropy(t, h)
        ),
        "That is the sum over the rows. Divide by their number.": (
            lambda t, h: len(t) * right.cross_entropy(t, h)
        ),
        "The minus in front is missing, and the sum is not divided by the number of rows.": (
            lambda t, h: -len(t) * right.cross_entropy(t, h)
        ),
        "The logarithms are missing.": lambda t, h: -np.mean(np.where(t, h, 1 - h)),
        "The (1 - t) term is missing, so rows with target 0 cost nothing.": (
            lambda t, h: -np.mean(t * np.log(h))
        ),
        "You add up t log h alone. Include the (1 - t) term, and take the mean.": (
            lambda t, h: -np.sum(t * np.log(h))
        ),
        "The (1 - t) term has the wrong sign. The minus in front applies to both terms.": (
            lambda t, h: np.mean(-t * np.log(h) + (1 - t) * np.log(1 - h))
        ),
        "The t log h term has the wrong sign. The minus in front applies to both terms.": (
            lambda t, h: np.mean(t * np.log(h) - (1 - t) * np.log(1 - h))
        ),
        "The two logs have changed places: t goes with log h, and 1 - t with log(1 - h).": (
            lambda t, h: right.cross_entropy(1 - t, h)
        ),
        "Both terms take log h. The second needs log(1 - h).": lambda t, h: -np.mean(np.log(h)),
        "You have 1 - log h where the formula has log(1 - h).": (
            lambda t, h: -np.mean(t * np.log(h) + (1 - t) * (1 - np.log(h)))
        ),
        "`1 - t` needs brackets round it before it is multiplied.": (
            lambda t, h: -np.mean(t * np.log(h) + 1 - t * np.log(1 - h))
        ),
        "Your logs are to base 2. Use the natural logarithm, `np.log`.": (
            lambda t, h: right.cross_entropy(t, h) / np.log(2)
        ),
        "Your logs are to base 10. Use the natural logarithm, `np.log`.": (
            lambda t, h: right.cross_entropy(t, h) / np.log(10)
        ),
        "You return each row's cost. Return their mean, one number.": (
            lambda t, h: -np.log(np.where(t, h, 1 - h))
        ),
        "You divide each row's cost by n, but never add them up. `np.mean` does both.": (
            lambda t, h: -np.log(np.where(t, h, 1 - h)) / len(t)
        ),
        "You apply the sigmoid to `h`, which is a probability already.": (
            lambda t, h: right.cross_entropy(t, expit(h))
        ),
        "That is the mean squared error. The cross-entropy is made of logarithms.": (
            lambda t, h: np.mean((t - h) ** 2)
        ),
    },
)


def _problems(rng: Generator) -> list[Arguments]:
    sizes = [(3, 1), (7, 3), (11, 4)]
    return [(weights(rng, m + 1), rows(rng, n, m), targets(rng, n)) for n, m in sizes]


def _errors(w: Floats, X: Floats, t: Floats) -> Floats:
    return expit(X @ w) - t


GRADIENT = Exercise(
    "gradient",
    cases=_problems,
    hints=[
        "Three steps: the outputs h, the errors h - t, and the errors weighted by each column.",
        "`h = sigmoid(X @ w)`. Then `X.T @ (h - t)` has one sum for each weight.",
        "Divide those sums by the number of rows, `len(t)`.",
    ],
    mistakes={
        "The sign is reversed. The gradient points uphill, and its errors are h - t.": (
            lambda w, X, t: -right.gradient(w, X, t)
        ),
        "That is the sum over the rows. Divide by their number.": (
            lambda w, X, t: X.T @ _errors(w, X, t)
        ),
        "The sign is reversed (the errors are h - t), and the sum is not divided by n.": (
            lambda w, X, t: -X.T @ _errors(w, X, t)
        ),
        "You divide by the number of weights. Divide by the number of rows.": (
            lambda w, X, t: X.T @ _errors(w, X, t) / len(w)
        ),
        "You divide by the number of rows twice. A mean has done it already.": (
            lambda w, X, t: right.gradient(w, X, t) / len(t)
        ),
        "The sigmoid is missing: your errors are the raw scores minus t.": (
            lambda w, X, t: X.T @ (X @ w - t) / len(t)
        ),
        "t is subtracted inside the sigmoid. Take the sigmoid of `X @ w` first.": (
            lambda w, X, t: X.T @ expit(X @ w - t) / len(t)
        ),
        "Your outputs are rounded to 0 or 1. The gradient needs the probabilities themselves.": (
            lambda w, X, t: X.T @ ((X @ w >= 0) - t) / len(t)
        ),
        "You multiply by h(1 - h), the sigmoid's slope. With the cross-entropy it cancels.": (
            lambda w, X, t: X.T @ (_errors(w, X, t) * expit(X @ w) * expit(-X @ w)) / len(t)
        ),
        "That is the mean error, which is only the bias's entry. Each weight needs the errors "
        "times its own column of X.": lambda w, X, t: _errors(w, X, t).mean(),
        "You average over the weights too, which leaves one number. Average over the rows only.": (
            lambda w, X, t: right.gradient(w, X, t).mean()
        ),
        "You add up over the weights too, which leaves one number. `X.T @` has done the sum.": (
            lambda w, X, t: right.gradient(w, X, t).sum()
        ),
        "You take the mean of `X.T @ (h - t)`, which mixes the weights' entries. Divide it by n.": (
            lambda w, X, t: np.mean(X.T @ _errors(w, X, t))
        ),
        "You return the errors, one for each row. Multiply by `X.T` to get one for each weight.": (
            lambda w, X, t: _errors(w, X, t) / len(t)
        ),
        "You divide by `X.size`, the number of entries. Divide by the number of rows.": (
            lambda w, X, t: X.T @ _errors(w, X, t) / X.size
        ),
        "You multiply element by element and never add up the rows. The matrix product is `@`.": (
            lambda w, X, t: X.T * _errors(w, X, t) / len(t)
        ),
    },
)


def _runs(rng: Generator) -> list[Arguments]:
    settings = [(3, 1, 0.5, 2), (7, 3, 0.3, 5), (11, 4, 0.2, 9)]
    return [(rows(rng, n, m), targets(rng, n), rate, epochs) for n, m, rate, epochs in settings]


def _descent(
    move: Callable[[Floats, Floats, Floats, float], Floats] = (
        lambda w, X, t, rate: w - rate * right.gradient(w, X, t)
    ),
    cost: Callable[[Floats, Floats], float] = lambda t, z: right.cross_entropy(t, expit(z)),
    start: float = 0.0,
) -> Function:
    """A version of `fit_logistic` with one of its parts exchanged."""

    def fit(X: Floats, t: Floats, rate: float, epochs: int) -> tuple[Floats, list[float]]:
        w, costs = np.full(X.shape[1], start), []
        for _ in range(epochs):
            costs.append(cost(t, X @ w))
            w = move(w, X, t, rate)
        return w, costs

    return fit


def _keeping(kept: slice | int) -> Function:
    """The right weights, with these of the costs at epochs 0, 1, ..., epochs."""
    return lambda X, t, rate, epochs: (
        right.fit_logistic(X, t, rate, epochs)[0],
        right.fit_logistic(X, t, rate, epochs + 1)[1][kept],
    )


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
        "You note each cost after its step. Note it before, so that the first is log 2.": (
            _keeping(slice(1, None))
        ),
        "There is one cost too many. Note one before each step, and none after the last.": (
            _keeping(slice(None))
        ),
        "You return only the last cost. Collect them all in a list.": _keeping(-2),
        "Your list holds only the last cost. Make it before the loop, and append inside.": (
            _keeping(slice(-2, -1))
        ),
        "Your list holds only the cost of the final weights. Append inside the loop.": (
            _keeping(slice(-1, None))
        ),
        "Your list of costs is empty. Append to it in each epoch.": _keeping(slice(0)),
        "You step uphill, so the cost grows. Subtract the gradient.": _descent(
            lambda w, X, t, rate: w + rate * right.gradient(w, X, t)
        ),
        "Your steps use the sum over the rows. Use the mean, as `gradient` does.": _descent(
            lambda w, X, t, rate: w - rate * len(t) * right.gradient(w, X, t)
        ),
        "You divide the step by the number of rows, but `gradient` is a mean already.": _descent(
            lambda w, X, t, rate: w - rate / len(t) * right.gradient(w, X, t)
        ),
        "The step replaces the weights. Subtract it from the old ones.": _descent(
            lambda w, X, t, rate: -rate * right.gradient(w, X, t)
        ),
        "Every step uses the first gradient. Work it out anew inside the loop.": _descent(
            lambda w, X, t, rate: w - rate * right.gradient(0 * w, X, t)
        ),
        "The weights never leave zero. Is the result of the step stored in `w`?": _descent(
            lambda w, X, t, rate: w
        ),
        "The weights start at 1. Start them at 0.": _descent(start=1.0),
        "The weights are right, but the costs use the raw scores. Apply the sigmoid first.": (
            _descent(cost=lambda t, z: right.cross_entropy(t, z))
        ),
        "The weights are right, but the costs have t and h swapped: `cross_entropy(t, h)`.": (
            _descent(cost=lambda t, z: right.cross_entropy(expit(z), t))
        ),
        "The weights are right, but every cost is the first. Work out h inside the loop.": (
            _descent(cost=lambda t, z: np.log(2))
        ),
        "It stops after one epoch. Is `return` inside the loop?": (
            lambda X, t, rate, epochs: right.fit_logistic(X, t, rate, 1)
        ),
        "It runs one epoch too few. `range(epochs)` gives the right number.": (
            lambda X, t, rate, epochs: right.fit_logistic(X, t, rate, epochs - 1)
        ),
        "It runs one epoch too many. `range(epochs)` gives the right number.": (
            lambda X, t, rate, epochs: right.fit_logistic(X, t, rate, epochs + 1)
        ),
    },
    parts=("w", "costs"),
)

PREDICT_BINARY = Exercise(
    "predict_binary",
    cases=lambda rng: [
        (np.array([-1.0, 2.0]), np.array([[1, 0.6], [1, 0.4], [1, 2.0], [1, -1.0], [1, 0.7]])),
        *[(weights(rng, m + 1), rows(rng, n, m)) for n, m in [(12, 3), (40, 4)]],
    ],
    hints=[
        "Work out the outputs h, and compare them with a half.",
        "The outputs are `sigmoid(X @ w)`.",
        "`h >= 0.5` gives True and False, and `.astype(int)` turns them into 1 and 0.",
    ],
    mistakes={
        "You compare the score with 0.5. It is the sigmoid of the score that must reach 0.5.": (
            lambda w, X: X @ w >= 0.5
        ),
        "You predict 1 for every row. A sigmoid is always above 0: compare it with 0.5.": (
            lambda w, X: np.ones(len(X))
        ),
        "You predict 0 for every row. Compare with 0.5 before you make whole numbers.": (
            lambda w, X: np.zeros(len(X))
        ),
        "You return the probabilities. Compare them with 0.5.": lambda w, X: expit(X @ w),
        "The 1s and 0s are swapped: predict 1 where h is at least 0.5.": lambda w, X: X @ w < 0,
        "You predict -1 for the other class. In this lab it is 0.": lambda w, X: np.sign(X @ w),
        "An output of exactly 0.5 gets 0, as it does with `>` or by rounding. Use `>=`.": (
            lambda w, X: X @ w > 0
        ),
    },
    edge_cases={"h is exactly 0.5": (np.array([-1.0, 2.0]), np.array([[1, 0.5], [1, 0.0]]))},
)


def _first_past(W: Floats, X: Floats, score: float) -> Ints:
    return np.argmax(score <= X @ W, axis=1)


PREDICT_ONE_VS_ALL = Exercise(
    "predict_one_vs_all",
    cases=lambda rng: [
        (weights(rng, m + 1, classes), rows(rng, n, m))
        for n, m, classes in [(4, 1, 3), (15, 3, 5), (40, 4, 3)]
    ],
    hints=[
        "`X @ W` has a row for each sample and a column for each class.",
        "In each row, you want the position of the largest entry, and not the entry itself.",
        "`np.argmax(table, axis=1)` looks along each row.",
    ],
    mistakes={
        "You take the argmax down the columns, which finds each class's best row. Use `axis=1`.": (
            lambda W, X: np.argmax(X @ W, axis=0)
        ),
        "You take the argmax of the whole table. Give it `axis=1`, for an answer per row.": (
            lambda W, X: np.argmax(X @ W)
        ),
        "You compare with 0.5 before the argmax, so the first class to say yes wins. Take the "
        "argmax of the outputs themselves.": lambda W, X: _first_past(W, X, 0),
        "You turn the scores into yes or no before the argmax. Use the scores themselves.": (
            lambda W, X: _first_past(W, X, 0.5)
        ),
        "You return each row's highest probability. Return its position, with `argmax`.": (
            lambda W, X: expit(X @ W).max(axis=1)
        ),
        "You return each row's highest score. Return its position, with `argmax`.": (
            lambda W, X: (X @ W).max(axis=1)
        ),
        "You pick the least probable class. Use `argmax`.": lambda W, X: np.argmin(X @ W, axis=1),
        "Your classes count from 1. Columns count from 0.": (
            lambda W, X: np.argmax(X @ W, axis=1) + 1
        ),
        "You return the whole table of probabilities. Pick each row's best column.": (
            lambda W, X: expit(X @ W)
        ),
        "You return a yes or no for every class. Pick each row's one best column.": (
            lambda W, X: X @ W >= 0
        ),
        "Where every score is negative you answer 0. The least negative one should win.": (
            lambda W, X: np.argmax(np.maximum(X @ W, 0), axis=1)
        ),
    },
    edge_cases={"two classes tie": (np.array([[0.0, 1, 1], [0, 2, 2]]), np.array([[1, 0.5]]))},
    indices=True,
)


def _penalised_problems(rng: Generator) -> list[Arguments]:
    settings = [(4, 2, 0.6), (7, 3, 2.5), (11, 4, 0.7)]
    return [(weights(rng, m + 1), rows(rng, n, m), targets(rng, n), s) for n, m, s in settings]


def _plus(pull: Function, exempt: int | slice = 0) -> Function:
    """The gradient plus λ times `pull(w, M, n)`, but for the exempt weights."""

    def penalised(w: Floats, X: Floats, t: Floats, strength: float) -> Floats:
        extra = np.full(len(w), strength) * pull(w, len(w) - 1, len(t))
        extra[exempt] = 0
        return right.gradient(w, X, t) + extra

    return penalised


def _without_bias(w: Floats) -> Floats:
    return np.append(0, w[1:])


def _zeroing_the_bias(w: Floats, X: Floats, t: Floats, strength: float) -> Floats:
    result = right.penalised_gradient(w, X, t, strength)
    w[0] = 0
    return result


def _overwriting(w: Floats, X: Floats, t: Floats, strength: float) -> Floats:
    return np.append(right.gradient(w, X, t)[0], 2 * strength / (len(w) - 1) * w[1:])


def _without_brackets(w: Floats, X: Floats, t: Floats, strength: float) -> Floats:
    return right.gradient(w, X, t) + _without_bias(2 * strength / len(w) - w)


_NONE = slice(0)

PENALISED_GRADIENT = Exercise(
    "penalised_gradient",
    cases=_penalised_problems,
    hints=[
        "Start from `gradient(w, X, t)`, and add something to every entry but the first.",
        "M is `len(w) - 1`, and `w[1:]` is every weight but the bias.",
        "With `g = gradient(w, X, t)`, add `2 * strength / M * w[1:]` to `g[1:]`.",
    ],
    mistakes={
        "You penalise the bias too. Leave entry 0 as `gradient` gives it.": (
            _plus(lambda w, M, n: 2 * w / M, _NONE)
        ),
        "You spare the last weight. The bias is the first, `w[0]`.": (
            _plus(lambda w, M, n: 2 * w / M, -1)
        ),
        "You spare `w[1]` and penalise the bias, which is `w[0]`.": (
            _plus(lambda w, M, n: 2 * w / M, 1)
        ),
        "You spare `w[1]` as well as the bias. The penalised weights are `w[1:]`.": (
            _plus(lambda w, M, n: 2 * w / M, slice(2))
        ),
        "The factor 2 is lost: the derivative of w² is 2w.": _plus(lambda w, M, n: w / M),
        "The factor 2 is lost, and the bias is penalised too.": _plus(lambda w, M, n: w / M, _NONE),
        "You divide the penalty by `len(w)`. M leaves the bias out: `len(w) - 1`.": (
            _plus(lambda w, M, n: 2 * w / (M + 1))
        ),
        "You penalise the bias too, and count it in M. M is `len(w) - 1`.": (
            _plus(lambda w, M, n: 2 * w / (M + 1), _NONE)
        ),
        "Your result has no entry for the bias. It keeps its ordinary gradient, in front.": (
            lambda *arguments: right.penalised_gradient(*arguments)[1:]
        ),
        "You divide the penalty by the number of rows. M is the number of attributes.": (
            _plus(lambda w, M, n: 2 * w / n)
        ),
        "You add λw over the number of rows, as some books do. Ours is 2λw over M.": (
            _plus(lambda w, M, n: w / n)
        ),
        "The penalty's derivative is not divided by M.": _plus(lambda w, M, n: 2 * w),
        "The penalty's derivative is subtracted, which would make the weights grow. Add it.": (
            _plus(lambda w, M, n: -2 * w / M)
        ),
        "You add the penalty itself to every entry. Add its derivative, 2λwⱼ / M.": (
            _plus(lambda w, M, n: w[1:] @ w[1:] / M, _NONE)
        ),
        "You add the penalty itself to the weights' entries. Add its derivative, 2λwⱼ / M.": (
            _plus(lambda w, M, n: w[1:] @ w[1:] / M)
        ),
        "You add λwⱼ² / M, a part of the penalty. Add its derivative, 2λwⱼ / M.": (
            _plus(lambda w, M, n: w**2 / M)
        ),
        "Your weights are still squared. The derivative of w² is 2w.": (
            _plus(lambda w, M, n: 2 * w**2 / M)
        ),
        "You add up the weights. Each entry gets only its own: 2λwⱼ / M.": (
            _plus(lambda w, M, n: 2 * w[1:].sum() / M)
        ),
        "That is the gradient with no penalty in it.": _plus(lambda w, M, n: 0 * w),
        "You return the penalty's part alone. Add `gradient(w, X, t)` to it.": (
            lambda *arguments: right.penalised_gradient(*arguments) - right.gradient(*arguments[:3])
        ),
        "The penalty's part replaces the gradient in every entry but the bias's. Add the two.": (
            _overwriting
        ),
        "`len(w) - 1` needs brackets round it before you divide by it.": _without_brackets,
        "You combine a vector as long as `w` with one that is an entry shorter, as `w[1:]` is. Add "
        "the penalty's part to the gradient's `[1:]` only.": lambda w, *rest: w + w[1:],
        "The bias's entry is 0. It has no penalty, but it keeps its ordinary gradient.": (
            lambda *arguments: _without_bias(right.penalised_gradient(*arguments))
        ),
        "You set `w[0]` to 0 in the caller's own array, which wipes out the bias. `v = w` makes "
        "no copy; `w.copy()` does.": _zeroing_the_bias,
        "You take the gradient with `w[0]` set to 0. Only the penalty leaves the bias out, so "
        "zero it in a copy.": (lambda w, *rest: right.penalised_gradient(_without_bias(w), *rest)),
    },
)
