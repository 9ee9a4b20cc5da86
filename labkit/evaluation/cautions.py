"""Things about a table that a reader of its scores should know."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from labkit.wording import counted, listed, quoted

FEW_ROWS, FEW_IN_A_CLASS, MOST_OF_A_KIND = 30, 5, 3


def cautions(X: pd.DataFrame, y: pd.Series, has_classes: bool) -> Iterator[str]:
    if gaps := int(X.isna().sum().sum()):
        yield (
            f"Filled {counted(gaps, 'missing cell')} in {listed(X.columns[X.isna().any()])}: a "
            "number by the training rows' median, and a word by a level of its own."
        )
    if len(y) < FEW_ROWS:
        yield f"With only {len(y)} rows, every score is rough."
    elif has_classes and (rare := [c for c, n in y.value_counts().items() if n < FEW_IN_A_CLASS]):
        yield f"Rare classes, with under {FEW_IN_A_CLASS} rows to learn and test: {listed(rare)}."
    yield from islice(_far_values(X.join(y).select_dtypes("number")), MOST_OF_A_KIND)
    leaks = [name for name in X if _gives_away(X[name], y, has_classes)]
    for name in leaks[:MOST_OF_A_KIND]:
        yield (
            f"{quoted(name)} gives the target away. If it is the answer in another form, or says "
            f"who was measured, pass drop={name!r}."
        )
    if not leaks and (terms := _terms_of_formula(X, y)):
        yield (
            f"The target follows exactly from {listed(terms)}. If it was worked out from them, "
            f"the scores mean nothing: pass drop={terms[0]!r}."
        )
    # Rows of a few words are bound to repeat; rows of measurements are not.
    repeats = int(pd.concat([X, y], axis="columns").duplicated().sum())
    if repeats > len(y) / 20 and X.nunique().max() > 20:
        yield (
            f"{repeats:,} rows repeat earlier ones. If they are copies, remove them: a model that "
            "is tested on rows that it has seen scores too well."
        )


def _far_values(numbers: pd.DataFrame) -> Iterator[str]:
    """A note for each least or greatest value, such as -999, that lies far from all the others."""
    for name, column in numbers.items():
        values = np.unique(column.dropna().astype(float))
        for far, rest in [(values[0], values[1:]), (values[-1], values[:-1])]:
            if len(rest) >= 5 and abs(far - rest).min() > 3 * np.ptp(rest):
                yield (
                    f"{quoted(name)} has {far:.12g}, but otherwise runs from {rest[0]:g} to "
                    f"{rest[-1]:g}. If that is no measurement, pass missing='{far:.12g}'."
                )


def _gives_away(column: pd.Series, y: pd.Series, has_classes: bool) -> bool:
    if not has_classes:
        return is_numeric_dtype(column) and column.size > 9 and abs(column.corr(y)) > 1 - 1e-6
    levels = column.nunique()
    has_few_levels = levels == y.nunique() or y.nunique() < levels <= column.count() / 3
    return has_few_levels and y.groupby(column).nunique().max() == 1


def _terms_of_formula(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The columns of which the target is a weighted sum, as a total is of its parts."""
    rows = X.join(y).select_dtypes("number").dropna().head(2000)
    scaled = ((rows - rows.mean()) / rows.std()).dropna(axis="columns")
    if y.name not in scaled or len(scaled) < 2 * scaled.shape[1] + 10:
        return []
    target = scaled.pop(y.name)
    weights = np.linalg.lstsq(scaled, target)[0]
    is_exact = np.var(target - scaled @ weights) < 1e-6
    return list(scaled.columns[abs(weights) > 0.01]) if is_exact else []
