"""Naive Bayes for numbers: a normal density for each feature in each class."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from labkit.arrays import Floats, Ints
from labkit.models.bayes import BayesClassifier
from labkit.models.shortcuts.blocks import blocks
from labkit.models.validation import labelled_rows, query_rows, require_positive
from labkit.models.variance_floors import at_least_rounding, variance_floors

# These are converted a block at a time, which spares a copy of the whole table.
KEPT_TYPES = [np.float64, np.float32, np.uint8]
FAR = 1e6  # a sum of squared z-scores; up to here, rounding errors stay near 1e-10


class GaussianNB(BayesClassifier):
    """Naive Bayes with normal densities, of mean `theta_` and variance `var_` (classes x columns).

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
        self.theta_, variances = np.stack([_mean_and_variance(rows, m) for m in members], axis=1)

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
        distances = _squared_z_scores(rows, self.theta_, precisions)
        _require_finite(distances)
        return -0.5 * (np.log(2 * np.pi * self.var_[:, self._varies]).sum(axis=1) + distances)


def _mean_and_variance(rows: Floats, members: Ints) -> tuple[Floats, Floats]:
    """Those of `rows[members]`, in one pass over them."""
    # Measured from one of the rows, a large offset costs no digits and a constant is exactly 0.
    origin = rows[members[0]]
    total, squares = np.zeros((2, len(origin)))
    for part in blocks(len(members), len(origin)):
        block: Floats = rows[members[part]]
        # float32 is quicker, and holds a sum of up to 256 squared bytes exactly.
        exact: Any = np.float32 if rows.dtype == np.uint8 and len(block) <= 256 else np.float64
        offsets = block.astype(exact, copy=False)
        offsets -= origin.astype(exact)
        ones = np.ones(len(block), exact)
        total += ones @ offsets
        squares += ones @ np.square(offsets, out=offsets)
    shift = total / len(members)
    return origin + shift, squares / len(members) - shift**2


def _squared_z_scores(rows: Floats, means: Floats, precisions: Floats) -> Floats:
    """The sum over the features of (x - mean)² x precision, for each row and class.

    Written as x² - 2 x mean + mean², it is two matrix products for all the classes at once. That
    loses digits far from the origin, so the origin moves to the narrowest class of each feature,
    and any class that is still far from it is done the plain way.
    """
    origin = means[precisions.argmax(axis=0), np.arange(means.shape[1])]
    slopes = -2 * (means - origin) * precisions
    at_origin = ((means - origin) ** 2 * precisions).sum(axis=1)
    sums = []
    for block in blocks(len(rows), len(origin)):
        x = rows[block].astype(float)
        x -= origin
        sums.append(slopes @ x.T + precisions @ np.square(x, out=x).T + at_origin[:, None])
        for c in np.flatnonzero(at_origin > FAR):
            sums[-1][c] = (rows[block] - means[c]) ** 2 @ precisions[c]
    return np.hstack(sums).T


def _require_finite(squares: Floats) -> None:
    if not np.isfinite(squares).all():
        raise ValueError("X holds numbers too large to square. Rescale it.")
