"""Lab 08's exercises: the delta rule."""

from collections.abc import Callable, Iterator, Sequence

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


def _slips_of_any_step(output: Function) -> dict[str, Function]:
    """The mistakes that one neuron or several can make, whatever their output."""
    step = _with_error(lambda t, z: t - output(z))

    def weight_by_weight(w: Floats, *rest: object) -> Floats:
        w = w.copy()
        for j in range(len(w)):
            w[j] = step(w, *rest)[j]
        return w

    return {
        "The update is subtracted, so the error grows. Add rate × (t - g) × x.": (
            _with_error(lambda t, z: output(z) - t)
        ),
        "You return the change alone. Add it to the old weights.": (
            lambda w, *rest: step(w, *rest) - w
        ),
        "The update is not multiplied by x. Each weight moves in proportion to its own input.": (
            lambda w, x, t, rate: w + rate * (t - output(x @ w))
        ),
        "The error is multiplied by the weights. Multiply it by the inputs, x.": (
            lambda w, x, t, rate: w + rate * (t - output(x @ w)) * w
        ),
        "The bias does not move. It is a weight like any other, with an input of 1.": (
            lambda w, *rest: np.concatenate([w[:1], step(w, *rest)[1:]])
        ),
        "The bias is left out of the score. Use all the weights, and all of x.": (
            lambda w, x, t, rate: step(w, x, t - output(x[1:] @ w[1:]) + output(x @ w), rate)
        ),
        "You divide the update by `len(x)`. There is one sample, so nothing to average.": (
            lambda w, x, t, rate: step(w, x, t, rate / len(x))
        ),
        "Your update is twice too large. The rule has no factor 2.": (
            lambda w, x, t, rate: step(w, x, t, 2 * rate)
        ),
        "Your update uses the target in place of the error, t - g.": _with_error(lambda t, z: t),
        "You square the error, which loses its sign. The step uses t - g itself.": (
            _with_error(lambda t, z: (t - output(z)) ** 2)
        ),
        "The output is worked out anew after each weight moves. Work it out once, from the old "
        "weights.": weight_by_weight,
        "The weights come back unchanged. Do you return the new ones?": lambda w, x, t, rate: w,
    }


_SLIPS_WITH_A_SIGMOID = {
    **_slips_of_any_step(expit),
    "You take the error after rounding the output to 0 or 1, which is the perceptron's rule. "
    "Use the sigmoid's own value.": _with_error(lambda t, z: t - (z >= 0)),
    "The sigmoid is missing: your error is t minus the raw score.": _with_error(lambda t, z: t - z),
    "You multiply by g(1 - g), the sigmoid's slope. This rule has no such factor.": (
        _with_error(lambda t, z: (t - expit(z)) * expit(z) * expit(-z))
    ),
    "Your sigmoid is the wrong way round. It is 1 / (1 + e⁻ᶻ), with a minus.": (
        _with_error(lambda t, z: t - expit(-z))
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
        **_SLIPS_WITH_A_SIGMOID,
        "You take the sigmoid of `w * x`, which has an entry per weight. The score is their sum: "
        "`w @ x`.": lambda w, x, t, rate: w + rate * (t - expit(w * x)) * x,
        "`t - g` needs brackets round it before it is multiplied.": (
            lambda w, x, t, rate: w + rate * t - expit(w @ x) * x
        ),
    },
)


def _runs(rng: Generator) -> list[Arguments]:
    return [
        (rows(rng, n, m), targets(rng, n), weights(rng, m + 1), rate, epochs)
        for n, m, rate, epochs in [(2, 2, 0.5, 2), (7, 3, 0.3, 4), (11, 4, 0.2, 3)]
    ]


def _visiting(order: Callable[[int, int], Sequence[int]]) -> Function:
    """Right steps on the rows that `order(n, epochs)` lists."""

    def fit(X: Floats, t: Floats, w: Floats, rate: float, epochs: int) -> Floats:
        visited = list(order(len(X), epochs))
        return right.fit_adaline(X[visited], t[visited], w, rate, 1)

    return fit


def _by_epoch(change: Callable[[Floats, Floats, Floats], Floats]) -> Function:
    """One update an epoch: the rate times `change(X, t, w)`."""

    def fit(X: Floats, t: Floats, w: Floats, rate: float, epochs: int) -> Floats:
        for _ in range(epochs):
            w = w + rate * change(X, t, w)
        return w

    return fit


def _by_sample(step: Function) -> Function:
    def fit(X: Floats, t: Floats, w: Floats, rate: float, epochs: int) -> Floats:
        for row in [*range(len(X))] * epochs:
            w = step(w, X[row], t[row], rate)
        return w

    return fit


