"""An autoencoder: a network that must rebuild its input from one narrow hidden layer."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from labkit.arrays import Floats
from labkit.models.architecture import Architecture, apply_layer
from labkit.models.network import FLOATS, Network
from labkit.models.validation import query_rows, require_count


@dataclass(eq=False, repr=False)
class Autoencoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Network):
    """Encode rows of values in 0..1 as `n_hidden` sigmoid units, and decode them again.

    Training ends once `n_iter_no_change` epochs lower the squared error per pixel by no more than
    `tol`; if that is None, after exactly `max_iter` epochs. `verbose` shows a progress bar.
    """

    n_hidden: int = 2
    _: KW_ONLY
    learning_rate_init: float | str = "auto"
    batch_size: int | str = "auto"
    max_iter: int = 1000
    tol: float = 1e-4
    n_iter_no_change: int | None = 5
    random_state: int | RandomState | None = 0
    verbose: bool = False

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        return super().fit(X, y)

    def fit_steps(self, X: ArrayLike, y: object = None) -> Iterator[Self]:
        require_count("n_hidden", self.n_hidden)
        pixels = _in_range(validate_data(self, X, dtype=np.float32))
        sizes = (pixels.shape[1], self.n_hidden, pixels.shape[1])
        rng = self._start(Architecture(sizes, "sigmoid", "sigmoid", "mse"), automatic_rate=0.02)
        # Left to itself, the network learns the mean image by driving its hidden units to 1, where
        # they stick. So give it the mean image from the start, and encode only what differs.
        self.mean_ = pixels.mean(axis=0, dtype=float).astype(np.float32)
        self.network_.layers[-1].bias.assign(logit(self.mean_.clip(0.001, 0.999)))
        return self._train(pixels - self.mean_, pixels, np.arange(0), rng)

    def transform(self, X: ArrayLike) -> Floats:
        """The code of each row: what the hidden units put out."""
        pixels = _in_range(query_rows(self, X, FLOATS))
        encoder, _ = self.network_.layers
        return apply_layer(encoder, pixels - self.mean_)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The row that each code stands for."""
        check_is_fitted(self)
        codes = check_array(X, dtype=FLOATS)
        if codes.shape[1] != self._n_features_out:
            raise ValueError(f"A code has {self._n_features_out} numbers, not {codes.shape[1]}.")
        _, decoder = self.network_.layers
        return apply_layer(decoder, codes)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the squared error per pixel, since scikit-learn takes higher to be better."""
        rebuilt = self.inverse_transform(self.transform(X))
        return -float(np.mean((np.asarray(X) - rebuilt) ** 2))

    @property
    def _n_features_out(self) -> int:
        return self.architecture_.sizes[1]


def _in_range(pixels: Floats) -> Floats:
    low, high = pixels.min(), pixels.max()
    if low < -1e-6 or high > 1 + 1e-6:
        raise ValueError(
            f"A sigmoid can only rebuild values in 0..1, and these run from {low:g} to {high:g}. "
            "Divide pixels by 255, or scale other columns with MinMaxScaler(clip=True)."
        )
    return pixels
