"""ADALINE: the delta rule, applied after every single sample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if

from labkit.arrays import Floats
from labkit.models.neurons import OneVsAll, Rate, sigmoid_and_cross_entropy
from labkit.models.shortcuts.online import epoch_in_place
from labkit.models.validation import require_choice

CALM_EPOCHS = 3  # the cost jitters, so one small change may be luck
SMALL = 100  # a table of fewer rows than this needs no shortcut
Output = Callable[[Floats], Floats]


def delta_rule(W: Floats, x: Floats, t: Floats, rate: float, output: Output) -> Floats:
    """The weights after one sample x with targets t. W has a column per neuron."""
    error = t - output(x @ W)
    return W + rate * np.outer(x, error)


def online_steps(X: Floats, T: Floats, W: Floats, rate: float, output: Output) -> Iterator[Floats]:
    """One epoch: the weights after each row in turn."""
    for x, t in zip(X, T):
        W = delta_rule(W, x, t, rate, output)
        yield W


def run_epoch(X: Floats, T: Floats, W: Floats, rate: float, output: Output) -> Floats:
    """The weights at the end of one epoch."""
    if len(X) >= SMALL:
        return epoch_in_place(X, T, W, rate, output)
    *_, last = online_steps(X, T, W, rate, output)
    return last


class Activation(NamedTuple):
    """How a neuron turns its score into an output, and what goes with that choice."""

    output: Output
    targets: Callable[[Floats], Floats]
    """What to aim at, given 0s and 1s. Either way, a score of 0 divides the classes."""
    cost: Callable[[Floats, Floats], float]
    """What the delta rule descends, given scores and targets."""
    first_rate: Callable[[Floats], float]
    """A rate to begin with, given the rows' squared lengths."""


ACTIVATIONS = {
    "sigmoid": Activation(
        output=expit,
        targets=lambda T: T,
        cost=lambda Z, T: float(sigmoid_and_cross_entropy(Z, T)[1].sum()),
        # The slope is at most 1/4, so a typical row does not overshoot. No error exceeds 1.
        first_rate=lambda squares: 4 / float(squares.mean()),
    ),
    "linear": Activation(
        output=lambda Z: Z,
        targets=lambda T: 2 * T - 1,
        cost=lambda Z, T: float(np.sum((T - Z) ** 2)) / (2 * len(Z)),
        # Errors have no bound and can feed on each other, so no row at all may overshoot.
        first_rate=lambda squares: 1 / float(squares.max()),
    ),
}


def small_random_weights(X: Floats, T: Floats, rng: np.random.RandomState) -> Floats:
    return rng.normal(0, 0.01, (X.shape[1], T.shape[1]))


@dataclass(eq=False, repr=False, kw_only=True)
class Adaline(OneVsAll):
    """One-vs-all neurons that learn online, from small random weights.

    The "sigmoid" `activation` makes this online logistic regression; "linear" is Widrow and Hoff's
    rule, with targets of -1 and 1. A number as `learning_rate` is used throughout, on the features
    as they are. "auto" works on their z-scores, picks a rate, and halves it after each
    epoch that gains less than `tol`; `coef_` is still in the original units. It stops once three
    epochs running change the cost by less than `tol`, and `tol=None` runs all `max_iter` epochs.
    """

    activation: str = "sigmoid"
    learning_rate: Rate = "auto"
    max_iter: int = 1000
    tol: float | None = 1e-4
    shuffle: bool = True
    random_state: int | np.random.RandomState | None = None

    def _descend(self, X: Floats, T: Floats) -> tuple[Floats, list[float], bool]:
        require_choice("activation", self.activation, ACTIVATIONS)
        activation, rng = ACTIVATIONS[self.activation], check_random_state(self.random_state)
        rate = self.learning_rate
        if rate == "auto":
            rate = activation.first_rate(np.sum(X**2, axis=1))
        T = activation.targets(T)
        W = small_random_weights(X, T, rng)
        costs, calm = [activation.cost(X @ W, T)], 0
        while len(costs) <= self.max_iter and calm < CALM_EPOCHS and np.isfinite(costs[-1]):
            order = rng.permutation(len(X)) if self.shuffle else slice(None)
            W = run_epoch(X[order], T[order], W, rate, activation.output)
            costs.append(activation.cost(X @ W, T))
            gain = costs[-2] - costs[-1]
            calm = calm + 1 if self.tol is not None and abs(gain) <= self.tol else 0
            if self.learning_rate == "auto" and gain < (self.tol or 0):
                rate /= 2
        return W, costs, calm == CALM_EPOCHS

    @available_if(lambda self: self.activation == "sigmoid")
    def predict_proba(self, X: ArrayLike) -> Floats:
        """As for logistic regression. A linear output is no probability, so it has none."""
        return super().predict_proba(X)
