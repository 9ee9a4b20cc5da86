"""Least squares: the weights w for which X w is closest to y."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats
from labkit.models.validation import query_rows

# Forming XᵀX squares the condition number. Up to this one, eleven digits of w survive.
WELL_CONDITIONED = 1e5


def least_squares(X: Floats, y: Floats) -> Floats:
    """The w with the least squared error; where many tie, the shortest of them."""
    gram = X.T @ X
    # Measure each column in its own length, so that its units do not decide what is negligible.
    lengths = np.sqrt(np.diag(gram))
    lengths[lengths == 0] = 1
    gram /= np.outer(lengths, lengths)
    eigenvalues = np.linalg.eigvalsh(gram)
    if eigenvalues[0] * WELL_CONDITIONED > eigenvalues[-1]:
        return np.linalg.solve(gram, X.T @ y / lengths) / lengths  # the normal equations
    return _shortest_solution(X, y, lengths)


def _shortest_solution(X: Floats, y: Floats, lengths: Floats) -> Floats:
    """Least squares by singular values: slower, but right when columns depend on each other."""
    U, singular, Vt = np.linalg.svd(X / lengths, full_matrices=False)
    kept = singular > singular[0] * max(*X.shape, 1000) * np.finfo(float).eps
    w = Vt[kept].T @ (U[:, kept].T @ y / singular[kept]) / lengths
    if kept.all() and len(kept) == len(w):
        return w
    # Any part of w outside the span of the rows changes no prediction, and only adds length.
    row_space, _ = np.linalg.qr((Vt[kept] * lengths).T)
    return row_space @ (row_space.T @ w)


class LinearRegression(RegressorMixin, BaseEstimator):
    """Predict `intercept_ + X @ coef_`, with the least squared error on the training rows."""

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        targets = targets.astype(float)
        if not self.fit_intercept:
            self.coef_, self.intercept_ = least_squares(rows, targets), 0.0
            return self
        # The best plane passes through the mean point, so move the origin there. Going by way of
        # the first row makes a constant column exactly zero, whatever its mean rounds to.
        centred = rows - rows[0]
        shift = np.ones(len(rows)) @ centred / len(rows)
        centred -= shift
        self.coef_ = least_squares(centred, targets - targets.mean())
        self.intercept_ = float(targets.mean() - (rows[0] + shift) @ self.coef_)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return query_rows(self, X) @ self.coef_ + self.intercept_
