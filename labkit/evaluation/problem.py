"""From a table to a problem: the target, the features, and a note on each decision."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from labkit.arrays import Ints
from labkit.evaluation.cautions import cautions
from labkit.evaluation.columns import find_column, is_numeric, why_a_label, why_useless
from labkit.evaluation.far_values import code_note, missing_codes
from labkit.evaluation.target import (
    MAX_CLASSES,
    describe_target,
    doubt_last_column,
    looks_like_classes,
)
from labkit.wording import counted, listed, quoted

FEWEST_ROWS = 4  # two to train on and two to test
_MOST_LEVELS, _MOST_CODED_CELLS = 50, 20_000_000
_CHOOSE = "To predict another column, pass target='NAME' or its number."
Columns = str | int | Collection[str | int]
Cells = str | float | Collection[str | float]
READER = "read_table: "  # heads a note whose advice is an argument of that function


@dataclass(frozen=True, repr=False)
class Problem:
    """Features `X` and target `y`, as yet neither standardised nor imputed."""

    X: pd.DataFrame
    y: pd.Series
    has_classes: bool
    notes: list[str]

    @property
    def numeric(self) -> list[str]:
        return list(self.X.select_dtypes("number"))

    @property
    def categorical(self) -> list[str]:
        return list(self.X.select_dtypes(exclude="number"))

    @property
    def most_levels(self) -> int:
        """How many 0/1 columns a categorical feature may become, so that they fit in memory."""
        affordable = _MOST_CODED_CELLS // max(1, len(self.y) * len(self.categorical))
        return min(max(affordable, 3), _MOST_LEVELS)

    @cached_property
    def row_order(self) -> Ints:
        """The rows sorted by their values, so that a file's own order cannot change a score."""
        columns = [column for _, column in self.X.items()] + [self.y]
        keys = [
            c if is_numeric(c) else pd.factorize(c.str.casefold(), sort=True)[0] for c in columns
        ]
        return np.lexsort(keys[::-1])

    def __repr__(self) -> str:
        task = "Classification" if self.has_classes else "Regression"
        features = f"{counted(len(self.numeric), 'numeric feature')} and {len(self.categorical)}"
        return f"{task} on {len(self.y):,} rows, with {features} categorical"


def pose_problem(
    table: pd.DataFrame,
    target: str | int | None = None,
    *,
    task: str | None = None,
    drop: Columns = (),
    keep: Columns = (),
    missing: Cells = (),
) -> Problem:
    """The problem of predicting `target`, by default the last column, from the others.

    A column is given by its name, or by its number counting from 1. `task` is "classification" or
    "regression". `drop` leaves columns out, and `keep` takes them as they are, though they look
    like ids or seem to hold a code for a missing value. `missing` gives such codes, as in "-999".
    """
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}.")
    notes = [READER + note for note in table.attrs.get("notes", [])]
    table = _numeric_and_categorical(table, missing)
    name = find_column(table, -1 if target is None else target)
    dropped, kept = _find_columns(table, drop), _find_columns(table, keep)
    losses: list[str] = []
    for code, columns in missing_codes(table).items():
        if not kept & set(columns):
            table[columns] = table[columns].mask(table[columns] == code)
            losses.append(code_note(code, columns))
    y = table[name]
    _require_usable_target(table, name, was_chosen=target is not None, task=task)
    has_classes = looks_like_classes(y) if task is None else task == "classification"

    y = _usable_rows(y, has_classes, losses)
    useful = _useful_columns(table.loc[y.index], y, has_classes, dropped, kept, losses)
    X, y = table.loc[y.index, useful].reset_index(drop=True), y.reset_index(drop=True)
    if has_classes and is_numeric(y) and (y % 1 == 0).all():
        y = y.astype(int) if y.abs().max() < 2**53 else y
    notes.append(describe_target(y, has_classes, was_guessed=task is None))
    if target is None:
        notes += doubt_last_column(X, y, has_classes)
    problem = Problem(X, y, has_classes, [*notes, *losses, *cautions(X, y, has_classes)])
    if many := [each for each in problem.categorical if X[each].nunique() > problem.most_levels]:
        pooled = f"all but the {problem.most_levels - 1} commonest levels of {listed(many)}"
        problem.notes.append(f"Models that need numbers see {pooled} as one.")
    return problem


