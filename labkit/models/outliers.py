"""Keeping a stray value, such as 999 for "not measured", from setting a feature's scale."""

import numpy as np

from labkit.arrays import Floats, Ints

SAMPLE_ROWS = 1000  # enough to find the bulk of a column
FAR, GAP = 3, 3


def without_outliers(X: Floats) -> Floats:
    """X with each outlier replaced by its column's median. X itself is not changed.

    An outlier is over `FAR` times as far from the median as the middle 90% of the column is wide.
    It also lies beyond a gap, `GAP` times as far out as the value before: a long tail is kept.
    """
    sample = np.sort(X[:: 1 + len(X) // SAMPLE_ROWS], axis=0)
    cut = min(1 + len(sample) // 20, (len(sample) - 1) // 3)
    median, width = sample[len(sample) // 2], sample[-1 - cut] - sample[cut]
    reach = np.maximum(X.max(axis=0) - median, median - X.min(axis=0))
    cleaned = X
    for j in np.flatnonzero((width > 0) & (reach > FAR * width)):
        deviations = abs(X[:, j] - median[j])
        ordered = np.sort(deviations[deviations >= width[j] / 2])
        beyond_gap = (ordered[1:] > GAP * ordered[:-1]) & (ordered[1:] > FAR * width[j])
        if beyond_gap.any():
            cleaned = X.copy() if cleaned is X else cleaned
            cleaned[deviations > ordered[beyond_gap.argmax()], j] = median[j]
    return cleaned


def without_class_outliers(X: Floats, labels: Ints) -> Floats:
    """The same, but only for values that are outliers in their class too: a far class is kept."""
    if (cleaned := without_outliers(X)) is not X:
        X, stray = X.copy(), cleaned != X
        for label in np.unique(labels[stray.any(axis=1)]):
            rows = labels == label
            X[rows] = np.where(stray[rows], without_outliers(X[rows]), X[rows])
    return X
