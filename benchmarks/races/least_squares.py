"""Least squares, beside scikit-learn."""

from collections.abc import Iterator

import numpy as np
from sklearn import linear_model

from benchmarks.race import Race
from labkit.models.linear_regression import LinearRegression


def race(rows: int, columns: int, target: float | None = None) -> Race:
    rng = np.random.default_rng(0)
    X = rng.normal(5, 2, (rows, columns))
    y = X @ rng.normal(size=columns) + rng.normal(size=rows)
    return Race(
        f"least squares, {rows:,} x {columns}",
        lambda: LinearRegression().fit(X, y).coef_,
        {"scikit-learn": lambda: linear_model.LinearRegression().fit(X, y).coef_},
        target=target,
    )


def races() -> Iterator[Race]:
    yield race(200_000, 16, target=1)
    yield race(150, 4)
    yield race(2_000_000, 16)
    yield race(5_000, 500)
