"""Things about a table that a reader of its scores should know."""

from collections.abc import Iterator

import pandas as pd
from pandas.api.types import is_numeric_dtype

from labkit.tables.notes import counted, listed, quoted

FEW_ROWS, FEW_IN_A_CLASS = 30, 5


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
    for name in X:
        if _gives_away(X[name], y, has_classes):
            yield (
                f"{quoted(name)} gives the target away. If it is the answer in another form, "
                f"pass drop={name!r}."
            )
    # Rows of a few words are bound to repeat; rows of measurements are not.
    repeats = int(pd.concat([X, y], axis="columns").duplicated().sum())
    if repeats > len(y) / 20 and X.nunique().max() > 20:
        yield (
            f"{repeats:,} rows repeat earlier ones. If they are copies, remove them: a model that "
            "is tested on rows that it has seen scores too well."
        )


def _gives_away(column: pd.Series, y: pd.Series, has_classes: bool) -> bool:
    if not has_classes:
        return is_numeric_dtype(column) and column.size > 9 and abs(column.corr(y)) > 1 - 1e-9
    return column.nunique() == y.nunique() and y.groupby(column).nunique().max() == 1
