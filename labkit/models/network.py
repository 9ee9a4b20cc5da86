"""What the neural networks share: epochs of shuffled batches, until the loss stops falling."""

import warnings
from collections.abc import Iterator
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from tqdm.auto import tqdm

from labkit.arrays import Floats, Ints
from labkit.backend import tf
from labkit.models.architecture import Architecture
from labkit.models.validation import require_count, require_positive

FLOATS = [np.float64, np.float32]  # a table of either kind is not copied into the other
LARGEST_BATCH, FEWEST_BATCHES = 128, 10  # for batch_size="auto": small tables need steps too
SLOWDOWN = 0.95  # of the learning rate, after an epoch that fails to lower the training loss


class Network(BaseEstimator):
    """An estimator that trains the Keras model `network_`."""

    learning_rate_init: float | str
    batch_size: int | str
    max_iter: int
    tol: float
    n_iter_no_change: int | None
    random_state: int | RandomState | None
    verbose: bool

    def fit_steps(self, X: ArrayLike, y: Any) -> Iterator[Self]:
        """Fit, and pause before the first epoch and after each, with the model ready for use."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: Any) -> Self:
        for _ in self.fit_steps(X, y):
            pass
        return self

    def _start(self, architecture: Architecture, automatic_rate: float) -> RandomState:
        """Make an untrained network, and return the source of all later random numbers."""
        rate: Any = automatic_rate if self.learning_rate_init == "auto" else self.learning_rate_init
        require_positive("learning_rate_init", rate)
        require_positive("tol", self.tol, or_zero=True)
        require_count("max_iter", self.max_iter)
        if self.batch_size != "auto":
            require_count("batch_size", self.batch_size)  # type: ignore[arg-type]
        if self.n_iter_no_change is not None:
            require_count("n_iter_no_change", self.n_iter_no_change)
        rng = check_random_state(self.random_state)
        self.architecture_ = architecture
        self.network_ = architecture.build(rng.randint(2**30), float(rate))
        self.loss_curve_: list[float] = []
        self.validation_loss_curve_: list[float] = []
        self.n_iter_ = 0
        return rng

    def _train(self, X: Floats, y: Any, held_out: Ints, rng: RandomState) -> Iterator[Self]:
        """Train on the rows not `held_out`, while the loss falls: theirs, if there are any."""
        X = X.astype(np.float32, copy=False)
        training = np.delete(np.arange(len(X)), held_out)
        table = tf.constant(X), tf.constant(y)
        X_held, y_held = tf.constant(X[held_out]), tf.constant(y[held_out])
        network = self.network_
        watched = self.validation_loss_curve_ if len(held_out) else self.loss_curve_
        best_weights = network.get_weights()
        yield self
        with tqdm(total=self.max_iter, desc="epochs", disable=not self.verbose) as bar:
            while self.n_iter_ < self.max_iter and not self._has_settled(watched):
                batches = self._batches(rng.permutation(training))
                self.loss_curve_.append(self.architecture_.train_epoch(network, *table, batches))
                if len(held_out):
                    watched.append(float(network.compute_loss(y=y_held, y_pred=network(X_held))))
                self.n_iter_ += 1
                self._refuse_divergence()
                if watched[-1] == min(watched):
                    best_weights = network.get_weights()
                if self.n_iter_no_change and self.loss_curve_[-1] > min(self.loss_curve_):
                    network.optimizer.learning_rate *= SLOWDOWN
                bar.update()
                yield self
            bar.total = self.n_iter_  # stopping early is no failure
        if len(held_out):
            network.set_weights(best_weights)
        if self.n_iter_no_change and not self._has_settled(watched):
            warnings.warn(
                f"The loss was still falling after max_iter={self.max_iter} epochs. Allow more.",
                ConvergenceWarning,
                stacklevel=4,
            )

    def _batches(self, rows: Ints) -> Ints:
        """The rows in batches of one size. The first few come round again to fill the last."""
        automatic = min(LARGEST_BATCH, ceil(len(rows) / FEWEST_BATCHES))
        size = automatic if self.batch_size == "auto" else min(int(self.batch_size), len(rows))
        return np.resize(rows, (ceil(len(rows) / size), size))

    def _has_settled(self, losses: list[float]) -> bool:
        """Whether the last `n_iter_no_change` epochs have together gained no more than `tol`."""
        recent = self.n_iter_no_change
        if recent is None or len(losses) <= recent:
            return False
        return min(losses[:-recent]) - min(losses[-recent:]) <= self.tol

    def _refuse_divergence(self) -> None:
        if not np.isfinite(self.loss_curve_[-1]):
            del self.network_
            raise ValueError(
                f"Training diverged with learning_rate_init={self.learning_rate_init}. Lower it."
            )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    @property
    def coefs_(self) -> list[Floats]:
        """Each layer's weights: a row per input and a column per unit."""
        return self.network_.get_weights()[::2]

    @property
    def intercepts_(self) -> list[Floats]:
        """Each layer's biases."""
        return self.network_.get_weights()[1::2]
