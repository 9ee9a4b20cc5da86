"""Splitting text into cells, at whichever separator it uses."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from labkit.tables.grid import (
    MAX_CELLS,
    SAMPLE_ROWS,
    Grid,
    Row,
    filled_rows,
    fits,
    require_few_cells,
    usual_width,
)
from labkit.tables.notes import Guess
from labkit.tables.numbers import is_number

SPACES, ALIGNED = " ", "  "  # any run of spaces and tabs; a tab or at least two spaces
_MARKS = ["\t", ";", "|", ","]  # the comma is last because it is the likeliest inside a cell
_CELL = {
    SPACES: re.compile(r'"([^"]*)"(?!\S)|\'([^\']*)\'(?!\S)|(\S+)'),
    ALIGNED: re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \S+)*)'),
}
_DECORATION = re.compile(
    r"(?m)^[ \t]*+(```.*|(?=[-=+|: ]*[-=]{3})[-=+|: ]++\t*)$"
)  # fences and rules
_SEVERAL_CELLS = re.compile(r"[-\d.,]*\d\.? [-\d.,]*\d\.?( .*)?|.*\S(  +|\t)\S.*")
_NAME_ABOVE_DECIMALS = re.compile(r"(?=[^,]*,)[^\W\d][^,\n]*(?:\n-?\d+(?:,\d+)?)++")


def split_text(text: str, separator: str | None, skip: int, notes: list[str]) -> Grid:
    *skipped, text = f"{text}\n".split("\n", skip)
    if declared := re.match(r'"?sep=(.)"?[ \t]*\n', text, re.IGNORECASE):  # Excel's convention
        text, separator = text[declared.end() - 1 :], separator or declared[1]
    text = "\n" * len(skipped) + _DECORATION.sub("", text)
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
    """The places that are blank in every line, if only they give all lines the same cells.

    A lone space may stand both within a cell and, after a column's longest cell, between two.
    """
    if any(_agreeing_rows(_trial_split(sample, blanks)) == len(sample) for blanks in _CELL):
        return []
    heading, *body = filter(str.strip, lines)
    inked = {i for line in body for i, letter in enumerate(line) if not letter.isspace()}
    used = inked | {i for i, letter in enumerate(heading) if not letter.isspace()}
    starts = sorted(i for i in used if i - 1 not in used)
    # A word with nothing below it, such as (cm), belongs to the name on its left.
    spans = pairwise([*starts, max(used) + 1])
    gutters = [start for start, end in spans if not inked.isdisjoint(range(start, end))]
    rows = _trial_split([_widened(line, gutters) for line in sample], ALIGNED)
    is_clean = all(len(row.cells) == len(gutters) and not _is_unsplit([row]) for row in rows)
    return gutters if is_clean and len(gutters) > 1 and "  " in "".join(sample) else []


def _widened(line: str, gutters: list[int]) -> str:
    return " ".join(line[start:end] for start, end in pairwise([0, *gutters, len(line)]))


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
