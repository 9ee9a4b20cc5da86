"""Turning categorical features into numbers from 0, column by column."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from labkit.arrays import Ints, Labels


class Codebook:
    """Numbers each column's `values` in order. Any other value gets the number after the last.

    A column's values are those that `listed` gives for it, or else include all those in `table`.
    """

    def __init__(self, table: Labels, listed: Mapping[int, Sequence[Any]]) -> None:
        # Small whole numbers, such as pixels, serve as their own codes: that spares any look-up.
        largest = int(table.max()) if _are_counts(table) else len(table)
        self._own_codes = not listed and largest < min(256, len(table))
        self.values: list[Sequence[Any]]
        if self._own_codes:
            self.values = [range(largest + 1)] * table.shape[1]
        else:
            self.values = [listed.get(j) or _distinct(x)[1] for j, x in enumerate(table.T)]
        self.sizes = np.array([len(values) + 1 for values in self.values])

    def encode(self, table: Labels) -> Ints:
        other = len(self.values[0])
        if self._own_codes and _are_counts(table):
            codes = table.view(np.uint8) if table.dtype == bool else table
            codes = codes if codes.max() <= other else np.minimum(codes, other)
            return codes if np.can_cast(codes.dtype, np.intp) else codes.astype(np.intp)
        codes = np.empty(table.shape, np.min_scalar_type(self.sizes.max()), order="F")
        for j, values in enumerate(self.values):
            code_of = {value: code for code, value in enumerate(values)}
            places, found = _distinct(table[:, j])
            codes[:, j] = np.array([code_of.get(value, len(values)) for value in found])[places]
        return codes


def keeping_types(X: Any) -> Any:
    """X in a form that validation will not coerce: 1 beside text must not become "1"."""
    if isinstance(X, pd.DataFrame):
        types = set(X.dtypes)
        if len(types) > 1 or not all(isinstance(each, np.dtype) for each in types):
            return X.astype(object).where(X.notna(), np.nan)
    return np.array(X, dtype=object) if isinstance(X, list | tuple) else X


def _are_counts(table: Labels) -> bool:
    return table.dtype.kind in "bu" or (table.dtype.kind == "i" and table.min() >= 0)


def _distinct(column: Labels) -> tuple[Ints, list[Any]]:
    """Each cell's place among the column's sorted values, and those values."""
    try:
        places, found = pd.factorize(column, sort=True)
    except TypeError as error:
        raise TypeError(
            f"Each cell of the X argument must be a string or a number: {error}"
        ) from None
    values = found.tolist()
    if places.min() < 0 or np.inf in values or -np.inf in values:
        raise ValueError("X contains a missing value (None or NaN) or infinity, which is no level.")
    return places, values
