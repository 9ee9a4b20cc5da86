"""Dates in their usual spellings."""

import re

import pandas as pd

from labkit.tables.notes import Guess, quoted

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ZONE = r"Z|UTC|GMT(?:[-+]\d\d?(?::\d\d)?)?|[-+]\d\d:?\d\d"
_TIME = rf"(?:[T ,]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)? ?(?:{_ZONE})?)?"
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\.(?=\d+\.\d{4}|\d\d\.\d\d))(\d\d?)\2(?:\d\d){1,2}(?!\d)")
_DATE = re.compile(
    rf"(?:{_YEAR_LAST.pattern}|\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    rf"|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}|\d{{8}}T\d{{6}}){_TIME}",
    re.IGNORECASE,
)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def read_dates(
    name: str, cells: list[str], day_first: bool | None, notes: list[str]
) -> pd.DatetimeIndex | None:
    """The dates, or None if they must stay as text."""
    parts = [match.groups() for match in map(_YEAR_LAST.match, cells) if match]
    if day_first is None and parts:
        day_first = any(int(first) > 12 or mark == "." for first, mark, _ in parts)
        month_first = any(int(second) > 12 for _, _, second in parts)
        if day_first == month_first:
            doubt = (
                f"Kept {quoted(name)} as text: {quoted(cells[0])} may start with a day or a month."
            )
            notes.append(Guess(f"{doubt} For dates, pass day_first=True or day_first=False."))
            return None
    if parts:  # year first, since pandas would apply `dayfirst` to 2024-01-02 as well
        cells = [_year_first(cell, bool(day_first)) for cell in cells]
    cells = [re.sub(r"GMT(?=[-+])", "", cell) for cell in cells]  # pandas reads GMT+1 as -01:00
    dates = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True)
    if dates.hasnans:
        notes.append(f"Kept {quoted(name)} as text, since some of its dates do not exist.")
        return None
    return dates.tz_localize(None).as_unit("us")


def _year_first(cell: str, day_first: bool) -> str:
    if not (match := _YEAR_LAST.match(cell)):
        return cell
    first, second, year = match[0].split(match[2])
    day, month = (first, second) if day_first else (second, first)
    century = "" if len(year) == 4 else "19" if year >= "69" else "20"
    return f"{century}{year}-{month:0>2}-{day:0>2}{cell[match.end() :]}"


def serial_dates(name: str, numbers: pd.Series) -> pd.Series | None:
    """Dates that a spreadsheet saved as counts of days, if the name and the range say so."""
    named = re.fullmatch(r"date|datum|fecha", name, re.IGNORECASE) or (
        name.lower() == "data" and numbers.is_monotonic_increasing  # Italian and Portuguese
    )
    if named and numbers.dtype.kind == "i" and numbers.between(20_000, 60_000).all():
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.as_unit("us")
    return None
