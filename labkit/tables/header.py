"""Telling titles, the header and a row of units from the first row of data."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from labkit.tables.delimited import ALIGNED, SPACES
from labkit.tables.grid import Grid, Row, fits
from labkit.tables.missing import is_missing_number
from labkit.tables.notes import Guess
from labkit.tables.profile import Profile, is_value
from labkit.wording import counted, listed, quoted

_MOST_TITLE_ROWS = 150
_UNIT = re.compile(
    r"[(\[].*|.{0,6}[/%°$£€²³].{0,6}|-|[kcmµμn]?(m|g|l|s|L|W|V|Hz|Pa|N|J)|"
    r"in|ft|lbs?|h|min|sec|hp|mpg|ppm|K|years?|days?|units?|USD|EUR"
)


def split_header(
    grid: Grid, profile: Profile, header: bool | None, notes: list[str]
) -> tuple[list[str], list[Row]]:
    """The header's cells, which are empty if there is none, and the rows after it."""
    rows = grid.rows
    top = rows[:_MOST_TITLE_ROWS]
    has_spaces = grid.separator in (SPACES, ALIGNED)
    start = _preamble_length(top, profile)
    full = [i for i, row in enumerate(top) if i >= start and profile.is_full(row)]
    first_data = next((i for i in full if profile.is_data(top[i])), None)
    above = top[:first_data]
    if above and first_data is not None:
        _name_row_labels(above[-1], top[first_data:], profile, has_spaces)
    at = _header_index(above, start, profile, has_spaces)
    has_header = at is not None if header is None else header
    if at is None:  # a short or ragged row of numbers is no title
        records = (i for i, r in enumerate(above) if _mostly(is_value, r) or profile.recurs(r, 0))
        at = next(records, len(above)) if first_data else 0
        if at and header is None and rows[at].line == rows[at - 1].line + 1:
            _doubt_title(rows[at - 1], profile.width, has_spaces, notes)
    elif header is None:
        _note_doubt(rows[at], profile, first_data is None and len(rows) > at + 1, notes)
    if at:
        title = " ".join(filter(None, rows[0].cells))
        notes.append(f"Skipped {counted(at, 'line')} above the table: {quoted(title)}.")
    if not has_header:
        notes.append("There is no header, so the columns are numbered from 1.")
        return [""] * profile.width, rows[at:]
    names, body = rows[at].cells, rows[at + 1 :]
    _require_width(rows[at], profile.width)
    if body and _is_units(body[0], profile):
        units = body.pop(0)
        notes.append(f"Skipped line {units.line} as units: {listed(filter(None, units.cells))}.")
    return names[: profile.width], body


def column_names(header: list[str]) -> list[str]:
    """A name of its own for each column: the second ISE is "ISE 2"."""
    given = [" ".join(cell.split()) for cell in header]
    given[0] = re.sub(r"^# ?(?=[^\W\d_])", "", given[0])  # a header written as a comment
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for number, cell in enumerate(given, 1):
        name = stem = cell or f"column {number}"
        while name in names or (name != cell and name in given):
            seen[stem] += 1
            name = f"{stem} {seen[stem] + 1}"
        names[name] = None
    return list(names)


def _preamble_length(top: list[Row], profile: Profile) -> int:
    """How many rows, such as a title or "Samples, 150", a blank line parts from the header."""
    for i, (before, row) in enumerate(pairwise(top[:12]), 1):
        cells = list(filter(None, before.cells))
        if profile.is_data(before) and (len(cells) > 2 or is_value(cells[0])):
            break
        if row.line > before.line + 1 and _could_be_names(row, profile):
            is_odd = profile.numeric or profile.odd_cells(row) > 1
            if is_odd and not profile.is_data(row) and all(row.cells != r.cells for r in top[:i]):
                return i
    return 0


def _header_index(above: list[Row], start: int, profile: Profile, has_spaces: bool) -> int | None:
    """The full row with most names. Of equals the last, unless that may be a row of rare levels."""
    full = [i for i, row in enumerate(above) if i >= start and profile.is_full(row)]
    best = full[0] if full else None
    for i in (i for i in full[1:] if _could_be_names(above[i], profile)):
        is_no_data = len(profile.numeric) > 1 or (has_spaces and profile.odd_cells(above[i]) > 2)
        if len({*above[i].cells, ""}) + is_no_data > len({*above[best or 0].cells, ""}):
            best = i
    return best


def _could_be_names(row: Row, profile: Profile) -> bool:
    if not profile.is_full(row) or _mostly(_UNIT.fullmatch, row):
        return False
    return profile.is_numbering(row) or not any(is_value(row.cells[i]) for i in profile.numeric)


def _mostly(test: Callable[[str], object], row: Row) -> bool:
    return 2 * sum(bool(test(cell)) for cell in row.cells if cell) > sum(map(bool, row.cells))


def _name_row_labels(row: Row, body: list[Row], profile: Profile, has_spaces: bool) -> None:
    """R writes no name above its row labels, which leaves the header one cell short."""
    if len(row.cells) != profile.width - 1 or len(row.cells) < 2 or any(map(is_value, row.cells)):
        return
    labels = [each.cells[0] for each in body]
    are_numbers = labels[:3] == ["1", "2", "3"] or (has_spaces and all(map(str.isdigit, labels)))
    are_labels = len(set(labels)) == len(labels) > 2 and (are_numbers or 0 not in profile.numeric)
    if are_labels and body[0].line == row.line + 1:
        row.cells.insert(0, "")


def _doubt_title(row: Row, width: int, has_spaces: bool, notes: list[str]) -> None:
    """A line of several cells right above the data may be a header that was split wrongly."""
    if len(row.cells) > 1 and not has_spaces:
        _require_width(row, width)
    elif len(row.cells) > 1 and row.cells[0][:1].isalpha():
        took = f"Took line {row.line} for a title; to confirm it, pass skip={row.line}."
        notes.append(Guess(f"{took} If it is the header, put quotes around cells with spaces."))


def _require_width(row: Row, width: int) -> None:
    if not fits(row, width) and not row.cells[0].startswith(("#", "%")):
        raise ValueError(
            f"line {row.line} has {counted(len(row.cells), 'cell')} where other lines have "
            f"{width}. Mend it or, if it is a title, pass skip={row.line}."
        )


def _note_doubt(row: Row, profile: Profile, no_evidence: bool, notes: list[str]) -> None:
    has_values = any(is_value(row.cells[i]) for i in profile.numeric)
    has_levels = any(profile.recurs(row, i) for i in profile.used if i not in profile.numeric)
    if no_evidence or has_values or has_levels:
        took = f"Took line {row.line} for the header: {listed(filter(None, row.cells))}."
        notes.append(Guess(f"{took} If it is data, pass header=False."))


def _is_units(row: Row, profile: Profile) -> bool:
    """Whether it has no number and looks like units, or has words above several numeric columns."""
    if not fits(row, profile.width) or any(map(is_value, row.cells)):
        return False
    words = sum(not is_missing_number(row.cells[i]) for i in profile.numeric)
    return (
        set(row.cells) <= {"-", ""} or words > 1 or (words == 1 and _mostly(_UNIT.fullmatch, row))
    )
