"""Naive Bayes for numbers: a bell curve for each attribute in each class."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from labkit.arrays import Bools, Floats, Ints
from labkit.models.bayes import BayesClassifier, in_blocks
from labkit.models.validation import labelled_rows, query_rows, require_positive

# These become float64 a block at a time, which spares a copy of the whole table.
KEPT_TYPES = [np.float64, np.float32, np.uint8]


class GaussianNB(BayesClassifier):
    """Naive Bayes with normal densities, of mean `theta_` and variance `var_` (classes x columns).

    No bell may have zero width, so each variance is raised by `epsilon_`: `var_smoothing` times
    that attribute's own variance within the classes (or between them, if there is none within).
    Thus no attribute's units affect another. An attribute that never varies is ignored.
    """

    def __init__(self, var_smoothing: float = 1e-9) -> None:
        self.var_smoothing = var_smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require_positive("var_smoothing", self.var_smoothing, or_zero=True)
        rows, self.classes_, class_of_row = labelled_rows(self, X, y, dtype=KEPT_TYPES)
        self._learn_priors(class_of_row)
        members = [np.flatnonzero(class_of_row == c) for c in range(len(self.classes_))]
        self.theta_, variances = np.stack([_mean_and_variance(rows, m) for m in members], axis=1)

        within, between = self.class_prior_ @ variances, (self.theta_ - self.theta_[0]).var(axis=0)
        spread = np.where(within > 0, within, between)
        self.epsilon_ = self.var_smoothing * spread
        self.var_ = variances + self.epsilon_
        self._varies = spread > 0
        _require_finite(self.var_)
        if (self.var_[:, self._varies] == 0).any():
            raise ValueError("An attribute is constant within a class: raise var_smoothing.")
        return self

    def _log_likelihoods(self, X: ArrayLike) -> Floats:
        rows = query_rows(self, X, dtype=KEPT_TYPES)
        means, variances = self.theta_[:, self._varies], self.var_[:, self._varies]
        distances = _squared_z_scores(rows, self._varies, means, variances)
        _require_finite(distances.min(axis=1))
        return -0.5 * (np.log(2 * np.pi * variances).sum(axis=1) + distances)


def _mean_and_variance(rows: Floats, members: Ints) -> tuple[Floats, Floats]:
    """Those of `rows[members]`, in one pass over them."""
    # Measured from one of the rows, a large offset costs no digits and a constant is exactly 0.
    origin = rows[members[0]].astype(float)
    total, squares = np.zeros((2, len(origin)))
    for block in in_blocks(members, len(origin)):
        offsets = rows[block].astype(float, copy=False)
        offsets -= origin
        total += np.ones(len(block)) @ offsets
        squares += np.einsum("ij,ij->j", offsets, offsets)
    shift = total / len(members)
    return origin + shift, squares / len(members) - shift**2


def _squared_z_scores(rows: Floats, columns: Bools, means: Floats, variances: Floats) -> Floats:
    """The sum of (x - mean)² / variance over the chosen columns, for each row and class."""
    precisions, sums = 1 / variances, []
    for block in in_blocks(rows, rows.shape[1]):
        x = block.compress(columns, axis=1).astype(float, copy=False)
        sums.append([(x - mean) ** 2 @ precision for mean, precision in zip(means, precisions)])
    return np.hstack(sums).T


def _require_finite(squares: Floats) -> None:
    if not np.isfinite(squares).all():
        raise ValueError("X holds numbers too large to square. Rescale it.")
