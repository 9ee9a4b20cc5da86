"""What a table's rows look like, so that a row of another kind stands out."""

import re
from collections import Counter
from itertools import pairwise

from labkit.tables.dates import is_date
from labkit.tables.grid import Row, fits
from labkit.tables.levels import plain
from labkit.tables.missing import is_missing_number
from labkit.tables.numbers import is_number


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


class Profile:
    def __init__(self, sample: list[Row], width: int) -> None:
        self.width = width
        rows = [row.cells for row in sample if fits(row, width)]
        if rows.count(rows[0]) <= len(rows) / 4 and rows[0] not in rows[1:3]:
            # Files joined end to end repeat their header, whose names are not therefore levels.
            rows[1:] = [cells for cells in rows if cells != rows[0]]
        columns = list(zip(*rows))[:width]
        self.counts = [Counter(map(plain, filter(None, cells))) for cells in columns]
        # The lower half is clear of titles and headers.
        lower = [cells[len(cells) // 2 :] for cells in columns]
        self.used = [i for i, cells in enumerate(lower) if 2 * cells.count("") <= len(cells)]
        self.numeric = [i for i, cells in enumerate(lower) if _mostly_values(cells)]
        self.repeating = [
            i for i, counts in enumerate(self.counts) if max(counts.values(), default=0) > 1
        ]

    def is_full(self, row: Row) -> bool:
        """Whether the row spans the table, as a title or a row of group labels does not."""
        if not fits(row, self.width):
            return False
        filled = sum(bool(row.cells[i]) for i in self.used)
        unnamed_index = len(self.used) == 2 and filled == 1 and not row.cells[self.used[0]]
        return 2 * filled > len(self.used) or unnamed_index

    def is_data(self, row: Row) -> bool:
        """Whether it has numbers where the others do or, failing that, shares their words."""
        if not fits(row, self.width):
            return False
        cells = [row.cells[i] for i in self.numeric if not is_missing_number(row.cells[i])]
        if cells:
            return 2 * sum(map(is_value, cells)) > len(cells) and not self.is_numbering(row)
        if self.numeric and all(row.cells[i] for i in self.numeric):
            return True
        shared = sum(self.recurs(row, i) for i in self.repeating)
        return shared > 0 and 3 * shared >= len(self.repeating)

    def odd_cells(self, row: Row) -> int:
        """How many of its cells are words among numbers, or new among a few levels."""
        few_levels = [i for i, seen in enumerate(self.counts) if 2 * len(seen) <= seen.total()]
        columns = {*self.numeric, *few_levels}
        return sum(not is_value(row.cells[i]) and not self.recurs(row, i) for i in columns)

    def recurs(self, row: Row, column: int) -> bool:
        return self.counts[column][plain(row.cells[column])] > 1

    def is_numbering(self, row: Row) -> bool:
        """Whether its numbers are names: 0, 1, 2, ... from pandas, or years or wavelengths."""
        columns = [i for i in range(self.width) if is_value(row.cells[i])]
        if len(columns) < 2 or not all(re.fullmatch(r"\d{1,4}", row.cells[i]) for i in columns):
            return False
        names = [int(row.cells[i]) for i in columns]
        steps = {after - before for before, after in pairwise(names)}
        are_new = 2 * sum(self.recurs(row, i) for i in columns) <= len(columns)
        if steps == {1} and names[0] == 0:
            is_unlikely = len(names) > 2 or any("." in cell for cell in self.counts[0])
            return len(names) > 4 or not row.cells[0] or (are_new and is_unlikely)
        are_years = steps <= {1, 5, 10} and 1900 <= names[0] < names[-1] <= 2100
        is_scale = len(names) > 3 and 100 <= names[0] < names[-1]
        return are_new and len(steps) == 1 and (are_years or is_scale)


def _mostly_values(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if not is_missing_number(cell)]
    return 3 * sum(map(is_value, present)) > 2 * len(present)
