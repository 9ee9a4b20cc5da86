"""What every model promises. Each model's test file calls these."""

import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator


def assert_is_an_estimator(model):
    with warnings.catch_warnings(action="ignore"):
        check_estimator(model, on_skip=None)


def assert_names_bad_input(model, *, supervised=True):
    X, y = np.random.default_rng(0).random((12, 3)), np.arange(12) % 2

    def spoiled(value, dtype=float):
        copy = X.astype(dtype)
        copy[1, 1] = value
        return copy

    causes = [
        (spoiled(np.nan), y, "NaN"),
        (spoiled(np.inf), y, "infinity"),
        (X[:0], y[:0], "0 sample"),
        (spoiled("tall", object), y, "tall"),
    ]
    if supervised:
        causes.append((X, y[:5], "inconsistent numbers of samples"))
    for rows, targets, cause in causes:
        with pytest.raises(ValueError, match=cause):
            clone(model).fit(rows, targets)
