"""Finding the table among a file's rows: below any titles, and above any totals."""

import re

from labkit.tables.grid import Grid, Row, fits, usual_width
from labkit.tables.header import split_header
from labkit.tables.notes import counted, listed, quoted
from labkit.tables.profile import Profile, is_value

SAMPLE_ROWS = 300
_SUMMARY = re.compile(
    r"(grand )?(totals?|totale|sum|summe|somme|gesamt\w*|mean|average|avg|mittelwert|moyenne"
    r"|median|std|sd|st(d|andard)?\.? ?dev\w*|[ée]cart.type)[ .:]*",
    re.IGNORECASE,
)
_REMARK = re.compile(r" |^[\[<*]|^(end|eof)$", re.IGNORECASE)


def find_table(
    grid: Grid, header: bool | None, notes: list[str]
) -> tuple[list[str] | None, list[Row]]:
    """The header's cells, if there is one, and the rows of data, all of one length."""
    if not grid.rows:
        raise ValueError("it is empty.")
    sample = grid.rows[:SAMPLE_ROWS]
    width = usual_width(sample)
    # A column may be empty throughout the sample and filled further down.
    longer = {len(row.cells) for row in sample if fits(row, width)}
    width = max(width, min(longer))
    profile = Profile(sample, width)
    names, body = split_header(grid, profile, header, notes)
    body = [row for row in body if fits(row, width) or not row.cells[0].startswith(("#", "%"))]
    body = _without_footer(body, profile, notes)
    if repeats := [row.line for row in body if names and row.cells[:width] == names]:
        notes.append(f"Skipped {counted(len(repeats), 'repeat')} of the header.")
        body = [row for row in body if row.cells[:width] != names]
    if not body:
        raise ValueError("it has a header but no data. If that line is data, pass header=False.")
    for row in body:
        if not fits(row, width):
            raise ValueError(
                f"line {row.line} has {counted(len(row.cells), 'cell')} ({listed(row.cells, 3)}) "
                f"where other lines have {width}. Mend it or, if the cells are split wrongly, "
                "pass the right separator, such as sep=';'."
            )
        del row.cells[width:]
    if names:
        _clear_margin(names, body, notes)
    return names, body


def _clear_margin(names: list[str], body: list[Row], notes: list[str]) -> None:
    """Erase the few sums or remarks that stand past an empty column, under no name."""
    edge = max(i for i, name in enumerate(names) if name) + 1
    marked = [row for row in body if any(row.cells[edge:])]
    if 0 < 2 * len(marked) < len(body) and not any(row.cells[edge] for row in marked):
        first = next(filter(None, marked[0].cells[edge:]))
        notes.append(f"Skipped the cells to the right of the table, such as {quoted(first)}.")
        for row in marked:
            row.cells[edge:] = [""] * (len(names) - edge)
        body[:] = [row for row in body if any(row.cells)]


def _without_footer(body: list[Row], profile: Profile, notes: list[str]) -> list[Row]:
    end = len(body)
    while end > 1 and (_is_summary(body, end - 1) or _is_remark(body, end - 1, profile)):
        end -= 1
    if footer := body[end:]:
        first = next(filter(None, footer[0].cells))
        notes.append(f"Skipped {counted(len(footer), 'line')} below the table: {quoted(first)}.")
    return body[:end]


def _is_summary(body: list[Row], index: int) -> bool:
    """A row of numbers with a label such as Total, which no other row has."""
    labels = [cell for cell in body[index].cells if cell and not is_value(cell)]
    if len(labels) != 1 or not _SUMMARY.fullmatch(labels[0]):
        return False
    return not any(labels[0] in row.cells for row in body[:index])


def _is_remark(body: list[Row], index: int, profile: Profile) -> bool:
    """A line of prose, such as the source of the data, or an instrument's [End]."""
    row = body[index]
    first, *others = filter(None, row.cells)
    if profile.width == 1 or is_value(first) or profile.is_full(row) or profile.recurs(row, 0):
        return False
    stands_apart = row.line > body[index - 1].line + 1 and not any(map(is_value, others))
    return stands_apart or (first.endswith(":") if others else bool(_REMARK.search(first)))
