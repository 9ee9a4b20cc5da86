"""Settling whether 25.461 is about twenty-five or about twenty-five thousand."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from labkit.arrays import Floats
from labkit.tables.notes import Guess
from labkit.tables.numbers import Number, proven_marks
from labkit.wording import quoted

_USUAL_MARK = {",": ".", ";": ","}  # spreadsheets pair each separator with a decimal mark
_OTHER = {".": ",", ",": "."}


@dataclass
class Decimals:
    """Evidence counts in this order: the column, the user, the other columns, the separator."""

    chosen: str | None
    in_file: set[str]
    separator: str | None
    notes: list[str]

    def plain_values(self, cells: Sequence[str]) -> Floats | None:
        """A short cut, many times quicker, for a column of bare numbers that leaves no doubt."""
        joined = f" {' '.join(cells)} "
        mark = "," if "," in joined else "."
        if re.search(rf"[^-+\deE {mark}]", joined):
            return None
        is_proven = mark not in joined or re.search(rf"[{mark}](?!\d{{3}} )| -?0[{mark}]", joined)
        if is_proven or self._likeliest(mark, joined) == (mark, None):
            with suppress(ValueError):
                return np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
        return None

    def values(self, name: str, numbers: Mapping[str, Number]) -> dict[str, float]:
        cell = next((cell for cell, number in numbers.items() if number.is_ambiguous), None)
        in_column = proven_marks(numbers.values())
        mark = max(in_column, default=".")
        if cell and len(in_column) != 1:
            reading = {mark: f"{value:g}" for mark, value in numbers[cell].readings.items()}
            mark, reason = self._likeliest("." if "." in cell else ",", f" {' '.join(numbers)} ")
            if not mark or (in_column and not self.chosen):
                raise ValueError(
                    f"{quoted(cell)} in {quoted(name)} is ambiguous. Pass decimal='.' if it means "
                    f"{reading['.']}, or decimal=',' if it means {reading[',']}."
                )
            if reason:
                other = _OTHER[mark]
                took = f"In {quoted(name)}, read {quoted(cell)} as {reading[mark]}, since {reason}."
                advice = f"If it means {reading[other]}, pass decimal={other!r}."
                self.notes.append(Guess(f"{took} {advice}"))
        return {c: n.readings.get(mark, max(n.readings.values())) for c, n in numbers.items()}

    def _likeliest(self, written: str, column: str) -> tuple[str, str | None]:
        """The decimal mark, if there is a likelier one, and the reason if it is in doubt."""
        if self.chosen or len(self.in_file) > 1:
            return self.chosen or "", None
        if self.in_file == {written} == {"."} and self.separator:
            return ".", None
        if re.search(r"[.,]\d\d0 ", column) and re.search(r" -?[1-9]\d{0,2} ", column):
            if self.separator == "," and not self.in_file:
                return ".", "that is usual in such a file"
            # Whoever wrote 1.200 to three decimals would have written 850 as 850.000.
            return _OTHER[written], "its smaller numbers are whole"
        for mark in self.in_file:
            reason = f"other columns have a decimal {'comma' if mark == ',' else 'point'}"
            return mark, None if mark == written == "." else reason
        if written == "." and self.separator not in (";", None):
            return ".", None
        mark = "." if written == "." else _USUAL_MARK.get(str(self.separator), "")
        return mark, "that is usual in such a file"
