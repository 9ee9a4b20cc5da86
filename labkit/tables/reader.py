"""From a file to a DataFrame: split it into cells, find the table, and type each column."""

import encodings
import re
import warnings
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from labkit.tables.arff import is_arff, split_arff
from labkit.tables.columns import ColumnReader
from labkit.tables.delimited import split_text
from labkit.tables.files import OLD_EXCEL, ZIP, as_text, read_bytes
from labkit.tables.layout import find_table
from labkit.tables.notes import Guess, GuessWarning
from labkit.tables.totals import without_totals
from labkit.tables.workbooks import split_workbook


def read_table(
    path: str | Path,
    *,
    header: bool | None = None,
    skip: int = 0,
    sep: str | None = None,
    decimal: str | None = None,
    missing: str | Collection[str] = (),
    text: str | Collection[str] = (),
    day_first: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read delimited or aligned text, an Excel workbook or ARFF, with numbers as numbers.

    The file may be gzipped, or alone in a zip.
    `table.attrs["notes"]` lists what was skipped or changed. A guess also gives a warning, and a
    fault a ValueError; both name the argument that settles the matter:

    header     whether the table's first line names the columns
    skip       how many lines at the top of the file to ignore
    sep        the character between cells; " " stands for any run of spaces and tabs
    decimal    "." or ",": the decimal mark in columns, such as 25.461, that allow both
    missing    further cells that mean "no value", such as "-999"
    text       columns to keep categorical, exactly as they are written
    day_first  whether 01/02/2024 is in February
    sheet      the name of a workbook's sheet
    encoding   such as "cp1252"
    """
    for name, value, is_valid, wanted in [
        ("header", header, isinstance(header, bool), "True or False"),  # pandas's 0 means True
        ("skip", skip, isinstance(skip, int) and skip >= 0, "a number of lines"),
        ("sep", sep, re.fullmatch(r'[^"\r\n]', str(sep)), "one character, and no quote"),
        ("decimal", decimal, decimal in (".", ","), "'.' or ','"),
        ("encoding", encoding, encodings.search_function(str(encoding).lower()), "a known one"),
    ]:
        if value is not None and not is_valid:
            raise ValueError(f"{name} must be {wanted}, not {value!r}.")
    path = Path(path).expanduser()
    notes: list[str] = []
    reader = ColumnReader(decimal, _as_set(missing), _as_set(text), day_first, notes)
    try:
        contents = read_bytes(path)
        is_workbook = contents.startswith((ZIP, OLD_EXCEL))
        source = "" if is_workbook else as_text(contents, encoding, notes)
        if is_arff(source):  # it declares what other formats leave to be guessed
            names, rows, categorical = split_arff(source)
            table = replace(reader, decimal=".", text=reader.text | categorical).read(names, rows)
        else:
            if is_workbook:
                grid = split_workbook(contents, sheet, sep, skip, notes)
            else:
                grid = split_text(source, sep, skip, notes)
            names, rows = find_table(grid, header, notes)
            read = partial(reader.read, names, separator=grid.separator)
            table = without_totals(rows, read, notes)
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}: {error}") from None
    table = table.reset_index(drop=True)
    for note in notes:
        if isinstance(note, Guess):
            warnings.warn(note, GuessWarning, stacklevel=2)
    table.attrs["notes"] = list(map(str, notes))
    return table


def _as_set(cells: str | Collection[str]) -> set[str]:
    return set(map(str, cells if pd.api.types.is_list_like(cells) else [cells]))
