"""k-means from the same start until no label changes, beside scikit-learn."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn import cluster

from benchmarks.race import Race
from labkit.arrays import Floats
from labkit.datasets import load_iris, load_letters, load_mnist
from labkit.models.kmeans import KMeans


def scikit_learn(X: np.ndarray, start: Floats, algorithm: str) -> float:
    model = cluster.KMeans(len(start), init=start, tol=0, max_iter=10_000, algorithm=algorithm)
    return model.fit(X).inertia_


def race(name: str, X: np.ndarray, k: int, target: float | None = None) -> Race:
    rng = np.random.default_rng(0)
    # Starts exactly on whole-number points would leave ties for the peer's rounding to decide.
    start = X[rng.permutation(len(X))[:k]] + rng.normal(0, 0.01, (k, X.shape[1]))
    tables = [np.ascontiguousarray(X, kind) for kind in (np.float32, np.float64)]
    return Race(
        f"k-means, {name}, {len(X):,} x {X.shape[1]}, k = {k}",
        lambda: KMeans(k, init=start).fit(X).inertia_,
        {
            f"scikit-learn {algorithm}, {table.dtype}": partial(
                scikit_learn, table, start, algorithm
            )
            for table in tables[: 1 if X.size > 10**7 else 2]  # float64 only slows the large ones
            for algorithm in ("lloyd", "elkan")
        },
        agree=partial(np.isclose, rtol=1e-3),  # in float32 the peer can end in a nearby minimum
        target=target,
    )


def from_its_own_start(X: np.ndarray, k: int) -> Race:
    """Each side draws its own starts, so it takes several to even out their luck."""
    floats = X.astype(np.float32)
    theirs = cluster.KMeans(k, n_init=3, tol=0, max_iter=10_000, algorithm="elkan", random_state=0)
    return Race(
        f"k-means, MNIST, {len(X):,} x {X.shape[1]}, k = {k}, best of 3 k-means++ starts",
        lambda: KMeans(k, n_init=3, random_state=0).fit(X).inertia_,
        {"scikit-learn elkan, float32": lambda: theirs.fit(floats).inertia_},
        agree=partial(np.isclose, rtol=0.01),
    )


def races() -> Iterator[Race]:
    rng = np.random.default_rng(0)
    digits = load_mnist()[0][0].reshape(60_000, -1)
    yield race("MNIST", digits, 10, target=2)
    yield race("MNIST in float32", digits / np.float32(255), 10)
    yield race("MNIST", digits[:6_000], 10)
    yield race("Iris", load_iris().iloc[:, :-1].to_numpy(), 3)
    yield race("letters", load_letters().iloc[:, :-1].to_numpy(float), 26)
    yield race("noise", rng.normal(size=(20_000, 50)), 10)
    yield race("noise", rng.normal(size=(50_000, 2)), 8)
    yield from_its_own_start(digits[:20_000], 10)
