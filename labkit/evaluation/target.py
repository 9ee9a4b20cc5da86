"""Deciding whether a target holds classes or quantities, and whether it is the right column."""

import re

import pandas as pd

from labkit.evaluation.columns import is_numeric
from labkit.wording import counted, listed, quoted

MAX_CLASSES = 200
_TARGET_NAME = re.compile(r"class|label|target|outcome|diagnosis|species|survived", re.IGNORECASE)


def looks_like_classes(column: pd.Series) -> bool:
    """Categories are classes, and so are a few numbers that count up from 0 or 1, as codes do."""
    counts = column.value_counts()
    if not is_numeric(column) or len(counts) <= 2:
        return True
    codes = counts.index.to_numpy(float)
    if (codes % 1 != 0).any() or counts.mean() < 2.5 or len(codes) > MAX_CLASSES:
        return False
    if len(codes) == 3 or str(column.name).lower() in ("class", "label"):
        return True
    count_up = codes.min() in (0, 1) and codes.max() <= len(codes) + 1
    return count_up and (len(codes) <= 10 or counts.min() >= max(5, counts.max() / 2))


def describe_target(y: pd.Series, has_classes: bool, was_guessed: bool) -> str:
    if has_classes:
        classes = sorted(y.unique())
        kind, other = f"{len(classes)} classes: {listed(classes)}", "regression"
    else:
        kind, other = f"a quantity from {y.min():g} to {y.max():g}", "classification"
    in_doubt = was_guessed and is_numeric(y) and y.nunique() <= min(30, len(y) / 2)
    advice = f" For {other}, pass task={other!r}." if in_doubt else ""
    return f"The target is {quoted(y.name)}, taken as {kind}.{advice}"


def doubt_last_column(X: pd.DataFrame, y: pd.Series, has_classes: bool) -> list[str]:
    """A note, if another column looks more like the target than the last one does."""
    if _TARGET_NAME.fullmatch(str(y.name)):
        return []
    likelier = [name for name in X if _TARGET_NAME.fullmatch(name)]
    first = X.iloc[:, 0]
    if is_numeric(y) and looks_like_classes(first) and not (has_classes and is_numeric(first)):
        likelier.append(str(first.name))
    if not likelier:
        return ["That is the last column. To predict another, pass target='NAME' or its number."]
    return [
        f"The last column may be the wrong target: {quoted(name)} has "
        f"{counted(X[name].nunique(), 'distinct value')}. To predict that, pass target={name!r}."
        for name in likelier[:1]
    ]
