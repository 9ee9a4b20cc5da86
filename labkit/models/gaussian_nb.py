"""Naive Bayes for numbers: a normal density for each feature in each class."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from labkit.arrays import Floats, Ints
from labkit.models.bayes import BayesClassifier
from labkit.models.shortcuts.gaussians import moments_in_one_pass, z_scores_by_products
from labkit.models.validation import KEPT_TYPES, labelled_rows, query_rows, require_positive
from labkit.models.variance_floors import at_least_rounding, variance_floors

SMALL = 10_000  # a table of fewer values than this needs no shortcut


def mean_and_variance(X: Floats, members: Ints) -> tuple[Floats, Floats]:
    """Those of each feature, over the rows of one class."""
    first = X[members[0]].astype(float)
    offsets = X[members] - first  # measured from a member, a constant has exactly no variance
    return first + offsets.mean(axis=0), offsets.var(axis=0)


def squared_z_scores(X: Floats, means: Floats, precisions: Floats) -> Floats:
    """Rows x classes: Σ (x - mean)² / variance over the features. A precision is 1 / variance."""
    return np.column_stack([(X - mean) ** 2 @ each for mean, each in zip(means, precisions)])


class GaussianNB(BayesClassifier):
    """Naive Bayes with normal densities of mean `theta_` and variance `var_` (classes x features).

    A class in which a feature barely varies would get a spike of a density, which outvotes all the
    other features. So its variance is raised: see `variance_floors.py`. `var_smoothing=0` gives the
    plain variances. No feature's units affect another, and one that never varies is ignored.
    """

    def __init__(self, var_smoothing: float = 0.01) -> None:
        self.var_smoothing = var_smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require_positive("var_smoothing", self.var_smoothing, or_zero=True)
        rows, self.classes_, class_of_row = labelled_rows(self, X, y, dtype=KEPT_TYPES)
        self._learn_priors(class_of_row)
        members = [np.flatnonzero(class_of_row == c) for c in range(len(self.classes_))]
        moments = mean_and_variance if rows.size < SMALL else moments_in_one_pass
        self.theta_, variances = np.stack([moments(rows, m) for m in members], axis=1)

        _require_finite(variances)
        self._varies = variances.any(axis=0) | (self.theta_ != self.theta_[0]).any(axis=0)
        self.var_ = variances
        if self.var_smoothing:
            floors = variance_floors(self.theta_, variances, self.class_count_, self.var_smoothing)
            self.var_ = at_least_rounding(np.maximum(variances, floors), rows)
        _require_finite(self.var_)
        if (self.var_[:, self._varies] == 0).any():
            raise ValueError("A feature is constant within a class: raise var_smoothing.")
        return self

    def _log_likelihoods(self, X: ArrayLike) -> Floats:
        rows = query_rows(self, X, dtype=KEPT_TYPES)
        precisions = self._varies / np.where(self._varies, self.var_, 1)
        measure = squared_z_scores if rows.size < SMALL else z_scores_by_products
        distances = measure(rows, self.theta_, precisions)
        _require_finite(distances)
        return -0.5 * (np.log(2 * np.pi * self.var_[:, self._varies]).sum(axis=1) + distances)


def _require_finite(squares: Floats) -> None:
    if not np.isfinite(squares).all():
        raise ValueError("X holds numbers too large to square. Rescale it.")
