"""Inspecting a learner's table of results."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from labkit.exercises.task import Mistake, require


def tidy(
    table: Any, keys: Mapping[str, Sequence[Any] | None], values: Sequence[str]
) -> pd.DataFrame:
    """The table with just these columns, sorted by its keys, however the learner held it.

    It needs one row for each combination of the keys' levels; None leaves a key's levels free.
    """
    try:
        frame = pd.DataFrame(table)
    except (ValueError, TypeError):
        kind = type(table).__name__
        raise Mistake(
            f"It should be a table, a `pd.DataFrame`, and it has type `{kind}`."
        ) from None
    while frame.columns.nlevels > 1 and frame.columns.get_level_values(0).nunique() == 1:
        frame = frame.droplevel(0, axis=1)  # as `.agg(["mean", "std"])` leaves it
    present = {_plain(name) for name in [*frame.columns, *frame.index.names]}
    lacking = [key for key in keys if _plain(key) not in present]
    unnamed = not any(frame.index.names) and not isinstance(frame.index, pd.RangeIndex)
    if unnamed and len(lacking) == frame.index.nlevels:
        frame = frame.rename_axis(lacking if len(lacking) > 1 else lacking[0])
    frame = frame.reset_index([n for n in frame.index.names if n and n not in frame.columns])
    spelt = {_plain(name): name for name in [*keys, *values]}
    frame.columns = [spelt.get(_plain(column), column) for column in frame.columns]
    for name in spelt.values():
        require(
            list(frame.columns).count(name) == 1,
            f"It needs one column called `{name}`. Its columns are {list(frame.columns)[:12]}.",
        )
    frame = frame[list(spelt.values())].reset_index(drop=True)
    require(len(frame), "It has no rows.")
    for name in values:
        numbers = pd.to_numeric(frame[name], errors="coerce")
        require(numbers.isna().equals(frame[name].isna()), f"`{name}` should hold numbers.")
        frame[name] = numbers.astype(float)
    for name, levels in keys.items():
        if levels is not None:
            frame[name] = [_level(value, name, levels) for value in frame[name]]
    if keys:
        _require_each_once(frame, keys)
    return frame.sort_values(list(keys), ignore_index=True)


def _plain(name: Any) -> str:
    words = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    return "_".join(words.lower().replace("_", " ").split())


def _level(value: Any, name: str, levels: Sequence[Any]) -> Any:
    for level in levels:
        numeric = all(isinstance(each, int | float | np.number) for each in (value, level))
        if np.isclose(value, level, atol=0) if numeric else _plain(value) == _plain(level):
            return level
    raise Mistake(f"`{name}` holds {value}, where the task has {', '.join(map(str, levels))}.")


def _require_each_once(frame: pd.DataFrame, keys: Mapping[str, Sequence[Any] | None]) -> None:
    def described(row: tuple[Any, ...]) -> str:
        return " and ".join(f"{name} = {value}" for name, value in zip(keys, row))

    rows = frame[list(keys)].value_counts(dropna=False).to_dict()
    for row, count in rows.items():
        require(count == 1, f"It has {count} rows for {described(row)}, and should have one.")
    fixed = [levels for levels in keys.values() if levels is not None]
    if len(fixed) == len(keys):
        for row in product(*fixed):
            require(row in rows, f"It has no row for {described(row)}.")
