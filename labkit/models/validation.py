"""The checks that every model makes on its data and its hyperparameters."""

import warnings
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from labkit.arrays import Floats, Ints, Labels

# The models that take these types compute in float64, but spare images a copy eight times as large.
KEPT_TYPES = [np.float64, np.float32, np.uint8]


def labelled_rows(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, dtype: Any = np.float64
) -> tuple[Floats, Labels, Ints]:
    """A classifier's training rows, its sorted classes, and each row's index among them."""
    rows, labels = validate_data(model, X, y, dtype=dtype)
    check_classification_targets(labels)
    classes, class_of_row = np.unique(labels, return_inverse=True)
    return rows, classes, class_of_row


def query_rows(model: BaseEstimator, X: ArrayLike, dtype: Any = np.float64) -> Floats:
    """Rows for a fitted model to answer, with the columns that it was trained on."""
    check_is_fitted(model)
    return validate_data(model, X, dtype=dtype, reset=False)


def require_count(name: str, value: int, least: int = 1) -> None:
    check_scalar(value, name, Integral, min_val=least)


def require_positive(name: str, value: float, *, or_zero: bool = False) -> None:
    if not (
        isinstance(value, Real) and np.isfinite(value) and (value > 0 or (or_zero and value == 0))
    ):
        wanted = "zero or a positive number" if or_zero else "a positive number"
        raise ValueError(f"{name} must be {wanted}, not {value!r}.")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def require_clusterable(X: Floats, n_clusters: int) -> None:
    require_count("n_clusters", n_clusters)
    if n_clusters > len(X):
        raise ValueError(f"Cannot make n_clusters = {n_clusters} from n_samples = {len(X)}.")
    reach = np.max(X.max(axis=0) / 2 - X.min(axis=0) / 2) if X.dtype == np.float64 else 0
    if reach and not 1e-140 < reach < 1e140:
        raise ValueError(f"Distances of about {reach:.0e} cannot be squared. Rescale the features.")


def warn_of_too_few_points(n_clusters: int, distinct: int, outcome: str) -> None:
    if distinct < n_clusters:
        problem = f"n_clusters is {n_clusters}, but the number of distinct points is {distinct}"
        warnings.warn(f"{problem}, so {outcome}.", stacklevel=3)
