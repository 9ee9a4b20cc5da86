"""What logistic regression and ADALINE share: a neuron per class, trained by descent.

Here X has its bias column, and W and the targets T have a column per neuron.
"""

import warnings
from abc import ABC, abstractmethod
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from labkit.arrays import Floats, Labels, with_bias
from labkit.models.outliers import without_class_outliers
from labkit.models.validation import labelled_rows, query_rows, require_count, require_positive

Rate: TypeAlias = float | Literal["auto"]

DIVERGED = 10  # a descent has failed if it ends with this many times the cost that it began with


def sigmoid_and_cross_entropy(Z: Floats, T: Floats) -> tuple[Floats, Floats]:
    """The outputs for the scores Z, and each neuron's mean cross-entropy.

    Both come from log(1 + eᶻ), written so that no score can overflow or lead to log(0). NumPy's
    exp and log work on many numbers at once, which makes this faster than SciPy's expit.
    """
    softplus = np.maximum(Z, 0) + np.log1p(np.exp(-np.abs(Z)))
    return np.exp(Z - softplus), (softplus - T * Z).sum(axis=0) / len(Z)


class OneVsAll(ClassifierMixin, BaseEstimator, ABC):
    """A neuron for each class against the rest, or a single one if there are two classes."""

    learning_rate: Rate
    max_iter: int
    tol: float | None

    @abstractmethod
    def _descend(self, X: Floats, T: Floats) -> tuple[Floats, list[float], bool]:
        """The weights, the cost at the start and after each epoch, and whether it converged."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_settings()
        rows, classes, class_of_row = labelled_rows(self, X, y)
        if len(classes) < 2:
            raise ValueError(f"y has only one class, {classes[0]}. It takes two or more to learn.")
        neurons = [1] if len(classes) == 2 else np.arange(len(classes))
        T = (class_of_row[:, None] == neurons).astype(float)

        centre, spread = np.zeros(rows.shape[1]), 1.0
        if self.learning_rate == "auto":  # no one rate suits features in different units
            rows = without_class_outliers(rows, class_of_row)
            scaler = StandardScaler().fit(rows)
            centre, spread = scaler.mean_, scaler.scale_
        with np.errstate(over="ignore", invalid="ignore"):  # divergence is reported below
            W, costs, converged = self._descend(with_bias((rows - centre) / spread), T)
        self._report(costs, converged)

        self.classes_, self.loss_curve_, self.n_iter_ = classes, np.array(costs), len(costs) - 1
        self.coef_ = W[1:].T / spread
        self.intercept_ = W[0] - self.coef_ @ centre
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each class's score; for two classes, that of the second alone."""
        scores = query_rows(self, X) @ self.coef_.T + self.intercept_
        return scores.ravel() if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Labels:
        scores = self.decision_function(X)
        winners = (scores >= 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's sigmoid output, divided by their sum."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        return softmax(log_expit(scores), axis=1)  # in logs, as every output may round to 0

    def _check_settings(self) -> None:
        if self.learning_rate != "auto":
            require_positive("learning_rate, unless it is 'auto',", self.learning_rate)
        require_count("max_iter", self.max_iter)
        if self.tol is not None:
            require_positive("tol", self.tol, or_zero=True)

    def _report(self, costs: list[float], converged: bool) -> None:
        if not costs[-1] <= DIVERGED * costs[0]:  # NaN fails this too
            raise ValueError(
                f"The descent diverged with learning_rate={self.learning_rate}: its cost grew. "
                "Lower the rate, or scale the columns (with StandardScaler, say). "
                "learning_rate='auto' does both."
            )
        if not converged and self.tol is not None:
            remedy = "" if self.learning_rate == "auto" else ", or use learning_rate='auto'"
            warnings.warn(
                f"{type(self).__name__} had not converged after {self.max_iter} epochs. "
                f"Raise max_iter{remedy}.",
                ConvergenceWarning,
                stacklevel=3,
            )
