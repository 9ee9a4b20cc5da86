"""Dates in their usual spellings."""

import re

import pandas as pd

from labkit.tables.notes import Guess
from labkit.wording import quoted

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ZONE = r"Z|UTC|GMT(?:[-+]\d\d?(?::\d\d)?)?|[-+]\d\d:?\d\d"
_TIME = rf"(?:[T ,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)? ?(?:{_ZONE})?)?"
_DAY = r"(0?[1-9]|[12]\d|3[01])"  # or month. A time such as 18.00.00 or 18.15.00 is no date.
_YEAR_LAST = re.compile(
    rf"^{_DAY}([-/]|\.(?=\d+\.\d{{4}}|(?:0\d|1[012])\.\d\d)){_DAY}\2((?:\d\d){{1,2}})(?!\d)"
)
_DATE = re.compile(
    rf"(?:{_YEAR_LAST.pattern}|\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    rf"|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}|\d{{8}}T\d{{6}}){_TIME}",
    re.IGNORECASE,
)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def read_dates(
    name: str, cells: list[str], day_first: bool | None, notes: list[str]
) -> pd.Series | None:
    """Each cell's date, or None if they must stay as text."""
    parts = [match.groups() for match in map(_YEAR_LAST.match, cells) if match]
    if day_first is None and parts:
        day_first = any(int(first) > 12 or mark == "." for first, mark, _, _ in parts)
        month_first = any(int(second) > 12 for _, _, second, _ in parts)
        if day_first == month_first:
            doubt = (
                f"Kept {quoted(name)} as text: {quoted(cells[0])} may start with a day or a month."
            )
            notes.append(Guess(f"{doubt} For dates, pass day_first=True or day_first=False."))
            return None
    # Month first for pandas, which would apply `dayfirst` to 2024-01-02 and read GMT+1 as -01:00.
    usual = [_YEAR_LAST.sub(r"\3/\1/\4" if day_first else r"\1/\3/\4", cell) for cell in cells]
    usual = [re.sub(r"^(\d+/\d+/)(69|[7-9]\d)\b", r"\g<1>19\2", cell) for cell in usual]  # as %y is
    usual = [re.sub(r"GMT(?=[-+])", "", cell) for cell in usual]
    dates = pd.to_datetime(usual, format="mixed", errors="coerce", utc=True)
    if dates.hasnans:
        notes.append(f"Kept {quoted(name)} as text, since some of its dates do not exist.")
        return None
    return pd.Series(dates.tz_localize(None).as_unit("us"), index=cells)
