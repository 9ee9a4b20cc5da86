"""Lab 08's exercises: the delta rule."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from scipy.special import expit, softmax

from labkit.arrays import Floats
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

from .neuron_cases import rows, targets, weights


def _samples(rng: Generator, low_target: float) -> Iterator[Arguments]:
    """Each target with a score of each sign, so that some samples are right already."""
    yield np.array([0.2, -0.5, 0.4]), np.array([1.0, 2.0, 0.5]), 1.0, 0.1
    for m, t, sign, rate in [(3, low_target, 1, 0.3), (4, 1.0, 1, 0.2), (2, low_target, -1, 0.7)]:
        w, (x,) = weights(rng, m + 1), rows(rng, 1, m)
        yield w * sign * np.sign(w @ x), x, t, rate


def _with_error(error: Callable[[Floats, Floats], Floats]) -> Function:
    """The delta rule with another error, worked out from the targets and the scores."""
    return lambda w, x, t, rate: w + rate * np.multiply.outer(x, error(t, x @ w))


def _mistakes_of_any_step(output: Function) -> dict[str, Function]:
    """Those that one neuron or several can make, whatever their output."""
    step = _with_error(lambda t, z: t - output(z))

    def weight_by_weight(w: Floats, *rest: object) -> Floats:
        w = w.copy()
        for j in range(len(w)):
            w[j] = step(w, *rest)[j]
        return w

    return {
        "The bias does not move. It is a weight like any other, with an input of 1.": (
            lambda w, *rest: np.concatenate([w[:1], step(w, *rest)[1:]])
        ),
        "The output is worked out anew after each weight moves. Work it out once, from the old "
        "weights.": weight_by_weight,
    }


_MISTAKES_WITH_A_SIGMOID = {
    **_mistakes_of_any_step(expit),
    "Your error comes from an output rounded to 0 or 1, which is the perceptron's rule. "
    "Use the sigmoid's own value.": _with_error(lambda t, z: t - (z >= 0)),
    "Your update is multiplied by g(1 - g), the sigmoid's slope. This rule has no such factor.": (
        _with_error(lambda t, z: (t - expit(z)) * expit(z) * expit(-z))
    ),
}

ADALINE_STEP = Exercise(
    "adaline_step",
    cases=lambda rng: _samples(rng, low_target=0.0),
    hints=[
        "Work out the output g, then the error t - g. Both are single numbers.",
        "`g = sigmoid(w @ x)`.",
        "Return `w` plus `rate * (t - g) * x`. Use `+`, since `+=` would alter the caller's array.",
    ],
    mistakes={
        **_MISTAKES_WITH_A_SIGMOID,
    },
)


def _runs(rng: Generator) -> list[Arguments]:
    return [
        (rows(rng, n, m), targets(rng, n), weights(rng, m + 1), rate, epochs)
        for n, m, rate, epochs in [(2, 2, 0.5, 2), (7, 3, 0.3, 4), (3, 4, 0.2, 6)]
    ]


def _in_batches(X: Floats, t: Floats, w: Floats, rate: float, epochs: int) -> Floats:
    for _ in range(epochs):
        w = w + rate * X.T @ (t - expit(X @ w))
    return w


FIT_ADALINE = Exercise(
    "fit_adaline",
    cases=_runs,
    hints=[
        "It takes two loops, one inside the other: over the epochs, and over the rows.",
        "`for x, target in zip(X, t):` gives each row with its target.",
        "In the inner loop, `w = adaline_step(w, x, target, rate)`. Return `w` after both loops.",
    ],
    mistakes={
        "Each row is repeated before going on to the next. An epoch visits every row once.": (
            lambda X, t, w, rate, epochs: right.fit_adaline(
                X.repeat(epochs, axis=0), t.repeat(epochs), w, rate, 1
            )
        ),
        "All the rows' updates are applied together, which is batch descent. Update after each "
        "row.": _in_batches,
    },
    edge_cases={"there is one row": (np.array([[1.0, -2]]), np.ones(1), np.zeros(2), 0.5, 3)},
)

BOUNDARY = Exercise(
    "boundary",
    cases=lambda rng: [
        (np.array([3.0, -2.0, 4.0]), np.array([0.0, 2.0])),
        (-numbers(rng, 3), numbers(rng, 4, low=-3)),
        (weights(rng, 3), numbers(rng, 7, low=-9)),
    ],
    hints=[
        "On the line the score is zero: w₀ + w₁x₁ + w₂x₂ = 0. Solve that for x₂.",
        "Move the first two terms to the other side: w₂x₂ = -(w₀ + w₁x₁).",
        "Divide `-(w[0] + w[1] * x1)` by `w[2]`.",
    ],
    mistakes={
        "That is w₀ + w₁x₁, a line as in lab 01. Here, set the whole score to 0 and find x₂.": (
            lambda w, x1: w[0] + w[1] * x1
        ),
        "Your line is where the score is 0.5. The output is 0.5 where the score is 0.": (
            lambda w, x1: (0.5 - w[0] - w[1] * x1) / w[2]
        ),
    },
)

WIDROW_HOFF_STEP = Exercise(
    "widrow_hoff_step",
    cases=lambda rng: _samples(rng, low_target=-1.0),
    hints=[
        "It is `adaline_step` with one thing taken out.",
        "The output is now the score itself: `g = w @ x`.",
        "Return `w` plus `rate * (t - g) * x`, as before.",
    ],
    mistakes={
        **_mistakes_of_any_step(lambda z: z),
        "Your error comes from the sigmoid. This rule takes it from the score itself.": (
            _with_error(lambda t, z: t - expit(z))
        ),
        "Your error comes from the score's sign, which is the perceptron's rule. Use the score "
        "itself.": _with_error(lambda t, z: t - np.sign(z)),
    },
)

ADALINE_STEP_ALL = Exercise(
    "adaline_step_all",
    cases=lambda rng: [
        (weights(rng, m + 1, classes), rows(rng, 1, m)[0], np.eye(classes)[label], rate)
        for m, classes, label, rate in [(1, 3, 1, 0.5), (4, 3, 2, 0.3), (3, 5, 0, 0.2)]
    ],
    hints=[
        "Each column of `W` takes its own `adaline_step`, with its own entry of `t`.",
        "`g = sigmoid(x @ W)` has an output for each class, so `t - g` has an error for each.",
        "`np.outer(x, t - g)` has the shape of `W`. Multiply it by the rate, and add it.",
    ],
    mistakes={
        **_MISTAKES_WITH_A_SIGMOID,
        "Only the true class's column moves. The others must learn to say no to this sample.": (
            _with_error(lambda t, z: t * (t - expit(z)))
        ),
        "Your outputs are a softmax, shared among the classes. Here each has its own sigmoid.": (
            _with_error(lambda t, z: t - softmax(z))
        ),
    },
)
