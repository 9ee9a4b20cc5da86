"""Finding a column that the user names, and judging whether a column can teach a model.

No judgement depends on the order of the rows, so sorting a sheet changes none.
"""

import re

import numpy as np
import pandas as pd

from labkit.tables.dates import is_date
from labkit.wording import listed, quoted

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|#|row|unnamed: 0"
    r"|patient|subject|participant|student|customer|sample|case|record)|.*[a-z]I[Dd]"
)
_NUMBER_NAME = re.compile(r"(?i)(.*[ _.-])?(no|nr|number|code)\.?|.*nummer|(n°|numéro).*")
_ENOUGH_ROWS = 30  # for a pattern among a column's values not to be chance


def find_column(table: pd.DataFrame, wanted: str | int) -> str:
    """The column of this name, in any letter case, or at this place: 1 is first and -1 last."""
    names = list(table.columns)
    if isinstance(wanted, str):
        if wanted in names:
            return wanted
        alike = [name for name in names if name.casefold().split() == wanted.casefold().split()]
        if len(alike) == 1:
            return alike[0]
    if re.fullmatch(r"-?\d+", str(wanted)) and 1 <= abs(place := int(wanted)) <= len(names):
        return names[place - 1 if place > 0 else place]
    raise ValueError(
        f"There is no column {quoted(wanted)}. Give a number from 1 to {len(names)}, "
        f"or one of {listed(names, 20)}."
    )


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def present(column: pd.Series) -> np.ndarray:
    """The values that are not missing. On a wide table, `dropna` would take most of the time."""
    values = column.to_numpy()
    return values[~pd.isna(values)]


def why_useless(column: pd.Series) -> str | None:
    """Why no model could use this column, whatever the user wishes."""
    values = present(column)
    if not len(values):
        return "is empty"
    if (values == values[0]).all() and (is_numeric(column) or len(values) == len(column)):
        return "never varies"
    if column.dtype.kind == "M" or (not is_numeric(column) and all(map(is_date, set(values)))):
        return "holds dates"
    return None


def why_a_label(column: pd.Series, names: pd.Index, classes: pd.Series | None = None) -> str | None:
    """Why this column seems only to tell the rows apart. In a sorted file, that leaks the class."""
    values, name = present(column), str(column.name)
    if is_numeric(column) and (values % 1 != 0).any():
        return None
    rows, distinct = len(values), len(pd.unique(values))
    if _ID_NAME.fullmatch(name) and distinct > min(20, rows / 2):
        return "looks like row ids"
    if not is_numeric(column):
        if distinct == rows > 2 or distinct > max(10, rows / 2):
            return f"holds names or other text that seldom repeats, such as {quoted(min(values))}"
        return None
    is_code = _NUMBER_NAME.fullmatch(name) or (name == "column 1" and np.median(values) > 1e5)
    if is_code and distinct > 0.9 * rows > _ENOUGH_ROWS:
        return "looks like row ids"
    if distinct < rows:
        return None
    if name == "column 1" and "column 2" not in names:  # R and pandas leave their index unnamed
        return "looks like row ids"
    # A count from elsewhere than the start may be the year or the dose of a curve.
    span = float(values.max() - values.min() + 1)
    is_dense = _ENOUGH_ROWS <= rows >= 0.8 * span  # a few rows may have been deleted
    is_count = is_dense or (span == rows and (name == names[0] or rows >= 10))
    if is_count and (classes is not None or 0 <= values.min() <= 3):
        return "looks like row ids"
    if classes is not None and rows >= _ENOUGH_ROWS and _numbers_class_by_class(column, classes):
        return "numbers the rows one class after another"
    return None


def _numbers_class_by_class(column: pd.Series, classes: pd.Series) -> bool:
    """Whether the classes follow each other along it, with no overlap and no wide gap.

    Measurements of different classes overlap, or else lie in clumps that are well apart.
    """
    values = column.to_numpy(float)
    order = np.argsort(values)[: column.count()]
    codes = pd.factorize(classes.to_numpy()[order])[0]
    in_blocks = codes.max() > 0 and (np.diff(codes) >= 0).all()
    return in_blocks and np.corrcoef(values[order], np.arange(len(order)))[0, 1] > 0.95