FIT_ADALINE = Exercise(
    "fit_adaline",
    cases=_runs,
    hints=[
        "It takes two loops, one inside the other: over the epochs, and over the rows.",
        "`for x, target in zip(X, t):` gives each row with its target.",
        "In the inner loop, `w = adaline_step(w, x, target, rate)`. Return `w` after both loops.",
    ],
    mistakes={
        "Your weights are those of one epoch. Is `return` inside the loop over the epochs, is "
        "that loop missing, or does each epoch start afresh?": _visiting(lambda n, e: range(n)),
        "It stops after the first row. Is `return` inside the loop over the rows?": (
            _visiting(lambda n, epochs: [0])
        ),
        "Only the last row has any effect. Each step must start from the weights that the step "
        "before returned.": _visiting(lambda n, epochs: [n - 1]),
        "Each epoch learns from its last row only. Update `w` inside the inner loop.": (
            _visiting(lambda n, epochs: [n - 1] * epochs)
        ),
        "The loops are the wrong way round: you repeat one row before going on to the next. An "
        "epoch visits every row once.": _visiting(lambda n, epochs: sorted([*range(n)] * epochs)),
        "You take one row in each epoch. An epoch visits every row.": (
            _visiting(lambda n, epochs: [epoch % n for epoch in range(epochs)])
        ),
        "It runs one epoch too few. `range(epochs)` gives the right number.": (
            _visiting(lambda n, epochs: [*range(n)] * (epochs - 1))
        ),
        "It runs one epoch too many. `range(epochs)` gives the right number.": (
            _visiting(lambda n, epochs: [*range(n)] * (epochs + 1))
        ),
        "The first row is skipped. Rows count from 0.": (
            _visiting(lambda n, epochs: [*range(1, n)] * epochs)
        ),
        "The last row is skipped. `range(len(X))` already stops in the right place.": (
            _visiting(lambda n, epochs: [*range(n - 1)] * epochs)
        ),
        "You add up all the rows' updates and apply them together, which is batch descent. "
        "Update after each row.": _by_epoch(lambda X, t, w: X.T @ (t - expit(X @ w))),
        "You average the rows' updates, which is lab 02's batch descent. Update after each row.": (
            _by_epoch(lambda X, t, w: X.T @ (t - expit(X @ w)) / len(t))
        ),
        "The weights come back unchanged. Store what each step returns: `w = adaline_step(...)`.": (
            lambda X, t, w, rate, epochs: w
        ),
        "A vector with an entry for every row meets one with an entry for every weight. Does a "
        "step get all of `t`? Give it one row, and that row's own target.": (
            lambda X, t, w, rate, epochs: t * w
        ),
        "You start from zeros. Start from the `w` that is given.": (
            lambda X, t, w, rate, epochs: right.fit_adaline(X, t, 0 * w, rate, epochs)
        ),
        "You add the step's result to `w`, but `adaline_step` returns the new weights already.": (
            _by_sample(lambda w, *rest: w + right.adaline_step(w, *rest))
        ),
        "Each update is subtracted, so the error grows. Add it, as `adaline_step` does.": (
            _by_sample(_with_error(lambda t, z: expit(z) - t))
        ),
        "Your errors come from outputs rounded to 0 or 1, which is the perceptron's rule.": (
            _by_sample(_with_error(lambda t, z: t - (z >= 0)))
        ),
        "The sigmoid is missing from your steps. Call `adaline_step`.": (
            _by_sample(_with_error(lambda t, z: t - z))
        ),
    },
)

