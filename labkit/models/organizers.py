"""Organizers: groups of one class's rows, each with its own gradients along its own axes."""

import numpy as np

from labkit.arrays import Floats
from labkit.models.kernel_density import KernelDensity, bandwidths
from labkit.models.kmeans import KMeans
from labkit.models.outliers import without_outliers


def principal_axes(centred: Floats) -> Floats:
    """As columns, the perpendicular directions along which these rows are uncorrelated."""
    return np.linalg.eigh(centred.T @ centred)[1]


def split_into_groups(rows: Floats, count: int) -> list[Floats]:
    """`count` clusters of the rows, or one for each distinct row if those are fewer."""
    if count == 1 or (count := min(count, len(np.unique(rows, axis=0)))) == 1:
        return [rows]
    # Starting from slices of the rows, and not at random, gives the same model every time.
    start = np.array([piece.mean(axis=0) for piece in np.array_split(rows, count)])
    labels = KMeans(count, init=start, n_init=1).fit(rows).labels_
    return [rows[labels == label] for label in np.unique(labels)]


class Organizer:
    """The density of a group of rows, as a product of one kernel density per axis."""

    def __init__(self, rows: Floats, aligned: bool, least_spread: float) -> None:
        usual = without_outliers(rows)
        self.size, self.centre = len(rows), usual.mean(axis=0)
        self.axes = principal_axes(usual - self.centre) if aligned else None
        widths = bandwidths(self._along_axes(usual).T, least_spread)
        self.gradients = list(map(KernelDensity, self._along_axes(rows), widths))

    def log_density(self, X: Floats) -> Floats:
        logs = map(KernelDensity.tabled_log_at, self.gradients, self._along_axes(X))
        return sum(logs, np.zeros(len(X)))

    def _along_axes(self, X: Floats) -> Floats:
        """A row of positions for each axis."""
        centred = (X - self.centre).T
        return centred if self.axes is None else self.axes.T @ centred
