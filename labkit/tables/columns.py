"""Giving each column its type: numeric, dates or categorical."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from labkit.tables.dates import is_date, read_dates
from labkit.tables.decimals import Decimals
from labkit.tables.grid import SAMPLE_ROWS, Row, fits
from labkit.tables.header import column_names
from labkit.tables.levels import usual_spellings
from labkit.tables.missing import is_missing_number, missing_words
from labkit.tables.numbers import Number, parse_number, proven_marks
from labkit.wording import counted, listed, quoted

_CODE = re.compile(r" (0\d\d+|-?\d{16,}) ")  # as a float, it would lose its zeros or last digits


@dataclass
class ColumnReader:
    decimal: str | None
    missing: set[str]
    text: set[str]
    day_first: bool | None
    notes: list[str]

    def read(self, header: list[str], rows: list[Row], separator: str | None = ",") -> pd.DataFrame:
        """The columns that have a name or a value, indexed by line."""
        if ragged := next((row for row in rows if not fits(row, len(header))), None):
            raise ValueError(
                f"line {ragged.line} has {counted(len(ragged.cells), 'cell')} "
                f"({listed(ragged.cells, 3)}) where other lines have {len(header)}. Mend it or, if "
                "a second table starts there, give that its own file. If the cells are split "
                "wrongly, pass the right separator, such as sep=';'."
            )
        columns = [c for c in zip(header, zip(*(row.cells for row in rows))) if c[0] or any(c[1])]
        names = column_names([heading for heading, _ in columns])
        if unknown := sorted(self.text - set(names)):
            raise ValueError(f"it has no column {listed(unknown)}, only {listed(names, 20)}.")
        sample = {cell for row in rows[:: len(rows) // SAMPLE_ROWS + 1] for cell in row.cells}
        marks = proven_marks(filter(None, map(parse_number, sample)))
        decimals = Decimals(self.decimal, marks, separator, self.notes)
        lines = [row.line for row in rows]
        typed = {
            n: self._column(n, cells, lines, decimals) for n, (_, cells) in zip(names, columns)
        }
        return pd.DataFrame(typed, index=lines)

    def _column(self, name: str, cells: Sequence[str], lines: list[int], decimals: Decimals) -> Any:
        if self.missing:
            marks = {c for c in set(cells) if {c, re.sub(r"[.,]0+$", "", c)} & self.missing}
            cells = ["" if cell in marks else cell for cell in cells]
        if name in self.text:
            return pd.array([None if cell in ("", "?") else cell for cell in cells], dtype="str")
        has_codes = _CODE.search(f" {' '.join(cells)} ")
        if has_codes and (alike := _one_as_floats(cells)):
            self.notes.append(f"Read {quoted(name)} as categorical, to keep {listed(alike)} apart.")
            return self._levels(name, cells)
        if has_codes:
            with suppress(ValueError, OverflowError):
                return np.array(cells, dtype=np.int64)
        if (values := decimals.plain_values(cells)) is None:
            present = [cell for cell in dict.fromkeys(cells) if not is_missing_number(cell)]
            if not (numbers := self._numbers(name, cells, lines, present)):
                are_dates = present and all(map(is_date, present))
                dates = read_dates(name, present, self.day_first, self.notes) if are_dates else None
                return self._levels(name, cells) if dates is None else dates.reindex(cells).array
            self._note_missing(name, set(cells) - numbers.keys())
            value_of = decimals.values(name, numbers)
            values = np.array([value_of.get(cell, np.nan) for cell in cells])
        if not np.all((np.abs(values) < 2**53) & (values == np.round(values))):
            return values
        if name.lower() in ("date", "datum", "fecha") and 20_000 < min(values) <= max(values) < 6e4:
            self.notes.append(f"Read the numbers in {quoted(name)} as a spreadsheet's dates.")
            return pd.to_datetime(values, unit="D", origin="1899-12-30").as_unit("us")
        return values.astype(np.int64)

    def _numbers(
        self, name: str, cells: Sequence[str], lines: list[int], present: list[str]
    ) -> dict[str, Number]:
        """The number in each cell, or nothing if this is not a column of numbers."""
        parsed = {cell: number for cell in present if (number := parse_number(cell))}
        if not parsed:
            return {}
        unit = Counter(number.unit for number in parsed.values()).most_common(1)[0][0]
        numbers = {
            cell: number
            for cell, number in parsed.items()
            if number.unit == unit or not any(number.readings.values())
        }
        words = [cell for cell in present if cell not in numbers]
        if not words:
            if unit:
                self.notes.append(f"Dropped the unit {quoted(unit)} from {quoted(name)}.")
            return numbers
        counts = Counter(cells)
        n_words, n_numbers = (sum(counts[cell] for cell in kind) for kind in (words, numbers))
        # Levels such as 0, 1, 2, "3+" repeat, and codes such as 3101 and "PC 17" are often words.
        are_slips = n_numbers >= 2 * n_words and (
            n_words <= 2 or (len(numbers) > 10 and (len(words) <= 3 or n_numbers > 20 * n_words))
        )
        if are_slips:
            raise ValueError(
                f"line {lines[cells.index(words[0])]} has {quoted(words[0])} among the numbers"
                f" of {quoted(name)}. Correct it, or pass missing={words[0][:80]!r} to leave it out"
                f" or text={name!r} to read the column as categorical."
            )
        if n_numbers >= n_words:
            self.notes.append(
                f"Read {quoted(name)} as categorical, since it has {listed(words, 3)}."
            )
        return {}

    def _levels(self, name: str, cells: Sequence[str]) -> Any:
        counts = Counter(cells)
        missing = missing_words(counts)
        self._note_missing(name, missing)
        levels = {cell: count for cell, count in counts.items() if cell not in missing}
        spelling = usual_spellings(name, levels, self.notes)
        return pd.array([spelling.get(cell) for cell in cells], dtype="str")

    def _note_missing(self, name: str, marks: set[str]) -> None:
        if marks := marks - {""}:
            self.notes.append(f"In {quoted(name)}, read {listed(sorted(marks))} as missing.")


def _one_as_floats(cells: Sequence[str]) -> list[str]:
    """Two strings of digits, such as 01234 and 1234, that would become the same number."""
    seen: dict[float, str] = {}
    codes = (cell for cell in cells if cell.removeprefix("-").isdecimal())
    return next(([seen[float(c)], c] for c in codes if seen.setdefault(float(c), c) != c), [])
