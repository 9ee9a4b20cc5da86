"""Telling titles, the header and a row of units from the first row of data."""

import re
from collections import Counter
from itertools import pairwise

from labkit.tables.delimited import ALIGNED, SPACES
from labkit.tables.grid import Grid, Row, fits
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
    candidates = list(enumerate(top))[start:]
    first_data = next((i for i, r in candidates if profile.is_full(r) and profile.is_data(r)), None)
    above = top[:first_data]
    if above and first_data is not None:
        _name_row_labels(above[-1], top[first_data:], profile, has_spaces)
    at = _header_index(above, profile, start, has_spaces)
    if at is None:
        at = _first_record(above, profile) if first_data else 0
        has_header = bool(header)
        if at and header is None and rows[at].line == rows[at - 1].line + 1:
            _doubt_title(rows[at - 1], profile.width, has_spaces, notes)
    else:
        has_header = header is not False
        if header is None:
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
        notes.append(
            f"Skipped line {body[0].line} as units: {listed(filter(None, body[0].cells))}."
        )
        body = body[1:]
    return names[: profile.width], body


def column_names(header: list[str]) -> list[str]:
    """A name of its own for each column: the second ISE is "ISE 2"."""
    given = [" ".join(cell.split()) for cell in header]
    if given[0].startswith("#") and given[0][1:].strip()[:1].isalpha():
        given[0] = given[0][1:].strip()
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


def _header_index(above: list[Row], profile: Profile, start: int, has_spaces: bool) -> int | None:
    """The full row with most names. Of equals the last, unless that may be a row of rare levels."""
    full = [i for i, row in enumerate(above) if i >= start and profile.is_full(row)]
    best = full[0] if full else None
    for i in (i for i in full[1:] if _could_be_names(above[i], profile)):
        is_no_data = len(profile.numeric) > 1 or (has_spaces and profile.odd_cells(above[i]) > 2)
        if len({*above[i].cells, ""}) + is_no_data > len({*above[best or 0].cells, ""}):
            best = i
    return best


def _could_be_names(row: Row, profile: Profile) -> bool:
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in row.cells)
    if not profile.is_full(row) or 2 * units > sum(map(bool, row.cells)):
        return False
    return profile.is_numbering(row) or not any(is_value(row.cells[i]) for i in profile.numeric)


def _first_record(above: list[Row], profile: Profile) -> int:
    """Where data without a header start: a short or ragged row of numbers is not a title."""
    for i, row in enumerate(above):
        cells = list(filter(None, row.cells))
        if 2 * sum(map(is_value, cells)) > len(cells) or profile.recurs(row, 0):
            return i
    return len(above)


def _name_row_labels(row: Row, body: list[Row], profile: Profile, has_spaces: bool) -> None:
    """R writes no name above its row labels, which leaves the header one cell short."""
    if len(row.cells) != profile.width - 1 or len(row.cells) < 2 or any(map(is_value, row.cells)):
        return
    labels = [each.cells[0] for each in body]
    are_labels = (
        0 not in profile.numeric
        or labels[:3] == ["1", "2", "3"]
        or (has_spaces and all(map(str.isdigit, labels)))
    )
    if are_labels and len(set(labels)) == len(labels) > 2 and body[0].line == row.line + 1:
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
    if set(row.cells) <= {"-", ""}:
        return True
    if not profile.numeric or not fits(row, profile.width) or profile.is_data(row):
        return False
    if any(map(is_value, row.cells)) or not any(row.cells[i] for i in profile.numeric):
        return False
    words = [row.cells[i] for i in range(profile.width) if i not in profile.numeric]
    return len(profile.numeric) > 1 or all(word[:1] in "([-" for word in words)
