"""Splitting text into cells, at whichever separator it uses."""

import csv
import re
from collections.abc import Iterator

from labkit.tables.grid import Grid, Row, filled_rows, fits, require_few_cells, usual_width
from labkit.tables.numbers import is_number

SPACES, ALIGNED = " ", "  "  # any run of spaces and tabs; a tab or at least two spaces
_MARKS = ["\t", ";", "|", ","]  # the comma is last because it is the likeliest inside a cell
_SAMPLE_LINES = 300
_CELL = {
    SPACES: re.compile(r'"([^"]*)"(?!\S)|\'([^\']*)\'(?!\S)|(\S+)'),
    ALIGNED: re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \S+)*)'),
}
_DECORATION = re.compile(r"\s*(```.*|[-=+|: ]*[-=]{3}[-=+|: ]*)\s*")  # fences and rules
_SEVERAL_CELLS = re.compile(r"[-\d.,]*\d\.? [-\d.,]*\d\.?( .*)?|.*\S(  +|\t)\S.*")


def split_text(lines: list[str], separator: str | None, skip: int) -> Grid:
    lines = ["\n" if i < skip or _DECORATION.fullmatch(s) else s for i, s in enumerate(lines)]
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):  # Excel's convention
        lines[0], separator = "\n", separator or declared[1]
    separator = separator or _find_separator([s for s in lines if s.strip()][:_SAMPLE_LINES])
    if separator in _MARKS:
        require_few_cells(sum(line.count(separator) for line in lines))
    return Grid(filled_rows(_split(lines, separator)), separator)


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator in _CELL:
        for number, line in enumerate(lines, 1):
            line = re.sub(r"^\s*([#%])\s+", r"\1", line)  # "# x y" names two columns
            yield number, ["".join(parts) for parts in _CELL[separator].findall(line)]
        return
    # An open quote swallows all that follows it, so see whether a last, empty line survives.
    reader = csv.reader([*lines, "\n"], delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells and reader.line_num > len(lines):
                raise csv.Error
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise ValueError(f'line {number} has an endless cell. Is a closing " missing?') from None


def _find_separator(lines: list[str]) -> str:
    """The separator that gives most rows the same number of cells."""
    splits = {separator: _trial_split(lines, separator) for separator in [*_MARKS, *_CELL]}
    agreeing = {separator: _agreeing_rows(rows) for separator, rows in splits.items()}
    mark = max(_MARKS, key=agreeing.__getitem__)
    is_aligned = agreeing[ALIGNED] > agreeing[SPACES] and not _is_unsplit(splits[ALIGNED])
    blanks = ALIGNED if is_aligned else SPACES
    if not agreeing[mark]:
        return blanks if 2 * agreeing[blanks] >= len(lines) else ","
    # Blanks may win only if they explain the marks: as padding, decimal commas or quoted text.
    marked = [cell for row in splits[blanks][-20:] for cell in row.cells if mark in cell]
    if not all(is_number(cell) or " " in cell for cell in marked):
        return mark
    if _is_unsplit(splits[mark]) and agreeing[blanks] >= 0.9 * agreeing[mark]:
        return blanks
    return blanks if agreeing[blanks] > agreeing[mark] else mark


def _trial_split(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    try:
        for number, cells in _split(lines, separator):
            rows += filled_rows([(number, cells)])
    except ValueError:
        pass  # the sample may end inside a quoted cell; a real fault recurs in the full split
    return rows


def _agreeing_rows(rows: list[Row]) -> int:
    width = usual_width(rows) if rows else 0
    return sum(fits(row, width) for row in rows) if width > 1 else 0


def _is_unsplit(rows: list[Row]) -> bool:
    """Whether most rows have a cell that looks like several."""
    several = [any(_SEVERAL_CELLS.fullmatch(c) and not is_number(c) for c in r.cells) for r in rows]
    return 2 * sum(several) > len(rows)
