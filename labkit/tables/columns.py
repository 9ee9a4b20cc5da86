"""Giving each column its type: numbers, dates or words."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from labkit.arrays import Floats
from labkit.tables.dates import is_date, read_dates, serial_dates
from labkit.tables.decimals import Decimals
from labkit.tables.levels import usual_spellings
from labkit.tables.missing import is_missing_number, missing_words
from labkit.tables.notes import listed, quoted
from labkit.tables.numbers import Number, parse_number


@dataclass
class ColumnReader:
    lines: Sequence[int]
    decimals: Decimals
    missing: Collection[str]
    day_first: bool | None
    notes: list[str]

    def read(self, name: str, cells: Sequence[str], as_text: bool) -> pd.Series:
        if self.missing:
            marks = {c for c in set(cells) if {c, re.sub(r"[.,]0+$", "", c)} & {*self.missing}}
            cells = ["" if cell in marks else cell for cell in cells]
        if as_text:
            return pd.Series([None if cell in ("", "?") else cell for cell in cells], dtype="str")
        if (values := self.decimals.plain_values(cells)) is not None:
            return self._numeric(name, values)
        counts = Counter(cells)
        present = [cell for cell in counts if not is_missing_number(cell)]
        if numbers := self._numbers(name, cells, present, counts):
            self._note_missing(name, counts.keys() - numbers.keys())
            value_of = self.decimals.values(name, numbers)
            return self._numeric(name, np.array([value_of.get(cell, np.nan) for cell in cells]))
        if present and all(map(is_date, present)):
            dates = read_dates(name, present, self.day_first, self.notes)
            if dates is not None:
                return pd.Series(dates, index=present).reindex(cells).reset_index(drop=True)
        return self._words(name, cells, counts)

    def _numbers(
        self, name: str, cells: Sequence[str], present: list[str], counts: Counter[str]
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
        n_words, n_numbers = (sum(counts[cell] for cell in kind) for kind in (words, numbers))
        # Levels such as 0, 1, 2, "3+" repeat, and codes such as 3101 and "PC 17" are often words.
        are_slips = n_numbers >= 2 * n_words and (
            n_words <= 2 or (len(numbers) > 10 and (len(words) <= 3 or n_numbers > 20 * n_words))
        )
        if are_slips:
            raise ValueError(
                f"line {self.lines[cells.index(words[0])]} has {quoted(words[0])} among the numbers"
                f" of {quoted(name)}. Correct it, or pass missing={words[0][:80]!r} to leave it out"
                f" or text={name!r} to read the column as words."
            )
        if n_numbers >= n_words:
            self.notes.append(f"Read {quoted(name)} as words, since it has {listed(words, 3)}.")
        return {}

    def _numeric(self, name: str, values: Floats) -> pd.Series:
        are_whole = np.all((np.abs(values) < 2**53) & (values == np.round(values)))
        numbers = pd.Series(values.astype(np.int64) if are_whole else values)
        if (dates := serial_dates(name, numbers)) is None:
            return numbers
        self.notes.append(f"Read the numbers in {quoted(name)} as a spreadsheet's dates.")
        return dates

    def _words(self, name: str, cells: Sequence[str], counts: Counter[str]) -> pd.Series:
        missing = missing_words(counts)
        self._note_missing(name, missing)
        levels = {cell: count for cell, count in counts.items() if cell not in missing}
        spelling = usual_spellings(name, levels, self.notes)
        return pd.Series([spelling.get(cell) for cell in cells], dtype="str")

    def _note_missing(self, name: str, marks: set[str]) -> None:
        if marks := marks - {""}:
            self.notes.append(f"In {quoted(name)}, read {listed(sorted(marks))} as missing.")
