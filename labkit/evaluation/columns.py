"""Finding a column that the user names, and judging whether a column can teach a model."""

import re

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from labkit.tables.dates import is_date
from labkit.tables.levels import plain
from labkit.wording import listed, quoted

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|#|row|unnamed: 0)|.*[a-z]I[Dd]")
_NUMBER_NAME = re.compile(
    r"(.*[ _.-])?(no|nr|number|code)\.?|.*nummer|(n°|numéro).*|column 1", re.IGNORECASE
)


def find_column(table: pd.DataFrame, wanted: str | int) -> str:
    """The column of this name, in any letter case, or at this place: 1 is first and -1 last."""
    names = list(table.columns)
    if isinstance(wanted, str):
        if wanted in names:
            return wanted
        if len(alike := [name for name in names if plain(name) == plain(wanted)]) == 1:
            return alike[0]
    if re.fullmatch(r"-?\d+", str(wanted)) and 1 <= abs(place := int(wanted)) <= len(names):
        return names[place - 1 if place > 0 else place]
    raise ValueError(
        f"There is no column {quoted(wanted)}. Give a number from 1 to {len(names)}, "
        f"or one of {listed(names, 20)}."
    )


def why_useless(column: pd.Series) -> str | None:
    """Why no model could use this column, whatever the user wishes."""
    values = column.dropna()
    if values.empty:
        return "is empty"
    if values.nunique() == 1 and (is_numeric_dtype(values) or len(values) == len(column)):
        return "never varies"
    if is_datetime64_any_dtype(values) or all(is_date(str(value)) for value in values.head(50)):
        return "holds dates"
    return None


def why_a_label(table: pd.DataFrame, name: str) -> str | None:
    """Why this column seems only to tell the rows apart. In a sorted file, that leaks the class."""
    values, is_first = table[name].dropna(), name == table.columns[0]
    rows, distinct = len(values), values.nunique()
    if is_numeric_dtype(values) and (values % 1 != 0).any():
        return None
    if _ID_NAME.fullmatch(name) and distinct > min(20, rows / 2):
        return "looks like row ids"
    if not is_numeric_dtype(values):
        are_names = distinct == rows > 2 or distinct > max(10, rows / 2)
        example = listed(values.head(1))
        return (
            f"holds names or other text that seldom repeats, such as {example}"
            if are_names
            else None
        )
    is_serial = distinct > 0.9 * rows > 30 and (
        values.median() > 1e5 or values.is_monotonic_increasing
    )
    is_unnamed_index = name == "column 1" and "column 2" not in table and distinct == rows
    if is_unnamed_index or (is_serial and _NUMBER_NAME.fullmatch(name)):
        return "looks like row ids"
    span = values.max() - values.min() + 1
    counts_rows = distinct == rows and (
        (span == rows and values.is_monotonic_increasing and (is_first or rows >= 10))
        or (span <= 1.25 * rows and rows >= 30)  # shuffled, or with a few rows deleted
        or (is_first and values.is_monotonic_increasing and rows >= 100)
    )
    return "looks like row ids" if counts_rows else None
