"""k-means: give each point to its nearest centre, move each centre to its points' mean, repeat."""

import warnings
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats, Ints
from labkit.models.clusters import bounding_box, require_cluster_count, warn_of_too_few_points
from labkit.models.shortcuts.lloyd import (
    RunningMeans,
    assigner,
    nearest_centres,
    squared_errors,
)
from labkit.models.validation import query_rows, require_choice, require_count

STARTS = ("k-means++", "random", "box")
KEPT_TYPES = [np.float64, np.float32, np.uint8]  # to spare a copy; the arithmetic is in float64


class Step(NamedTuple):
    """Some centres, and the nearest of them to each point (the first, if several tie)."""

    labels: Ints
    centres: Floats
    settled: bool
    """Whether no point changed cluster, so that the centres are their clusters' means."""


def choose_centres(X: Floats, k: int, start: str, rng: RandomState) -> Floats:
    """k centres: anywhere in the data's "box", on "random" points, or spread by "k-means++"."""
    low, high = bounding_box(X)
    if start == "box":
        return rng.uniform(low, high, (k, X.shape[1]))
    if start == "random":
        return X[rng.choice(len(X), k, replace=False)].astype(float)
    # Greedy k-means++: draw a few candidates, and keep the one that lowers the inertia most.
    chosen = [rng.randint(len(X))]
    squared = _squared_distances_to(X, chosen[0])
    while len(chosen) < k:
        odds = squared / squared.sum() if squared.any() else None
        candidates = rng.choice(len(X), 2 + int(np.log(k)), p=odds)
        outcomes = np.minimum(squared, [_squared_distances_to(X, row) for row in candidates])
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        squared = outcomes[best]
    return X[chosen].astype(float)


def _squared_distances_to(X: Floats, row: int) -> Floats:
    return squared_errors(X, X, np.full(len(X), row))


def lloyd_steps(X: Floats, centres: Floats, refill: bool = True) -> Iterator[Step]:
    """Assign points and move centres in turn, until no point changes cluster."""
    box = bounding_box(X)
    assign, update = assigner(X, len(centres), box), RunningMeans(X, box)
    previous = None
    while True:
        labels = assign(centres)
        while refill and (refilled := _refill(X, labels, centres)) is not None:
            centres, labels, previous = refilled, assign(refilled), None
        settled = previous is not None and np.array_equal(labels, previous)
        yield Step(labels, centres, settled)
        if settled:
            return
        centres, previous = update(labels, centres), labels


def _refill(X: Floats, labels: Ints, centres: Floats) -> Floats | None:
    """Put each empty cluster's centre on the worst-served point. None if none can be moved."""
    empty = np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0)
    if not len(empty):
        return None
    # A cluster of equal points has none to spare, even if it is not yet centred on them.
    member = np.zeros(len(centres), int)
    member[labels] = np.arange(len(X))
    varied = np.bincount(labels, squared_errors(X, X, member[labels])) > 0
    squared = squared_errors(X, centres, labels) * varied[labels]
    if not squared.any():
        return None
    centres = centres.copy()
    for cluster in empty:
        if squared.any():
            worst = int(squared.argmax())
            centres[cluster] = X[worst]
            squared = np.minimum(squared, _squared_distances_to(X, worst))
    return centres


class KMeans(ClusterMixin, BaseEstimator):
    """Find `n_clusters` centres with a low inertia: the sum of squared distances to the nearest.

    `init` is a kind of start (see `choose_centres`), of which the best of `n_init` is kept, or an
    array of centres. Without `refill`, a cluster that loses all its points may stay empty.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 10_000,
        refill: bool = True,
        random_state: int | RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.refill = refill
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        rows = validate_data(self, X, dtype=KEPT_TYPES, order="C")
        require_cluster_count(self.n_clusters, len(rows))
        require_count("n_init", self.n_init)
        require_count("max_iter", self.max_iter)
        runs = (self._run(rows, centres) for centres in self._starts(rows))
        self.inertia_, self.n_iter_, last = min(runs, key=lambda run: run[0])
        self.labels_, self.cluster_centers_ = last.labels, last.centres
        if not last.settled:
            problem = f"Points were still changing cluster after max_iter = {self.max_iter} steps."
            warnings.warn(problem, ConvergenceWarning, stacklevel=2)
        if self.refill:
            found = np.count_nonzero(np.bincount(self.labels_))
            warn_of_too_few_points(self.n_clusters, int(found), "some clusters are empty")
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return nearest_centres(query_rows(self, X, KEPT_TYPES), self.cluster_centers_)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Minus the inertia of these rows, since scikit-learn's searches want the highest score."""
        rows = np.ascontiguousarray(query_rows(self, X, KEPT_TYPES))
        return -float(squared_errors(rows, self.cluster_centers_, self.predict(X)).sum())

    def _starts(self, X: Floats) -> Iterator[Floats]:
        if isinstance(self.init, str):
            require_choice("init", self.init, STARTS)
            rng = check_random_state(self.random_state)
            return (choose_centres(X, self.n_clusters, self.init, rng) for _ in range(self.n_init))
        centres = check_array(self.init, dtype=np.float64, copy=True, input_name="init")
        if centres.shape != (wanted := (self.n_clusters, X.shape[1])):
            raise ValueError(f"init must have a row per cluster: {wanted}, not {centres.shape}.")
        return iter([centres])

    def _run(self, X: Floats, centres: Floats) -> tuple[float, int, Step]:
        """The inertia, the number of times that the centres moved, and the last step."""
        steps = islice(lloyd_steps(X, centres, self.refill), self.max_iter + 1)
        moves, last = deque(enumerate(steps), maxlen=1)[0]
        return float(squared_errors(X, last.centres, last.labels).sum()), moves, last
