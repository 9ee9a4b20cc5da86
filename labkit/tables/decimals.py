"""Settling whether 25.461 is about twenty-five or about twenty-five thousand."""

from collections.abc import Iterable, Mapping

from labkit.tables.notes import Guess, quoted
from labkit.tables.numbers import Number, parse_number, proven_marks

_USUAL_MARK = {",": ".", ";": ","}  # spreadsheets pair each separator with a decimal mark


class Decimals:
    """Evidence counts in this order: the column, the user, the other columns, the separator."""

    def __init__(
        self, sample: Iterable[str], separator: str | None, chosen: str | None, notes: list[str]
    ) -> None:
        self._in_file = proven_marks([n for n in map(parse_number, set(sample)) if n])
        self._separator, self._chosen, self._notes = separator, chosen, notes
        # A workbook stores numbers, not their spelling, so its points are never in doubt.
        self.doubts_points = separator is not None and (
            chosen == "," or "," in self._in_file or (separator == ";" and not self._in_file)
        )

    def values(self, name: str, numbers: Mapping[str, Number]) -> dict[str, float]:
        doubtful = [cell for cell, number in numbers.items() if number.is_ambiguous]
        if self._separator is None:
            doubtful = [cell for cell in doubtful if "," in cell]
        mark = self._mark(name, doubtful[0], numbers) if doubtful else "."
        settled = set(doubtful)
        return {
            cell: number.readings[mark] if cell in settled else next(iter(number.readings.values()))
            for cell, number in numbers.items()
        }

    def _mark(self, name: str, cell: str, numbers: Mapping[str, Number]) -> str:
        in_column = proven_marks(list(numbers.values()))
        if len(in_column) == 1:
            return in_column.pop()
        if self._chosen:
            return self._chosen
        if "." in cell and not in_column and not self.doubts_points:
            return "."
        readings = {mark: f"{value:g}" for mark, value in numbers[cell].readings.items()}
        if len(self._in_file) == 1 and not in_column:
            (mark,) = self._in_file
            reason = f"other columns have a decimal {'comma' if mark == ',' else 'point'}"
        elif (
            not self._in_file and not in_column and ("." in cell or self._separator in _USUAL_MARK)
        ):
            mark = "." if "." in cell else _USUAL_MARK[str(self._separator)]
            reason = "that is usual in such a file"
        else:
            raise ValueError(
                f"{quoted(cell)} in {quoted(name)} is ambiguous. Pass decimal='.' if it means "
                f"{readings['.']}, or decimal=',' if it means {readings[',']}."
            )
        other = "," if mark == "." else "."
        self._notes.append(
            Guess(
                f"In {quoted(name)}, read {quoted(cell)} as {readings[mark]}, since {reason}. "
                f"If it means {readings[other]}, pass decimal={other!r}."
            )
        )
        return mark