BOUNDARY = Exercise(
    "boundary",
    cases=lambda rng: [
        (np.array([3.0, -2.0, 4.0]), np.array([0.0, 2.0])),
        *[(weights(rng, 3) * numbers(rng, 3), numbers(rng, n, low=-3)) for n in (4, 7)],
    ],
    hints=[
        "On the line the score is zero: w₀ + w₁x₁ + w₂x₂ = 0. Solve that for x₂.",
        "Move the first two terms to the other side: w₂x₂ = -(w₀ + w₁x₁).",
        "Divide `-(w[0] + w[1] * x1)` by `w[2]`.",
    ],
    mistakes={
        "The bias is left out, so your line always goes through the origin.": (
            lambda w, x1: -w[1] * x1 / w[2]
        ),
        "The minus is missing. Terms change sign when they cross the equals sign.": (
            lambda w, x1: (w[0] + w[1] * x1) / w[2]
        ),
        "w₁x₁ has the wrong sign. The minus applies to both terms.": (
            lambda w, x1: (-w[0] + w[1] * x1) / w[2]
        ),
        "w₀ has the wrong sign. The minus applies to both terms.": (
            lambda w, x1: (w[0] - w[1] * x1) / w[2]
        ),
        "w₁ and w₂ are swapped. `w[1]` goes with x₁, and you divide by `w[2]`.": (
            lambda w, x1: -(w[0] + w[2] * x1) / w[1]
        ),
        "w₀ and w₁ are swapped. `w[0]` is the bias, and `w[1]` goes with x₁.": (
            lambda w, x1: -(w[1] + w[0] * x1) / w[2]
        ),
        "You take the last weight as the bias. It is the first, `w[0]`.": (
            lambda w, x1: -(w[2] + w[0] * x1) / w[1]
        ),
        "Only w₁x₁ is divided by w₂. Put brackets round both terms.": (
            lambda w, x1: -w[0] - w[1] * x1 / w[2]
        ),
        "Brackets are missing: both the minus and the division apply to all of w₀ + w₁x₁.": (
            lambda w, x1: -w[0] + w[1] * x1 / w[2]
        ),
        "Only w₀ is divided by w₂. Divide both terms.": lambda w, x1: -w[0] / w[2] - w[1] * x1,
        "You do not divide by w₂.": lambda w, x1: -w[0] - w[1] * x1,
        "You multiply by w₂. Divide by it.": lambda w, x1: -(w[0] + w[1] * x1) * w[2],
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
        **_slips_of_any_step(lambda z: z),
        "The sigmoid is still there. This rule takes its error from the score itself.": (
            _with_error(lambda t, z: t - expit(z))
        ),
        "You take the error from the score's sign, which is the perceptron's rule. Use the score "
        "itself.": _with_error(lambda t, z: t - np.sign(z)),
        "You take the error after a threshold, which is the perceptron's rule. Use the score "
        "itself.": _with_error(lambda t, z: t - (z >= 0)),
        "Your score is `w * x`, which has an entry per weight. It should be their sum: `w @ x`.": (
            lambda w, x, t, rate: w + rate * (t - w * x) * x
        ),
        "`t - w @ x` needs brackets round it before it is multiplied.": (
            lambda w, x, t, rate: w + rate * t - w @ x * x
        ),
        "Your update is half the right size. The cost's ½ cancels the 2 from the square's "
        "derivative.": _with_error(lambda t, z: (t - z) / 2),
    },
)


def _samples_of_several_classes(rng: Generator) -> list[Arguments]:
    return [
        (weights(rng, m + 1, classes), rows(rng, 1, m)[0], np.eye(classes)[label], rate)
        for m, classes, label, rate in [(1, 3, 1, 0.5), (4, 3, 2, 0.3), (3, 5, 0, 0.2)]
    ]


ADALINE_STEP_ALL = Exercise(
    "adaline_step_all",
    cases=_samples_of_several_classes,
    hints=[
        "Each column of `W` takes its own `adaline_step`, with its own entry of `t`.",
        "`g = sigmoid(x @ W)` has an output for each class, so `t - g` has an error for each.",
        "`np.outer(x, t - g)` has the shape of `W`. Multiply it by the rate, and add it.",
    ],
    mistakes={
        **_SLIPS_WITH_A_SIGMOID,
        "Only the true class's column moves. The others must learn to say no to this sample.": (
            _with_error(lambda t, z: t * (t - expit(z)))
        ),
        "Your outputs are a softmax, shared among the classes. Here each has its own sigmoid.": (
            _with_error(lambda t, z: t - softmax(z))
        ),
        "Your errors come from the winning class, as 0s and 1s. Use the sigmoid's own values.": (
            _with_error(lambda t, z: t - (z == z.max()))
        ),
        "Two of your tables do not fit, as one has a row for each class. Like `W`, the update "
        "needs a row for each input: `np.outer(x, t - g)`.": (lambda W, *rest: W + W.T),
        "You pair the inputs with the classes entry by entry, but their numbers differ. Every "
        "input must meet every error: use `np.outer`.": lambda W, x, t, *rest: x * t,
        "An `@` pairs the classes with the inputs, but their numbers differ. The scores are "
        "`x @ W`, in that order, and the update takes `np.outer`.": lambda W, x, *rest: W @ x,
        "The new weights are transposed. Keep a column for each class: `np.column_stack`.": (
            lambda *arguments: right.adaline_step_all(*arguments).T
        ),
    },
)
