"""The least variance that Gaussian naive Bayes believes. Tables here are classes x features."""

import numpy as np

from labkit.arrays import Floats, Ints


def variance_floors(means: Floats, variances: Floats, counts: Ints, share: float) -> Floats:
    """`share` of each feature's median variance, among the classes in which it varies.

    A class may be constant by luck, if other values are rare. The likelier that is, the more of
    the median it takes, up to all of it.
    """
    varying, priors = variances > 0, counts / counts.sum()
    ordered = np.sort(np.where(varying, variances, np.inf), axis=0)
    median = ordered[(varying.sum(axis=0) - 1) // 2, np.arange(means.shape[1])]
    offsets = means - means[0]
    offsets -= priors @ offsets
    mean_squares = offsets**2 + priors @ (variances + offsets**2)
    # For a 0/1 flag, this ratio is exactly the share of all rows that differ from the class.
    differing = offsets**2 / np.where(mean_squares > 0, mean_squares, 1)
    luck = np.exp(-counts[:, None] * differing)
    return np.nan_to_num(median, posinf=0) * np.where(varying, share, np.maximum(luck, share))


def at_least_rounding(variances: Floats, X: Floats) -> Floats:
    """No less than step² / 12, the variance of rounding. Flags and counts have a step of 1."""
    # A sample's step is at least the column's, so it shows which columns need a full look.
    steps = _smallest_gaps(X[:: 1 + len(X) // 500])
    for j in np.flatnonzero(steps**2 / 12 > variances.min(axis=0)):
        if not (X.dtype == np.uint8 and steps[j] == 1):
            column = X[:, j].copy()
            steps[j] = _smallest_gaps(np.append(np.unique(column[column != column[0]]), column[0]))
    return np.maximum(variances, np.nan_to_num(steps, posinf=0) ** 2 / 12)


def _smallest_gaps(X: Floats) -> Floats:
    """In each column, between two different values; infinite if there are none."""
    gaps = np.diff(np.sort(X.astype(float), axis=0), axis=0)
    return gaps.min(axis=0, where=gaps > 0, initial=np.inf)
