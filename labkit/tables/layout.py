"""Finding the table among a file's rows: below any titles, and above any remarks."""

import re

from labkit.tables.grid import SAMPLE_ROWS, Grid, Row, fits, usual_width
from labkit.tables.header import split_header
from labkit.tables.notes import Guess
from labkit.tables.profile import Profile, is_value
from labkit.wording import counted, listed, quoted

_REMARK = re.compile(r" |^[\[<*]|^(end|eof)$", re.IGNORECASE)


def find_table(grid: Grid, header: bool | None, notes: list[str]) -> tuple[list[str], list[Row]]:
    """A heading for each column, empty if it has none, and the rows of data."""
    if not grid.rows:
        raise ValueError("it is empty.")
    sample = grid.rows[:SAMPLE_ROWS]
    width = usual_width(sample)
    # A column may be empty throughout the sample and filled further down.
    width = min(len(row.cells) for row in sample if fits(row, width))
    profile = Profile(sample, width)
    names, body = split_header(grid, profile, header, notes)
    body = [row for row in body if fits(row, width) or not row.cells[0].startswith(("#", "%"))]
    rows: list[Row] = []
    for row in body:
        if row.cells[:width] != names:
            rows.append(row)
        elif titles := _pop_remarks(rows, profile, above_header=True):
            took = f"Joined the block under {listed(titles)} to the one above."
            notes.append(Guess(f"{took} If the titles are classes, give them a column."))
        elif "Skipped a repeat of the header." not in notes:
            notes.append("Skipped a repeat of the header.")
    if footer := _pop_remarks(rows, profile, above_header=False):
        notes.append(f"Skipped {counted(len(footer), 'line')} below the table: {listed(footer)}.")
    if not rows:
        raise ValueError("it has a header but no data. If that line is data, pass header=False.")
    return names, _without_margin(names, rows, notes) if any(names) else rows


def _pop_remarks(rows: list[Row], profile: Profile, above_header: bool) -> list[str]:
    """Remove the last rows while they are prose, such as a title, a source or [End]."""
    remarks: list[str] = []
    while len(rows) > 1 and profile.width > 1:
        row, (first, *others) = rows[-1], filter(None, rows[-1].cells)
        if above_header:
            is_record = profile.is_data(row) if profile.numeric else profile.is_full(row)
            is_remark = not (is_record or (others and is_value(first)))
        elif is_value(first) or profile.is_full(row) or profile.recurs(row, 0):
            break
        else:
            stands_apart = row.line > rows[-2].line + 1 and not any(map(is_value, others))
            is_remark = stands_apart or bool(first[-1] == ":" if others else _REMARK.search(first))
        if not is_remark:
            break
        remarks.insert(0, " ".join(filter(None, rows.pop().cells)))
    return remarks


def _without_margin(names: list[str], rows: list[Row], notes: list[str]) -> list[Row]:
    """Without the few sums or remarks that stand past an empty column, under no name."""
    edge = max(i for i, name in enumerate(names) if name) + 1
    marked = [row for row in rows if any(row.cells[edge : len(names)])]
    if not 0 < 2 * len(marked) < len(rows) or any(row.cells[edge] for row in marked):
        return rows
    first = next(filter(None, marked[0].cells[edge:]))
    notes.append(f"Skipped the cells to the right of the table, such as {quoted(first)}.")
    for row in marked:
        row.cells[edge:] = [""] * (len(names) - edge)
    return [row for row in rows if any(row.cells)]
