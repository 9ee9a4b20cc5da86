"""Gaussian naive Bayes on a large table, a block of rows at a time."""

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks

FAR = 1e6  # a sum of squared z-scores; up to here, rounding errors stay near 1e-10


def moments_in_one_pass(X: Floats, members: Ints) -> tuple[Floats, Floats]:
    """The mean and the variance of `X[members]`, from the sums of values and of squares."""
    origin = X[members[0]].astype(float)
    total, squares = np.zeros((2, len(origin)))
    for part in blocks(len(members), len(origin)):
        offsets = X[members[part]].astype(float, copy=False)
        offsets -= origin
        ones = np.ones(len(offsets))
        total += ones @ offsets
        squares += ones @ np.square(offsets, out=offsets)
    shift = total / len(members)
    return origin + shift, squares / len(members) - shift**2


def z_scores_by_products(X: Floats, means: Floats, precisions: Floats) -> Floats:
    """Σ (x - mean)² x precision, as x² - 2 x mean + mean²: two products for all the classes.

    That loses digits far from the origin, so the origin moves to each feature's narrowest class,
    and any class that is still far from it is done the plain way.
    """
    origin = means[precisions.argmax(axis=0), np.arange(means.shape[1])]
    slopes = -2 * (means - origin) * precisions
    at_origin = ((means - origin) ** 2 * precisions).sum(axis=1)
    sums = []
    for block in blocks(*X.shape):
        x = X[block] - origin
        sums.append(slopes @ x.T + precisions @ np.square(x, out=x).T + at_origin[:, None])
        for c in np.flatnonzero(at_origin > FAR):
            sums[-1][c] = (X[block] - means[c]) ** 2 @ precisions[c]
    return np.hstack(sums).T
