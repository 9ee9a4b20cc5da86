"""Splitting text into cells, at whichever separator it uses."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, zip_longest

from labkit.tables.files import MAX_CELLS, require_few_cells
from labkit.tables.grid import SAMPLE_ROWS, Grid, Row, filled_rows, fits, usual_width
from labkit.tables.notes import Guess
from labkit.tables.numbers import is_number

SPACES, ALIGNED = " ", "  "  # any run of spaces and tabs; a tab or at least two spaces
_MARKS = ["\t", ";", "|", ","]  # the comma is last because it is the likeliest inside a cell
_CELL = {
    SPACES: re.compile(r'"([^"]*)"(?!\S)|\'([^\']*)\'(?!\S)|(\S+)'),
    ALIGNED: re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \S+)*)'),
}
_FENCE_OR_RULE = re.compile(r"(?m)^[ \t]*+(```.*|(?=[-=+|: ]*[-=]{3})[-=+|: ]++\t*)$")
_SEVERAL_CELLS = re.compile(r"[-\d.,]*\d\.? [-\d.,]*\d\.?( .*)?|.*\S(  +|\t)\S.*")
_NAME_ABOVE_DECIMALS = re.compile(r"(?=[^,]*,)[^\W\d][^,\n]*(?:\n-?\d+(?:,\d+)?)++")


def split_text(text: str, separator: str | None, skip: int, notes: list[str]) -> Grid:
    *skipped, text = f"{text}\n".split("\n", skip)
    if declared := re.match(r'"?sep=(.)"?[ \t]*\n', text, re.IGNORECASE):  # Excel's convention
        text, separator = text[declared.end() - 1 :], separator or declared[1]
    text = "\n" * len(skipped) + _FENCE_OR_RULE.sub("", text)
    sample = [line[0] for line in islice(re.finditer(r"(?m)^(?=.*\S).*\n", text), SAMPLE_ROWS)]
    found = separator or _find_separator(sample)
    # Count before splitting, which costs a hundred bytes a cell.
    if found in _CELL:
        require_few_cells(sum(1 for _ in islice(_CELL[found].finditer(text), MAX_CELLS + 1)))
    else:
        require_few_cells(text.count(found) + text.count("\n") - text.count("\n\n"))
    lines = re.findall(r".*\n", text)
    if not separator and found == "," and _NAME_ABOVE_DECIMALS.fullmatch(text.strip()):
        took = "Took it for one column of numbers with commas in them."
        notes.append(Guess(f"{took} If it is two columns under a title, pass sep=','."))
        found = ";"
    elif not separator and found in _CELL and (gutters := _needed_gutters(sample, lines)):
        lines, found = [_widened(line, gutters) for line in lines], ALIGNED
    return Grid(filled_rows(_split(lines, found)), found)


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


def _needed_gutters(sample: list[str], lines: list[str]) -> list[int]:
    """Where the columns start, if a lone space stands both within cells and between them."""
    if any(_agreeing_rows(_trial_split(sample, blanks)) == len(sample) for blanks in _CELL):
        return []
    # "x" marks a place with data, and "h" one with just a heading, such as the (cm) after a name.
    places = zip_longest(*filter(str.strip, lines), fillvalue=" ")
    ink = "".join("x" if "".join(p[1:]).strip() else "h" if p[0].strip() else " " for p in places)
    gutters = [column.start() for column in re.finditer("h*x[hx]*", ink)]
    rows = _trial_split([_widened(line, gutters) for line in sample], ALIGNED)
    is_clean = all(len(row.cells) == len(gutters) and not _is_unsplit([row]) for row in rows)
    return gutters if is_clean and len(gutters) > 1 and "  " in "".join(sample) else []


def _widened(line: str, gutters: list[int]) -> str:
    return " ".join(line[start:end] for start, end in pairwise([0, *gutters, len(line)]))


def _trial_split(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(ValueError):  # the sample may end inside a quote; a real fault recurs later
        for numbered_cells in _split(lines, separator):
            rows += filled_rows([numbered_cells])
    return rows


def _agreeing_rows(rows: list[Row]) -> int:
    width = usual_width(rows) if rows else 0
    return sum(fits(row, width) for row in rows) if width > 1 else 0


def _is_unsplit(rows: list[Row]) -> bool:
    """Whether most rows have a cell that looks like several."""
    several = [any(_SEVERAL_CELLS.fullmatch(c) and not is_number(c) for c in r.cells) for r in rows]
    return 2 * sum(several) > len(rows)
