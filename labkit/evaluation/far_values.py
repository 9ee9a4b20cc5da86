"""Numbers that lie far from the rest of their column, as -999 for "not measured" does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from labkit.evaluation.columns import is_numeric, present
from labkit.wording import listed, quoted

_FEWEST_VALUES = 5  # for a column's range to mean much
_ROUND = re.compile(r"-?(9[9.]+|[1-9]\d?00+)|-[19]")


class Extreme(NamedTuple):
    """A column's least or greatest value, where a gap parts it from the others."""

    column: str
    value: float
    times: int
    others: np.ndarray  # distinct, and in order

    @property
    def is_far(self) -> bool:
        gap = abs(self.value - self.others).min()
        return len(self.others) >= _FEWEST_VALUES and bool(gap > 3 * np.ptp(self.others))


def missing_codes(table: pd.DataFrame) -> dict[float, list[str]]:
    """Each far, round value that recurs, and the columns in which it stands for a missing value."""
    by_value = defaultdict(list)
    for extreme in _extremes(table):
        if _ROUND.fullmatch(f"{extreme.value:.12g}"):
            by_value[extreme.value].append(extreme)
    return {
        value: [e.column for e in found] for value, found in by_value.items() if _is_code(found)
    }


def far_value_notes(table: pd.DataFrame) -> Iterator[str]:
    for column, value, _, others in (each for each in _extremes(table) if each.is_far):
        yield (
            f"{quoted(column)} has {value:.12g}, but otherwise runs from {others[0]:g} to "
            f"{others[-1]:g}. If that is no measurement, pass missing='{value:.12g}'."
        )


def code_note(value: float, columns: list[str]) -> str:
    return (
        f"Took {value:.12g} for a missing value in {listed(columns)}: it is round, far from the "
        f"rest, and recurs. If it is a measurement, pass keep={columns[0]!r}."
    )


def _is_code(found: list[Extreme]) -> bool:
    if sum(e.value < 0 <= e.others[0] and len(e.others) >= _FEWEST_VALUES for e in found) > 1:
        return True  # the only negative number of several columns
    # The top of a ladder of doses is far and round too, but has few other values below it.
    recurs = len(found) > 1 or (found[0].times > 2 and len(found[0].others) > 10)
    return recurs and any(each.is_far for each in found)


def _extremes(table: pd.DataFrame) -> Iterator[Extreme]:
    for name, column in table.items():
        if is_numeric(column):
            values, times = np.unique(present(column).astype(float), return_counts=True)
            for end, others in [(0, values[1:]), (-1, values[:-1])] if len(values) > 2 else []:
                if abs(values[end] - others[end]) > 3 * (others[-1] - others[0]) / len(others):
                    yield Extreme(name, values[end], times[end], others)
