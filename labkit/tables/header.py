"""Telling titles, the header and a row of units from the first row of data."""

from collections import Counter

from labkit.tables.grid import Grid, Row, fits
from labkit.tables.notes import Guess, counted, listed, quoted
from labkit.tables.profile import Profile, is_value

_MOST_TITLE_ROWS = 150


def split_header(
    grid: Grid, profile: Profile, header: bool | None, notes: list[str]
) -> tuple[list[str] | None, list[Row]]:
    """The header's cells, if there is one, and the rows after it."""
    rows = grid.rows
    top = rows[:_MOST_TITLE_ROWS]
    first_data = next(
        (i for i, row in enumerate(top) if profile.is_full(row) and profile.is_data(row)), None
    )
    above = top[:first_data]
    if above and first_data is not None:
        _name_row_labels(above[-1], rows[first_data:], profile)
    at = _header_index(above, profile)
    if at is None:
        at = _first_record(above, profile) if first_data else 0
        has_header = bool(header)
        if at and header is None and grid.separator and not grid.separator.isspace():
            _require_no_ragged_header(rows[at - 1], rows[at], profile.width)
    else:
        has_header = header is not False
        if header is None:
            _note_doubt(rows[at], profile, first_data is None and len(rows) > at + 1, notes)
    if at:
        title = " ".join(filter(None, rows[0].cells))
        notes.append(f"Skipped {counted(at, 'line')} above the table: {quoted(title)}.")
    if not has_header:
        notes.append("There is no header, so the columns are numbered from 1.")
        return None, rows[at:]
    names, body = rows[at].cells, rows[at + 1 :]
    _require_no_ragged_header(rows[at], rows[at], profile.width)
    if body and _is_units(body[0], profile):
        notes.append(
            f"Skipped line {body[0].line} as units: {listed(filter(None, body[0].cells))}."
        )
        body = body[1:]
    return names[: profile.width], body


def column_names(header: list[str] | None, width: int) -> list[str]:
    """A name of its own for each column: the second ISE is "ISE 2"."""
    given = [" ".join(cell.split()) for cell in header or [""] * width]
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


def _header_index(above: list[Row], profile: Profile) -> int | None:
    """Of the last run of full rows, the first with most names: groups and units repeat theirs."""
    run: list[int] = []
    for i, row in enumerate(above):
        if profile.is_full(row):
            previous = above[run[-1]] if run else row
            follows = row.line == previous.line + 1 and not previous.cells[0].startswith(("#", "%"))
            # Below a header, a row of words that are all new may yet be data.
            if run and not follows and not profile.numeric and not profile.repeating:
                break
            run = [*run, i] if follows else [i]
    return max(run, key=lambda i: len({*above[i].cells, ""}), default=None)


def _first_record(above: list[Row], profile: Profile) -> int:
    """Where data without a header start: a short or ragged row of numbers is not a title."""
    for i, row in enumerate(above):
        cells = list(filter(None, row.cells))
        if 2 * sum(map(is_value, cells)) > len(cells) or profile.recurs(row, 0):
            return i
    return len(above)


def _name_row_labels(row: Row, body: list[Row], profile: Profile) -> None:
    """R writes no name above its row labels, which leaves the header one cell short."""
    if len(row.cells) != profile.width - 1 or len(row.cells) < 2 or any(map(is_value, row.cells)):
        return
    labels = [each.cells[0] for each in body[:_MOST_TITLE_ROWS]]
    are_labels = 0 not in profile.numeric or all(label.isdigit() for label in labels)
    if are_labels and len(set(labels)) == len(labels) > 2:
        row.cells.insert(0, "")


def _require_no_ragged_header(row: Row, first_data: Row, width: int) -> None:
    is_adjacent = first_data.line - row.line <= 1 and not row.cells[0].startswith(("#", "%"))
    if is_adjacent and not fits(row, width) and (len(row.cells) > 1 or row is first_data):
        raise ValueError(
            f"line {row.line} has {counted(len(row.cells), 'cell')} where other lines have "
            f"{width}. Mend it or, if it is a title, pass skip={row.line}."
        )


def _note_doubt(row: Row, profile: Profile, no_evidence: bool, notes: list[str]) -> None:
    if no_evidence or any(is_value(row.cells[i]) for i in profile.numeric):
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
