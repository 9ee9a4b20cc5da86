"""Multilayer perceptrons: dense hidden layers, then an output layer to suit the task."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats, Ints, Labels
from labkit.models.architecture import Architecture, apply_layer
from labkit.models.network import FLOATS, Network
from labkit.models.outliers import without_outliers
from labkit.models.shortcuts.blocks import blocks
from labkit.models.validation import (
    labelled_rows,
    query_rows,
    require_choice,
    require_count,
    require_positive,
)

ACTIVATIONS = {"relu": "relu", "tanh": "tanh", "logistic": "sigmoid", "identity": "linear"}
FEWEST_HELD_OUT = 5  # fewer rows than this say too little about when to stop


class Scale:
    """Z-scores, but none beyond 10: a rarely inked pixel must not drown the others."""

    def __init__(self, X: Floats) -> None:
        extent = np.ptp(X, axis=0)
        self.centre = X.mean(axis=0, dtype=float).astype(X.dtype)
        squares = sum(np.square(X[b] - self.centre).sum(axis=0) for b in blocks(*X.shape))
        deviation = np.sqrt(squares / len(X))  # as `X.std` would give, without a copy of X
        self.spread = np.where(extent > 0, np.maximum(deviation, extent / 10), 0)

    def apply(self, X: Floats) -> Floats:
        centred = X - self.centre
        centred /= np.where(self.spread > 0, self.spread, np.inf)  # a constant column stays 0
        return centred

    def undo(self, scores: Floats) -> Floats:
        return scores * self.spread + self.centre


@dataclass(eq=False, repr=False)
class MLP(Network):
    """The hyperparameters and the steps that the classifier and the regressor share.

    The features are standardised first, so their units do not matter. With `early_stopping`, a
    `validation_fraction` of the rows is held out, and the weights that did best on them are kept.
    Training ends once `n_iter_no_change` epochs gain no more than `tol`; if that is None, after
    exactly `max_iter` epochs at a constant rate. `verbose` shows a progress bar.
    """

    hidden_layer_sizes: int | Sequence[int] = (128,)
    activation: str = "relu"
    _: KW_ONLY
    learning_rate_init: float | str = "auto"
    batch_size: int | str = "auto"
    max_iter: int = 1000
    tol: float = 1e-3
    n_iter_no_change: int | None = 30
    early_stopping: bool = True
    validation_fraction: float = 0.1
    random_state: int | RandomState | None = 0
    verbose: bool = False

    def _steps(
        self, X: Floats, y: Any, groups: Ints, n_outputs: int, output: str, loss: str
    ) -> Iterator[Self]:
        require_choice("activation", self.activation, ACTIVATIONS)
        hidden = np.atleast_1d(self.hidden_layer_sizes).tolist()
        for units in hidden:
            require_count("hidden_layer_sizes", units)
        sizes = (X.shape[1], *hidden, n_outputs)
        architecture = Architecture(sizes, ACTIVATIONS[self.activation], output, loss)
        # Adam moves every weight by about the rate, so a unit with many inputs needs a lower one.
        rng = self._start(architecture, automatic_rate=0.03 / X.shape[1] ** 0.5)
        self.scale_ = Scale(without_outliers(X))
        return self._train(self.scale_.apply(X), y, self._held_out(groups, rng), rng)

    def _held_out(self, groups: Ints, rng: RandomState) -> Ints:
        """A random share of each group, rounded down so that a rare class is still learnt."""
        require_positive("validation_fraction", self.validation_fraction)
        if self.validation_fraction >= 1:
            raise ValueError(
                f"validation_fraction must be below 1, not {self.validation_fraction}."
            )
        members = [rng.permutation(np.flatnonzero(groups == each)) for each in np.unique(groups)]
        rows = np.concatenate([m[: int(self.validation_fraction * len(m))] for m in members])
        return rows if self.early_stopping and len(rows) >= FEWEST_HELD_OUT else rows[:0]

    def _outputs(self, X: ArrayLike) -> Floats:
        rows = query_rows(self, X, FLOATS)
        values = self.scale_.apply(rows)
        for layer in self.network_.layers:
            values = apply_layer(layer, values)
        return values


class MLPClassifier(ClassifierMixin, MLP):
    """A softmax unit per class, trained on the cross-entropy. `MLP` has the rest."""

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[Self]:
        rows, self.classes_, codes = labelled_rows(self, X, y, FLOATS)
        loss = "sparse_categorical_crossentropy"
        return self._steps(rows, codes, codes, len(self.classes_), "softmax", loss)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._outputs(X)

    def predict(self, X: ArrayLike) -> Labels:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class MLPRegressor(RegressorMixin, MLP):
    """One linear unit, trained on the scaled target's squared error. `MLP` has the rest."""

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[Self]:
        rows, targets = validate_data(self, X, y, dtype=FLOATS, y_numeric=True)
        column = targets.astype(float).reshape(-1, 1)
        self.target_scale_ = Scale(column)
        scores = self.target_scale_.apply(column).astype(np.float32)
        one_group = np.zeros(len(rows), int)
        return self._steps(rows, scores, one_group, 1, "linear", "mse")

    def predict(self, X: ArrayLike) -> Floats:
        scores = self._outputs(X)
        return self.target_scale_.undo(scores).ravel()
