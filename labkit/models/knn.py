"""k nearest neighbours: remember the training rows, and let the nearest of them vote."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import zero_one_loss

from labkit.arrays import Floats, Ints, Labels
from labkit.models.shortcuts.bounds import exponent_into_range
from labkit.models.shortcuts.neighbours import nearest_by_bounds
from labkit.models.validation import KEPT_TYPES, labelled_rows, query_rows, require_count

SMALL = 500_000  # with fewer differences than this to take, no shortcut is needed


def nearest_rows(train: Floats, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """Each query's k nearest as (distances, rows), nearest first; ties go to the earlier row."""
    distances = cdist(queries, train)
    kth_nearest = np.partition(distances, k - 1)[:, [k - 1]]
    distances[distances > kth_nearest] = np.inf  # the order of these does not matter: sort less
    rows = np.argsort(distances, kind="stable")[:, :k]
    return np.take_along_axis(distances, rows, axis=1), rows


def count_votes(neighbour_classes: Ints, n_classes: int) -> Ints:
    """A row per query and a column per class, from a row of class indices per query."""
    n_queries = len(neighbour_classes)
    cells = neighbour_classes + n_classes * np.arange(n_queries)[:, None]
    return np.bincount(cells.ravel(), minlength=n_queries * n_classes).reshape(-1, n_classes)


def vote(neighbour_classes: Ints) -> Ints:
    """The commonest class in each row; of tied classes, the one with the nearest (first) member."""
    votes = count_votes(neighbour_classes, int(neighbour_classes.max()) + 1)
    support = np.take_along_axis(votes, neighbour_classes, axis=1)
    return neighbour_classes[np.arange(len(support)), support.argmax(axis=1)]


class KNeighborsClassifier(ClassifierMixin, BaseEstimator):
    """Predict the commonest class among the `n_neighbors` nearest training rows.

    Distance is Euclidean. Equal distances go to the earlier row, and a tied vote goes to the tied
    class with the nearest member.
    """

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, classes, class_of_row = labelled_rows(self, X, y, KEPT_TYPES)
        _require_enough_rows(self.n_neighbors, len(rows))
        self._rows, self.classes_, self._class_of_row = rows, classes, class_of_row
        self.n_samples_fit_ = len(rows)
        return self

    def kneighbors(self, X: ArrayLike, n_neighbors: int | None = None) -> tuple[Floats, Ints]:
        """The distances and the row numbers of each query's neighbours, nearest first."""
        queries = query_rows(self, X, KEPT_TYPES)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        _require_enough_rows(k, self.n_samples_fit_)
        train, exponent = self._rows, exponent_into_range(self._rows, queries)
        if exponent:  # or the squares would overflow, or vanish
            train, queries = (np.ldexp(table.astype(float), exponent) for table in (train, queries))
        if train.size * len(queries) < SMALL:
            distances, rows = nearest_rows(train, queries, int(k))
        else:
            distances, rows = nearest_by_bounds(train, queries, int(k), nearest_rows)
        return np.ldexp(distances, -exponent), rows

    def predict(self, X: ArrayLike) -> Labels:
        _, neighbours = self.kneighbors(X)
        return self.classes_[vote(self._class_of_row[neighbours])]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the votes. The winner of a tie leads by the last binary digit."""
        _, neighbours = self.kneighbors(X)
        voters = self._class_of_row[neighbours]
        shares = count_votes(voters, len(self.classes_)) / self.n_neighbors
        tied = np.flatnonzero((shares == shares.max(axis=1, keepdims=True)).sum(axis=1) > 1)
        winners = tied, vote(voters)[tied]
        shares[winners] = np.nextafter(shares[winners], 1)
        return shares


def knn(
    train: ArrayLike,
    targets: ArrayLike,
    test: ArrayLike,
    k: int,
    test_targets: ArrayLike | None = None,
) -> tuple[Labels, float | None]:
    """The predicted class of each test row, and the error rate if there are `test_targets`."""
    for name, value in {"train": train, "targets": targets, "test": test, "k": k}.items():
        if value is None:
            raise ValueError(f"knn needs {name}, which is None.")
    predicted = KNeighborsClassifier(k).fit(train, targets).predict(test)
    return predicted, None if test_targets is None else zero_one_loss(test_targets, predicted)


def _require_enough_rows(k: int, n_rows: int) -> None:
    require_count("n_neighbors", k)
    if k > n_rows:
        raise ValueError(f"Cannot find {k} neighbours among n_samples = {n_rows} training rows.")
