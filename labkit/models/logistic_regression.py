"""Logistic regression: batch gradient descent on the mean cross-entropy."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from labkit.arrays import Floats
from labkit.models.neurons import OneVsAll, Rate, sigmoid_and_cross_entropy
from labkit.models.validation import require_positive

ROUNDING = 1e-12  # a cost that rises by less than this has not risen


class Step(NamedTuple):
    """A place on the way down. Each part has a column, or an entry, per neuron."""

    W: Floats
    outputs: Floats
    cost: Floats
    gradient: Floats


def step_at(W: Floats, X: Floats, T: Floats, penalty: float) -> Step:
    """The cost is the mean cross-entropy, plus `penalty` times Σw² without the bias."""
    H, cross_entropy = sigmoid_and_cross_entropy(X @ W, T)
    gradient = X.T @ (H - T) / len(X)
    gradient[1:] += 2 * penalty * W[1:]
    return Step(W, H, cross_entropy + penalty * _dots(W[1:], W[1:]), gradient)


def descent_steps(X: Floats, T: Floats, rate: float, penalty: float = 0) -> Iterator[Step]:
    """Start from zeros, and step against the gradient for ever."""
    W = np.zeros((X.shape[1], T.shape[1]))
    while True:
        step = step_at(W, X, T, penalty)
        yield step
        W = W - rate * step.gradient


def conjugate_gradient_steps(X: Floats, T: Floats, penalty: float = 0) -> Iterator[Step]:
    """Nonlinear conjugate gradients, with Polak and Ribière's β and a line search.

    Plain descent zigzags across a narrow valley for thousands of epochs. Keeping a share β of the
    last direction, and choosing the length of each step, follows the valley in dozens.
    """
    step = step_at(np.zeros((X.shape[1], T.shape[1])), X, T, penalty)
    direction = -step.gradient
    while True:
        yield step
        old, step = step.gradient, _move_along(direction, step, X, T, penalty)
        beta = _ratio(_dots(step.gradient, step.gradient - old), _dots(old, old))
        direction = np.maximum(beta, 0) * direction - step.gradient


def _move_along(direction: Floats, step: Step, X: Floats, T: Floats, penalty: float) -> Step:
    """Go to the bottom of the parabola that fits the cost here, or less far if that overshoots."""
    slope = _dots(step.gradient, direction)
    curvature = _dots(step.outputs * (1 - step.outputs), (X @ direction) ** 2) / len(X)
    curvature += 2 * penalty * _dots(direction[1:], direction[1:])
    rate = _ratio(-slope, curvature)
    while True:
        moved = step_at(step.W + rate * direction, X, T, penalty)
        overshot = moved.cost > step.cost + ROUNDING
        if not overshot.any():
            return moved
        rate[overshot] /= 2


def _dots(A: Floats, B: Floats) -> Floats:
    """The dot product of each column of A with the same column of B."""
    return np.einsum("ij,ij->j", A, B)


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    """The quotient, or 0 for a neuron that has nowhere left to go."""
    usable = denominator > np.finfo(float).tiny
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=usable)


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(OneVsAll):
    """One-vs-all logistic regression, by batch gradient descent from zero weights.

    The cost is the mean cross-entropy of the n rows plus Σw² / 2Cn, so `C=np.inf` means no penalty.
    A number as `learning_rate` gives plain descent on the features as they are. "auto" uses
    conjugate gradients on standardised features, so their units affect neither the steps nor the
    penalty; `coef_` is still in the original units. It stops once no entry of the gradient exceeds
    `tol`, and `tol=None` runs all `max_iter` epochs.
    """

    C: float = 1.0
    learning_rate: Rate = "auto"
    max_iter: int = 1000
    tol: float | None = 1e-5

    def _descend(self, X: Floats, T: Floats) -> tuple[Floats, list[float], bool]:
        if np.inf != self.C:
            require_positive("C", self.C)
        penalty = 1 / (2 * self.C * len(X))
        if self.learning_rate == "auto":
            steps = conjugate_gradient_steps(X, T, penalty)
        else:
            steps = descent_steps(X, T, self.learning_rate, penalty)
        costs = []
        for step in islice(steps, self.max_iter + 1):
            costs.append(float(step.cost.sum()))
            converged = self.tol is not None and np.abs(step.gradient).max() <= self.tol
            if converged or not np.isfinite(costs[-1]):
                break
        return step.W, costs, bool(converged)
