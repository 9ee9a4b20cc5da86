"""AGNES's whole tree of merges, beside SciPy and fastcluster."""

from collections.abc import Iterator
from functools import partial

import fastcluster
import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster import hierarchy

from benchmarks.race import Race
from labkit.arrays import Floats
from labkit.datasets import load_iris, load_letters, load_mnist
from labkit.models.agnes import Agnes

SCIPY = {"SciPy": hierarchy.linkage}
TABLE = {"fastcluster": fastcluster.linkage}
VECTOR = {"fastcluster linkage_vector": fastcluster.linkage_vector}


def same_total_height(ours: Floats, theirs: Floats) -> bool:
    """With tied distances there are many right trees, but they are much alike."""
    return bool(np.isclose(ours[:, 2].sum(), theirs[:, 2].sum(), rtol=5e-3))


def race(name: str, X: ArrayLike, linkage: str, peers: dict, target: float | None = None) -> Race:
    X = np.ascontiguousarray(X, float)
    return Race(
        f"AGNES, {linkage}, {name}, {len(X):,} x {X.shape[1]}",
        lambda: Agnes(1, linkage).fit(X).linkage_matrix_,
        {peer: partial(work, X, linkage) for peer, work in peers.items()},
        agree=same_total_height if name in ("letters", "Iris") else np.allclose,
        target=target,
    )


def races() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    digits, letters = load_mnist()[0][0].reshape(60_000, -1), load_letters().iloc[:, :-1]
    yield race("MNIST", digits[:3_000], "centroid", TABLE | VECTOR, target=2)
    yield race("letters", letters, "centroid", VECTOR, target=1)
    yield race("letters", letters[:2_000], "centroid", SCIPY | TABLE | VECTOR)
    yield race("letters", letters[:10_000], "ward", VECTOR)
    yield race("letters", letters[:8_000], "average", TABLE)
    yield race("letters", letters[:8_000], "single", VECTOR)
    yield race("Iris", load_iris().iloc[:, :-1], "centroid", SCIPY | TABLE | VECTOR)
    yield race("noise", rng.normal(size=(4_000, 50)), "centroid", TABLE | VECTOR)
    yield race("noise", rng.normal(size=(10_000, 2)), "centroid", VECTOR)