def _numeric_and_categorical(table: pd.DataFrame, missing: Cells) -> pd.DataFrame:
    """Any DataFrame, in the types that `read_table` gives."""
    table = table.rename(columns=str).reset_index(drop=True)
    table.attrs = {}
    if table.shape[1] < 2:
        raise ValueError(
            "The table needs a target and at least one other column. "
            "If its cells were not split, pass the separator to read_table, such as sep=';'."
        )
    if table.columns.has_duplicates:
        raise ValueError(
            f"Rename the repeated {listed(table.columns[table.columns.duplicated()])}."
        )
    types = {}
    for name, dtype in table.dtypes.items():
        if dtype.kind not in "iufM" and dtype != "str":
            types[name] = "str"
        elif dtype.kind in "iuf" and dtype not in (np.int64, np.float64):  # Int64's gaps are no NaN
            types[name] = "float64"
    table = table.astype(types) if types else table
    cells = list(map(str, [missing] if isinstance(missing, str | int | float) else missing))
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce").dropna()
    is_missing = table.isin([*cells, *numbers, np.inf, -np.inf])
    return table.mask(is_missing) if is_missing.any(axis=None) else table


def _find_columns(table: pd.DataFrame, wanted: Columns) -> set[str]:
    return {find_column(table, w) for w in ([wanted] if isinstance(wanted, str | int) else wanted)}


def _require_usable_target(
    table: pd.DataFrame, target: str, was_chosen: bool, task: str | None
) -> None:
    y, name = table[target], quoted(target)
    if not was_chosen and y.count() < len(y) / 2:  # remarks, or sums beside the table
        raise ValueError(
            f"The last column, {name}, is empty in {y.isna().sum():,} of {len(y):,} rows. "
            "Say which column to predict: pass target='NAME' or its number."
        )
    if y.nunique() == 1:
        only = listed(y.dropna().unique())
        raise ValueError(f"The target {name} has a single class or value, {only}. {_CHOOSE}")
    may_be_label = not (was_chosen and (is_numeric(y) or task))
    if reason := why_useless(y) or (may_be_label and why_a_label(y, table.columns)):
        raise ValueError(f"The target {name} {reason}. {_CHOOSE}")
    if task == "regression" and not is_numeric(y):
        raise ValueError(f"Regression needs numbers, but {name} has {listed(y.dropna().unique())}.")


def _usable_rows(y: pd.Series, has_classes: bool, notes: list[str]) -> pd.Series:
    if unknown := int(y.isna().sum()):
        notes.append(f"Left out {counted(unknown, 'row')} with no target.")
        y = y.dropna()
    if has_classes:
        counts = y.value_counts()
        if len(counts) > MAX_CLASSES:
            raise ValueError(
                f"The target {quoted(y.name)} has {len(counts):,} classes; "
                f"the limit is {MAX_CLASSES}. {_CHOOSE}"
            )
        if len(lone := counts.index[counts == 1]):
            notes.append(f"Left out classes of one row, which cannot be split: {listed(lone)}.")
            y = y[~y.isin(lone)]
        if y.nunique() < 2:
            raise ValueError(f"{quoted(y.name)} needs two classes of two rows or more. {_CHOOSE}")
    if len(y) < FEWEST_ROWS:
        raise ValueError(f"Training and testing need {FEWEST_ROWS} rows; there are only {len(y)}.")
    return y


def _useful_columns(
    table: pd.DataFrame,
    y: pd.Series,
    has_classes: bool,
    dropped: set[str],
    kept: set[str],
    notes: list[str],
) -> list[str]:
    useful, left_out, classes = [], [], y if has_classes else None
    for name, column in table.drop(columns=[y.name, *dropped]).items():
        # With nothing else to go on, 1, 2, 3, ... is the x of a line, such as a year.
        is_only_x = table.shape[1] == 2 and not has_classes and is_numeric(column)
        if reason := why_useless(column):
            left_out.append(f"Left out {quoted(name)}, which {reason}.")
        elif name in kept or is_only_x:
            useful.append(name)
        elif reason := why_a_label(column, table.columns, classes):
            left_out.append(
                f"Left out {quoted(name)}, which {reason}. To use it, pass keep={name!r}."
            )
        else:
            useful.append(name)
    if not useful:
        raise ValueError(" ".join(["No column is left to predict from.", *left_out[:3]]))
    notes += left_out[:8]
    if left_out[8:]:
        notes.append(f"Left out {counted(len(left_out) - 8, 'more column')} for such reasons.")
    return useful
