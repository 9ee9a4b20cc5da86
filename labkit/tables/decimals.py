"""Settling whether 25.461 is about twenty-five or about twenty-five thousand."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from labkit.arrays import Floats
from labkit.tables.notes import Guess, quoted
from labkit.tables.numbers import Number, parse_number, proven_marks

_USUAL_MARK = {",": ".", ";": ","}  # spreadsheets pair each separator with a decimal mark
_OTHER = {".": ",", ",": "."}


class Decimals:
    """Evidence counts in this order: the column, the user, the other columns, the separator."""

    def __init__(
        self, sample: Iterable[str], separator: str | None, chosen: str | None, notes: list[str]
    ) -> None:
        self._in_file = proven_marks([n for n in map(parse_number, set(sample)) if n])
        self._separator, self._chosen, self._notes = separator, chosen, notes
        self._doubts_points = (
            chosen == ","
            or "," in self._in_file
            or (separator in (";", None) and not self._in_file)
        )

    def plain_values(self, cells: Sequence[str]) -> Floats | None:
        """A short cut, many times quicker, for a column of bare numbers that leaves no doubt."""
        joined = f" {' '.join(cells)} "
        if re.search(r"[^-+.,\deE ]", joined):
            return None
        mark = "," if "," in joined else "."
        is_proven = mark not in joined or re.search(rf"[{mark}](?!\d{{3}} )| -?0[{mark}]", joined)
        if not is_proven and (mark == "," or self._doubts_points or _looks_grouped(joined)):
            return None
        if mark == "," and "." in joined:
            return None
        with suppress(ValueError):
            return np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
        return None

    def values(self, name: str, numbers: Mapping[str, Number]) -> dict[str, float]:
        doubtful = next((cell for cell, number in numbers.items() if number.is_ambiguous), None)
        mark = self._mark(name, doubtful, numbers) if doubtful else "."
        return {
            cell: number.readings[mark if mark in number.readings else _OTHER[mark]]
            for cell, number in numbers.items()
        }

    def _mark(self, name: str, cell: str, numbers: Mapping[str, Number]) -> str:
        in_column = proven_marks(list(numbers.values()))
        if len(in_column) == 1:
            return in_column.pop()
        if self._chosen:
            return self._chosen
        reading = {mark: f"{value:g}" for mark, value in numbers[cell].readings.items()}
        written = "." if "." in cell else ","
        if in_column or len(self._in_file) > 1:
            mark = None
        elif _looks_grouped(f" {' '.join(numbers)} "):
            mark, reason = _OTHER[written], "its smaller numbers are whole"
        elif written == "." and not self._doubts_points:
            return "."
        elif self._in_file:
            (mark,) = self._in_file
            reason = f"other columns have a decimal {'comma' if mark == ',' else 'point'}"
        else:
            mark = "." if written == "." else _USUAL_MARK.get(str(self._separator))
            reason = "that is usual in such a file"
        if mark is None:
            raise ValueError(
                f"{quoted(cell)} in {quoted(name)} is ambiguous. Pass decimal='.' if it means "
                f"{reading['.']}, or decimal=',' if it means {reading[',']}."
            )
        took = f"In {quoted(name)}, read {quoted(cell)} as {reading[mark]}, since {reason}."
        other = _OTHER[mark]
        self._notes.append(Guess(f"{took} If it means {reading[other]}, pass decimal={other!r}."))
        return mark


def _looks_grouped(joined: str) -> bool:
    """Whoever wrote 1.200 to three decimals would have written 850 as 850.000."""
    return bool(re.search(r"[.,]\d\d0 ", joined) and re.search(r" -?[1-9]\d{0,2} ", joined))
