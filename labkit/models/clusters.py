"""What both clustering models need: checks on their input, and sums over clusters."""

import warnings

import numpy as np
from scipy.sparse import csc_array

from labkit.arrays import Floats, Ints
from labkit.models.validation import require_count

Pair = tuple[float, int, int]  # a distance, a cluster, and an older cluster at that distance


def require_cluster_count(n_clusters: int, n_samples: int) -> None:
    require_count("n_clusters", n_clusters)
    if n_clusters > n_samples:
        raise ValueError(f"Cannot make n_clusters = {n_clusters} from n_samples = {n_samples}.")


def warn_of_too_few_points(n_clusters: int, distinct: int, outcome: str) -> None:
    if distinct < n_clusters:
        problem = f"n_clusters is {n_clusters}, but the number of distinct points is {distinct}"
        warnings.warn(f"{problem}, so {outcome}.", stacklevel=3)


def bounding_box(X: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, once sure that distances can be squared."""
    low, high = X.min(axis=0).astype(float), X.max(axis=0).astype(float)
    reach = np.max(high / 2 - low / 2)
    if reach and not 1e-140 < reach < 1e140:
        raise ValueError(f"Distances of about {reach:.0e} cannot be squared. Rescale the columns.")
    return low, high


def cluster_sums(X: Floats, labels: Ints, k: int) -> Floats:
    """The sum of each cluster's rows. They are added in order, so every machine rounds alike."""
    if X.size < 10_000:  # too few to repay the making of a sparse matrix
        sums = np.zeros((k, X.shape[1]))
        np.add.at(sums, labels, X)
        return sums
    n = len(X)
    return csc_array((np.ones(n), labels, np.arange(n + 1)), shape=(k, n)) @ X
