"""Things about a table that a reader of its scores should know."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from labkit.arrays import Floats, Ints
from labkit.evaluation.columns import is_numeric
from labkit.evaluation.far_values import far_value_notes
from labkit.wording import counted, listed, quoted

FEW_ROWS, FEW_IN_A_CLASS, MOST_OF_A_KIND = 30, 5, 3


def cautions(X: pd.DataFrame, y: pd.Series, has_classes: bool) -> Iterator[str]:
    if gaps := int(X.isna().sum().sum()):
        yield (
            f"Imputed {counted(gaps, 'missing cell')} in {listed(X.columns[X.isna().any()])}: a "
            "number by the training rows' median, and a category by a level of its own."
        )
    if len(y) < FEW_ROWS:
        yield f"With only {len(y)} rows, every score is rough."
    elif has_classes and (rare := [c for c, n in y.value_counts().items() if n < FEW_IN_A_CLASS]):
        yield f"Rare classes, with under {FEW_IN_A_CLASS} rows to learn and test: {listed(rare)}."
    if has_classes and (largest := y.value_counts(normalize=True).max()) > 1 / y.nunique() + 0.2:
        yield f"One class has {largest:.0%} of the rows, so compare models by balanced accuracy."
    yield from islice(far_value_notes(X.join(y)), MOST_OF_A_KIND)
    target = pd.factorize(y)[0] if has_classes else y.to_numpy(float)
    gives_away = _settles_class if has_classes else _is_in_proportion
    leaks = [name for name, column in X.items() if gives_away(column, target)]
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
    # Rows of a few categories are bound to repeat; rows of measurements are not.
    repeats = int(X.join(y).duplicated().sum())
    if repeats > len(y) / 20 and any(column.nunique() > 20 for _, column in X.items()):
        yield (
            f"{repeats:,} rows repeat earlier ones. If they are copies, remove them: a model that "
            "is tested on rows that it has seen scores too well."
        )


def _settles_class(column: pd.Series, classes: Ints) -> bool:
    """Whether all the rows of a level have one class, and there are enough of them to tell."""
    levels = pd.factorize(column.to_numpy())[0]
    # A few gaps do not hide a leak. In a mostly empty column, being empty is a level.
    counts = (levels >= 0) | (np.mean(levels >= 0) < 0.5)
    levels, classes = levels[counts], classes[counts]
    n_levels, n_pairs = len(np.unique(levels)), len(np.unique(levels * len(counts) + classes))
    return n_pairs == n_levels <= len(levels) / 3 and np.ptp(classes) > 0


def _is_in_proportion(column: pd.Series, y: Floats) -> bool:
    if not is_numeric(column):
        return False
    x = column.to_numpy(float)
    x, y, n_rows = x[~np.isnan(x)], y[~np.isnan(x)], len(y)
    return (
        len(x) >= max(10, n_rows / 2) and np.ptp(y) > 0 and abs(np.corrcoef(x, y)[0, 1]) > 1 - 1e-6
    )


def _terms_of_formula(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The columns of which the target is a weighted sum, as a total is of its parts."""
    rows = X.join(y).select_dtypes("number").dropna().head(2000)
    if y.name not in rows or len(rows) < 2 * rows.shape[1] + 10:  # too few rows fit anything
        return []
    scaled = ((rows - rows.mean()) / rows.std()).dropna(axis="columns")
    if y.name not in scaled:
        return []
    target = scaled.pop(y.name)
    weights = np.linalg.lstsq(scaled, target)[0]
    is_exact = np.var(target - scaled @ weights) < 1e-6
    return list(scaled.columns[abs(weights) > 0.01]) if is_exact else []
