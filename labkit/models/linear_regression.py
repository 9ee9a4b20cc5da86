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
EPSILON = np.finfo(float).eps


def least_squares(X: Floats, y: Floats, rounding: Floats | float = 0) -> Floats:
    """The w with the least squared error; where many tie, the shortest of them.

    `rounding` is how far rounding may have moved a value in each column.
    """
    gram = X.T @ X
    # Scale each column to length 1, so that its units do not decide what is negligible.
    lengths = np.sqrt(np.diag(gram))
    lengths[lengths == 0] = 1
    gram /= np.outer(lengths, lengths)
    noise = rounding * len(X) ** 0.5 / lengths
    eigenvalues = np.linalg.eigvalsh(gram)
    if eigenvalues[0] > max(eigenvalues[-1] / WELL_CONDITIONED, noise.max() ** 2):
        return np.linalg.solve(gram, X.T @ y / lengths) / lengths  # the normal equations
    return _by_singular_values(X, y, lengths, noise)


def _by_singular_values(X: Floats, y: Floats, lengths: Floats, noise: Floats) -> Floats:
    """Slower than the normal equations, but right when columns depend on each other."""
    lengths = np.where(noise < 1, lengths, np.inf)  # this blanks a column that is all rounding
    U, singular, Vt = np.linalg.svd(X / lengths, full_matrices=False)
    # A direction in which the rows vary by no more than their rounding carries no information.
    least = np.linalg.norm(Vt * noise.clip(max=1), axis=1) + singular[0] * EPSILON * 30
    kept = singular > least
    w = Vt[kept].T @ (U[:, kept].T @ y / singular[kept]) / lengths
    if kept.sum() == len(w):
        return w
    # The part of w outside the span of the rows only adds length. But with columns of very
    # different sizes that span is known too roughly, so the shorter w must prove to fit as well.
    span, _ = np.linalg.qr((Vt[kept] * np.where(noise < 1, lengths, 0)).T)
    shortest = span @ (span.T @ w)
    return shortest if np.linalg.norm(X @ (shortest - w)) <= 1e-6 * np.linalg.norm(y) else w


class LinearRegression(RegressorMixin, BaseEstimator):
    """Predict `intercept_ + X @ coef_`, with the least squared error on the training rows."""

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, targets = validate_data(self, X, y, dtype=[np.float64, np.float32], y_numeric=True)
        # The last digit of each column, judged from a few of its rows.
        sizes = abs(rows[:: 1 + len(rows) // 100]).mean(axis=0)
        rounding = np.spacing(sizes) + 2 * EPSILON * sizes.astype(float)
        rows, targets = rows.astype(float, copy=False), targets.astype(float)
        if not self.fit_intercept:
            self.coef_, self.intercept_ = least_squares(rows, targets, rounding), 0.0
            return self
        # The best plane passes through the mean point, so move the origin there. Going by way of
        # the first row makes a constant column exactly zero, whatever its mean rounds to.
        centred = rows - rows[0]
        shift = np.ones(len(rows)) @ centred / len(rows)
        centred -= shift
        self.coef_ = least_squares(centred, targets - targets.mean(), rounding)
        self.intercept_ = float(targets.mean() - (rows[0] + shift) @ self.coef_)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return query_rows(self, X) @ self.coef_ + self.intercept_
