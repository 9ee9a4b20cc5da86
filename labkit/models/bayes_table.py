"""Naive Bayes as one function of two tables of codes."""

import warnings
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from labkit.arrays import Ints
from labkit.models.categorical_nb import CategoricalNB, UnknownLevelWarning
from labkit.models.validation import require_choice


def naive_bayes(
    train: ArrayLike,
    test: ArrayLike,
    levels: Sequence[int] | Literal["first row"] | None = None,
    a: float = 1.0,
) -> tuple[Ints, Ints, float | None]:
    """Classify the rows of `test`, and return (predicted, kept_rows, error_rate).

    Both tables hold codes from 1. `train` has d features and then the class; `test` has the
    same d features, with the class or without. `a` is the strength of Laplace smoothing.

    `levels` gives each feature's number of levels. With "first row", both tables start with an
    extra row of those numbers. With None, the levels are those that `train` holds.

    A test row with any other level is reported in an `UnknownLevelWarning`, and left out.
    `kept_rows` numbers the rest from 0, and the error rate is over them: it is None if there are
    none, or if `test` has no classes. `CategoricalNB` says what happens if all classes score zero.
    """
    train, test = _codes("train", train), _codes("test", test)
    d = train.shape[1] - 1
    if d < 1:
        raise ValueError("train needs at least two columns: a feature, and the class.")
    if test.shape[1] not in (d, d + 1):
        raise ValueError(f"test must have {d} or {d + 1} columns, not {test.shape[1]}.")
    if isinstance(levels, str):
        require_choice("levels", levels, ["first row"])
        if not np.array_equal(train[:1, :d], test[:1, :d]) or not len(train):
            raise ValueError("Both tables must start with the same row of level counts.")
        levels, train, test = train[0, :d].tolist(), train[1:], test[1:]

    counts = None if levels is None else _level_counts(levels, train[:, :d])
    model = CategoricalNB(a, counts).fit(train[:, :d], train[:, d])
    if counts is None:
        unknown = ~np.column_stack([np.isin(test[:, j], train[:, j]) for j in range(d)])
    else:
        unknown = test[:, :d] > counts
    if reports := [
        f"Test row {row} is left out: feature {j} has the unknown level {test[row, j]}."
        for row, j in np.argwhere(unknown)
    ]:
        warnings.warn("\n".join(reports), UnknownLevelWarning, stacklevel=2)
    kept_rows = np.flatnonzero(~unknown.any(axis=1))
    if not len(kept_rows):
        return train[:0, d], kept_rows, None
    predicted = model.predict(test[kept_rows, :d])
    has_classes = test.shape[1] > d
    error_rate = float(np.mean(predicted != test[kept_rows, d])) if has_classes else None
    return predicted, kept_rows, error_rate


def _codes(name: str, table: ArrayLike, dimensions: int = 2) -> Ints:
    try:
        values = np.asarray(table, dtype=float)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{name} must hold codes; CategoricalNB takes text. ({error})") from None
    if values.ndim != dimensions:
        raise ValueError(f"{name} must be {dimensions}-D, but its shape is {values.shape}.")
    for place in np.argwhere(~((values >= 1) & (values < 2**53) & (values == values.round()))):
        raise ValueError(
            f"{name}{place.tolist()} is {values[*place]:g}, but must be a whole number from 1."
        )
    return values.astype(int)


def _level_counts(levels: Sequence[int], features: Ints) -> list[int]:
    counts, d = _codes("levels", levels, dimensions=1), features.shape[1]
    if len(counts) != d:
        raise ValueError(f"levels must hold {d} counts, one per feature, not {len(counts)}.")
    for row, j in np.argwhere(features > counts):
        raise ValueError(
            f"Feature {j} holds {features[row, j]} in train, but has only {counts[j]} levels."
        )
    return counts.tolist()
