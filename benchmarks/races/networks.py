"""The networks, beside Keras's `fit`: the same layers, first weights, rate, batches and epochs.

labkit's time includes checking and scaling the table, and compiling afresh. The peer is handed a
scaled float32 table.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from benchmarks.race import Race
from labkit import datasets
from labkit.arrays import Floats
from labkit.backend import keras
from labkit.models.architecture import compiled_epoch
from labkit.models.autoencoder import Autoencoder
from labkit.models.mlp import MLPClassifier
from labkit.models.network import Network


def race(name: str, model: Network, X: Floats, y: Any, target: float | None = None) -> Race:
    untrained = next(clone(model).fit_steps(X, y))
    is_mlp = isinstance(model, MLPClassifier)
    inputs = (untrained.scale_.apply(X) if is_mlp else X - untrained.mean_).astype(np.float32)

    def ours() -> float:
        compiled_epoch.cache_clear()
        return clone(model).fit(X, y).loss_curve_[-1]

    def keras_fit(**settings: Any) -> float:
        network = keras.models.clone_model(untrained.network_)
        network.set_weights(untrained.network_.get_weights())
        optimizer = keras.optimizers.Adam(float(untrained.network_.optimizer.learning_rate))
        network.compile(optimizer, untrained.network_.loss, **settings)
        history = network.fit(inputs, y, model.batch_size, model.max_iter, verbose=0).history
        return history["loss"][-1]

    return Race(
        f"{name}, {len(X):,} x {X.shape[1]}, {model.max_iter} epochs, batch {model.batch_size}",
        ours,
        {"Keras fit": keras_fit},
        # The rows are shuffled differently, so the last epoch's losses are close but not equal.
        agree=lambda ours, theirs: np.isclose(ours, theirs, rtol=0.1, atol=0.02 if is_mlp else 0),
        target=target,
        also={"tuned": lambda: keras_fit(steps_per_execution=64, jit_compile=True)}
        if target
        else {},
    )


def mlp(epochs: int, batch_size: int) -> MLPClassifier:
    return MLPClassifier(
        batch_size=batch_size, max_iter=epochs, n_iter_no_change=None, early_stopping=False
    )


def races() -> Iterator[Race]:
    (images, digits), _ = datasets.load_mnist()
    pixels = images.reshape(-1, 784) / np.float32(255)
    yield race("MLP, MNIST", mlp(10, 128), pixels, digits, target=2.5)
    pair = pixels[np.isin(digits, [1, 8])]
    autoencoder = Autoencoder(batch_size=128, max_iter=30, n_iter_no_change=None)
    yield race("autoencoder, digits 1 and 8", autoencoder, pair, pair, target=2.5)
    iris = datasets.load_iris()
    species = iris.iloc[:, -1].factorize()[0]
    yield race("MLP, Iris", mlp(50, 32), iris.iloc[:, :-1].to_numpy(), species)
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(200_000, 20)).astype(np.float32)
    yield race("MLP, noise", mlp(1, 128), noise, rng.integers(5, size=len(noise)))
