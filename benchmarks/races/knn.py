"""Nearest neighbours, beside scikit-learn and faiss."""

import os
from collections.abc import Callable, Iterator
from importlib import import_module
from types import ModuleType
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn import neighbors
from threadpoolctl import threadpool_info

from benchmarks.race import Race
from labkit.arrays import Floats, Ints
from labkit.datasets import load_iris, load_letters
from labkit.experiments.digits import KS, digit_experiment, flat_mnist, score_tasks, subsample
from labkit.experiments.runner import run_trials
from labkit.models.knn import KNeighborsClassifier


def faiss_on_numpys_kernel() -> ModuleType:
    """faiss brings an old OpenBLAS, which takes a new processor for a slow one unless told."""
    (kernel,) = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    if kernel in ("Cooperlake", "SapphireRapids"):  # newer names for the same float32 kernel
        kernel = "SkylakeX"
    with patch.dict(os.environ, OPENBLAS_CORETYPE=kernel):
        return import_module("faiss")


faiss = faiss_on_numpys_kernel()


def race(
    name: str,
    train: Floats | Ints,
    queries: Floats | Ints,
    target: float | None = None,
    *,
    float32_suffices: bool = True,
) -> Race:
    """Find the 5 nearest. Each peer gets its own type of array, converted off the clock."""
    labels = np.arange(len(train)) % 2
    train64, queries64 = (np.ascontiguousarray(table, np.float64) for table in (train, queries))
    train32, queries32 = train64.astype(np.float32), queries64.astype(np.float32)

    def scikit_learn(algorithm: str) -> Callable[[], Floats]:
        n_jobs = -1 if len(train) > 1000 else None  # threads take longer to start than Iris does
        model = neighbors.KNeighborsClassifier(5, algorithm=algorithm, n_jobs=n_jobs)
        return lambda: model.fit(train64, labels).kneighbors(queries64)[0]

    peers = {"scikit-learn": scikit_learn("brute")}
    if train.shape[1] <= 4:
        peers["scikit-learn's k-d tree"] = scikit_learn("kd_tree")
    if float32_suffices:
        # On MNIST, faiss takes 1.7 times as long if it is given all the queries at once.
        batches = np.array_split(queries32, 10 if len(queries) >= 10_000 else 1)
        peers["faiss"] = lambda: np.sqrt(np.vstack([faiss.knn(b, train32, 5)[0] for b in batches]))
    return Race(
        f"kNN, {name}, {len(queries):,} queries in {len(train):,} x {train.shape[1]}",
        lambda: KNeighborsClassifier(5).fit(train, labels).kneighbors(queries)[0],
        peers,
        # The peers break ties otherwise, so compare distances; and they round, so do it loosely.
        agree=lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-3, atol=1e-2),
        target=target,
    )


def experiment_race() -> Race:
    train, train_labels, test, test_labels = flat_mnist()
    train64, test64 = train.astype(float), test.astype(float)

    def trial(seed: int) -> pd.DataFrame:
        rows = subsample(len(train), 0.1, seed)
        model = neighbors.NearestNeighbors(n_neighbors=max(KS), algorithm="brute").fit(
            train64[rows]
        )
        nearest = model.kneighbors(test64, return_distance=False)
        return score_tasks(train_labels[rows][nearest], test_labels)

    return Race(
        "kNN, the experiment of lab 05",
        lambda: digit_experiment(progress=None),
        {"scikit-learn": lambda: run_trials(trial, seed=range(10))},
        # Equal distances may fall the other way, for an image or two of the 10,000.
        agree=lambda ours, theirs: np.allclose(ours[["tp", "fp"]], theirs[["tp", "fp"]], atol=2),
        target=2,
    )


def races() -> Iterator[Race]:
    train, _, test, _ = flat_mnist()
    yield race("all of MNIST", train, test, target=3)
    yield experiment_race()
    yield race("a tenth of MNIST", train[:6000], test[:1000])
    iris, letters = (table.iloc[:, :-1].to_numpy(float) for table in (load_iris(), load_letters()))
    yield race("Iris", iris, iris)
    yield race("Iris without faiss", iris, iris, float32_suffices=False)
    yield race("letters", letters[:14_000], letters[14_000:])
    rng = np.random.default_rng(0)
    for rows, columns in [(20_000, 16), (20_000, 784), (50_000, 3)]:
        yield race("noise", rng.normal(size=(rows, columns)), rng.normal(size=(2000, columns)))
    copies = rng.normal(size=(10, 16))[rng.integers(10, size=22_000)]
    yield race("ten rows repeated", copies[2000:], copies[:2000])
    apart = 1e4 * copies + rng.normal(size=copies.shape)
    yield race("ten clusters far apart", apart[2000:], apart[:2000], float32_suffices=False)
