"""k-means: give each point to its nearest centre, move each centre to its points' mean, repeat."""

import warnings
from collections import deque
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats, Ints
from labkit.models import validation
from labkit.models.shortcuts.blocks import blocks
from labkit.models.shortcuts.lloyd import LazySteps

STARTS = ("k-means++", "random", "box")
SMALL = 10_000  # a table of fewer values than this needs no shortcut


def assign(X: Floats, centres: Floats) -> Ints:
    """Each point's nearest centre (the first, if several tie)."""
    return cdist(X, centres, "sqeuclidean").argmin(axis=1)


def update_centres(X: Floats, labels: Ints, centres: Floats) -> Floats:
    """The mean of each cluster. An empty cluster keeps its centre."""
    moved = centres.astype(float)
    for j in set(labels.tolist()):
        moved[j] = X[labels == j].mean(axis=0, dtype=float)
    return moved


def lloyd_steps(X: Floats, centres: Floats, refill: bool = True) -> Iterator["Step"]:
    """Lloyd's algorithm: assign points and move centres in turn, until no point changes cluster."""
    assign_step, update_step = assign, update_centres
    if X.size >= SMALL:
        lazy = LazySteps(X, len(centres), assign)  # the same two steps, sooner
        assign_step, update_step = lazy.assign, lazy.update_centres
    previous = None
    while True:
        labels = assign_step(X, centres)
        while refill and (refilled := _refill(X, labels, centres)) is not None:
            centres, labels, previous = refilled, assign_step(X, refilled), None
        settled = previous is not None and np.array_equal(labels, previous)
        yield Step(labels, centres, settled)
        if settled:
            return
        centres, previous = update_step(X, labels, centres), labels


class Step(NamedTuple):
    labels: Ints
    centres: Floats
    settled: bool
    """Whether no point changed cluster, so that the centres are their clusters' means."""


def inertia(X: Floats, labels: Ints, centres: Floats) -> float:
    """The sum of the squared distances from each point to its cluster's centre."""
    return float(_squared_errors(X, labels, centres).sum())


def choose_centres(X: Floats, k: int, start: str, rng: RandomState) -> Floats:
    """k centres: anywhere in the data's "box", on "random" points, or spread by "k-means++"."""
    if start == "box":
        return rng.uniform(X.min(axis=0), X.max(axis=0), (k, X.shape[1]))
    if start == "random":
        return X[rng.choice(len(X), k, replace=False)].astype(float)
    # Greedy k-means++ (Arthur and Vassilvitskii, 2007): draw a few candidates by their squared
    # distance from the centres so far, and keep the one that lowers the inertia most.
    chosen = [rng.randint(len(X))]
    (squared,) = _squared_distances_from(X[chosen], X)
    while len(chosen) < k:
        odds = squared / squared.sum() if squared.any() else None
        candidates = rng.choice(len(X), 2 + int(np.log(k)), p=odds)
        outcomes = np.minimum(squared, _squared_distances_from(X[candidates], X))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        squared = outcomes[best]
    return X[chosen].astype(float)


def _refill(X: Floats, labels: Ints, centres: Floats) -> Floats | None:
    """Put each empty cluster's centre on the worst-served point. None if none can be moved."""
    empty = np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0)
    if not len(empty):
        return None
    # A cluster of equal points has none to spare, even if it is not yet centred on them.
    member = np.zeros(len(centres), int)
    member[labels] = np.arange(len(X))
    varied = np.bincount(labels, _squared_errors(X, labels, X[member].astype(float))) > 0
    squared = _squared_errors(X, labels, centres) * varied[labels]
    if not squared.any():
        return None
    centres = centres.copy()
    for cluster in empty:
        if squared.any():
            centres[cluster] = X[squared.argmax()]
            squared = np.minimum(squared, _squared_distances_from(centres[[cluster]], X)[0])
    return centres


def _squared_errors(X: Floats, labels: Ints, centres: Floats) -> Floats:
    gaps = (X[b] - centres[labels[b]] for b in blocks(*X.shape))
    return np.concatenate([np.einsum("ij,ij->i", each, each) for each in gaps])


def _squared_distances_from(points: Floats, X: Floats) -> Floats:
    return np.hstack([cdist(points, X[b], "sqeuclidean") for b in blocks(*X.shape)])


@dataclass(eq=False, repr=False)
class KMeans(ClusterMixin, BaseEstimator):
    """Find `n_clusters` centres with a low inertia: the sum of squared distances to the nearest.

    `init` is a kind of start (see `choose_centres`), of which the best of `n_init` is kept, or an
    array of centres. Without `refill`, a cluster that loses all its points may stay empty.
    """

    n_clusters: int = 8
    _: KW_ONLY
    init: str | ArrayLike = "k-means++"
    n_init: int = 10
    max_iter: int = 10_000
    refill: bool = True
    random_state: int | RandomState | None = None

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        rows = validate_data(self, X, dtype=validation.KEPT_TYPES, order="C")
        validation.require_clusterable(rows, self.n_clusters)
        validation.require_count("n_init", self.n_init)
        validation.require_count("max_iter", self.max_iter)
        runs = (self._run(rows, centres) for centres in self._starts(rows))
        self.inertia_, self.n_iter_, last = min(runs, key=lambda run: run[0])
        self.labels_, self.cluster_centers_ = last.labels, last.centres
        if not last.settled:
            problem = f"Points were still changing cluster after max_iter = {self.max_iter} steps."
            warnings.warn(problem, ConvergenceWarning, stacklevel=2)
        if self.refill:
            found = int(np.count_nonzero(np.bincount(self.labels_)))
            validation.warn_of_too_few_points(self.n_clusters, found, "some clusters are empty")
        return self

    def predict(self, X: ArrayLike) -> Ints:
        rows, centres = validation.query_rows(self, X, validation.KEPT_TYPES), self.cluster_centers_
        parts = blocks(len(rows), max(centres.shape))
        return np.concatenate([assign(rows[part], centres) for part in parts])

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Minus the inertia of these rows, since scikit-learn's searches want the highest score."""
        rows = validation.query_rows(self, X, validation.KEPT_TYPES)
        return -inertia(rows, self.predict(X), self.cluster_centers_)

    def _starts(self, X: Floats) -> Iterator[Floats]:
        if isinstance(self.init, str):
            validation.require_choice("init", self.init, STARTS)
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
        return inertia(X, last.labels, last.centres), moves, last
