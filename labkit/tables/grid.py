"""A file's cells as text, before anything is known about what they mean."""

from collections.abc import Iterable
from typing import NamedTuple

SAMPLE_ROWS = 300


class Row(NamedTuple):
    line: int  # counted from 1, as an editor or a spreadsheet shows it
    cells: list[str]


class Grid(NamedTuple):
    rows: list[Row]
    separator: str | None = None  # None for a workbook


def filled_rows(numbered_cells: Iterable[tuple[int, list[str]]]) -> list[Row]:
    """The rows that hold something, without the spaces around their cells."""
    rows = (Row(line, [cell.strip() for cell in cells]) for line, cells in numbered_cells)
    return [row for row in rows if any(row.cells)]


def usual_width(rows: list[Row]) -> int:
    """How many columns most rows have, not counting those that are always empty at the end."""
    lengths = [len(row.cells) for row in rows]
    several = [length for length in lengths if length > 1]
    # A title has one cell and may run to many lines, but it does not end the file.
    if 1 not in lengths[-2:] or 2 * len(several) >= len(lengths):
        lengths = several or lengths
    usual = max(dict.fromkeys(lengths), key=lengths.count)
    usual_rows = (row.cells for row in rows if len(row.cells) == usual)
    return max(column for cells in usual_rows for column, cell in enumerate(cells, 1) if cell)


def fits(row: Row, width: int) -> bool:
    return len(row.cells) >= width and not any(row.cells[width:])
