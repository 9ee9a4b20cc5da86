"""From a file to a DataFrame: split it into cells, find the table, and type each column."""

import codecs
import re
import warnings
from collections.abc import Collection
from io import StringIO
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes

from labkit.tables.arff import is_arff, split_arff
from labkit.tables.columns import ColumnReader
from labkit.tables.decimals import Decimals
from labkit.tables.delimited import split_text
from labkit.tables.grid import MAX_BYTES
from labkit.tables.header import column_names
from labkit.tables.layout import SAMPLE_ROWS, find_table
from labkit.tables.notes import Guess, GuessWarning, listed
from labkit.tables.totals import without_subtotals, without_totals
from labkit.tables.workbooks import is_workbook, split_workbook

# A table has too little prose to tell code pages apart: given them all, the library takes
# accented UTF-8 for Korean. Its usual threshold also rejects a table for its punctuation.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_INVISIBLE = re.compile(r"[\0\x1a\u200b\ufeff]|\x1b\[[\d;]*m")  # padding, marks and colours
_CONTROL = re.compile(r"[\x01-\x08]")
_MARKUP = re.compile(r'\s*(\[\s*[\[{]|\{\s*"|\{\\rtf|<[!?]|<html|<table|%PDF)', re.IGNORECASE)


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

    `table.attrs["notes"]` lists what was skipped or changed. A guess also gives a warning, and a
    fault a ValueError; both name the argument that settles the matter:

    header     whether the table's first line names the columns
    skip       how many lines at the top of the file to ignore
    sep        the character between cells; " " stands for any run of spaces and tabs
    decimal    "." or ",": the decimal mark in columns, such as 25.461, that allow both
    missing    further cells that mean "no value", such as "-999"
    text       columns to keep as words, exactly as they are written
    day_first  whether 01/02/2024 is in February
    sheet      the name of a workbook's sheet
    encoding   such as "cp1252"
    """
    _check_arguments(header, skip, sep, decimal, encoding)
    path, text = Path(path).expanduser(), _as_set(text)
    notes: list[str] = []
    try:
        contents = _contents(path)
        if is_workbook(contents):
            grid = split_workbook(contents, sheet, sep, skip, notes)
        elif is_arff(lines := _lines(contents, encoding, notes)):
            grid, declared_words = split_arff(lines)
            header, text = True, text | set(declared_words)
        else:
            grid = split_text(lines, sep, skip, notes)
        header_cells, body = find_table(grid, header, notes)

        columns = list(zip(*(row.cells for row in body)))
        kept = [
            i for i, cells in enumerate(columns) if any(cells) or (header_cells and header_cells[i])
        ]
        names = column_names(header_cells and [header_cells[i] for i in kept], len(kept))
        if unknown := text - set(names):
            raise ValueError(
                f"it has no column {listed(sorted(unknown))}, only {listed(names, 20)}."
            )
        sample = (cell for row in body[:: len(body) // SAMPLE_ROWS + 1] for cell in row.cells)
        decimals = Decimals(sample, grid.separator, decimal, notes)
        reader = ColumnReader([r.line for r in body], decimals, _as_set(missing), day_first, notes)
        table = pd.DataFrame(
            {name: reader.read(name, columns[i], name in text) for name, i in zip(names, kept)}
        )
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}: {error}") from None
    table = without_subtotals(table, reader.lines, notes)
    table = without_totals(table, reader.lines, notes).reset_index(drop=True)
    for note in notes:
        if isinstance(note, Guess):
            warnings.warn(note, GuessWarning, stacklevel=2)
    table.attrs["notes"] = list(map(str, notes))
    return table


def _check_arguments(
    header: bool | None, skip: int, sep: str | None, decimal: str | None, encoding: str | None
) -> None:
    if header is not None and not isinstance(header, bool):  # pandas's header=0 means True
        raise ValueError(f"header must be True or False, not {header!r}.")
    if not isinstance(skip, int) or skip < 0:
        raise ValueError(f"skip must be a number of lines, not {skip!r}.")
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"sep must be one character, and not a quote or a line end; got {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}; try 'utf-8' or 'cp1252'.") from None


def _as_set(cells: str | Collection[str]) -> set[str]:
    return set(map(str, cells if pd.api.types.is_list_like(cells) else [cells]))


def _contents(path: Path) -> bytes:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name one of the files in it.")
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path.name!r} in {path.absolute().parent}.")
    with path.open("rb") as file:
        contents = file.read(MAX_BYTES + 1)
    if len(contents) > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB. Take a sample.")
    return contents


def _lines(contents: bytes, encoding: str | None, notes: list[str]) -> list[str]:
    matches = from_bytes(
        contents, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=99
    )
    # Almost any bytes are valid cp1252, while few are valid Unicode by accident.
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    if match is None:
        raise ValueError(
            f"it is neither a workbook nor text in {encoding or 'a usual encoding'}. "
            "Save it as CSV in UTF-8, or pass encoding='NAME'."
        )
    if not encoding and not match.encoding.startswith("utf"):
        notes.append(f"Read it as {match.encoding}. If letters look wrong, pass encoding='NAME'.")
    text = _INVISIBLE.sub("", str(match))
    if _CONTROL.search(text):
        raise ValueError("it is a binary file, not a table. Save it as CSV.")
    if _MARKUP.match(text):
        raise ValueError("it is JSON, a web page or a document, not a table. Save it as CSV.")
    return StringIO(text, newline=None).readlines() or [""]
