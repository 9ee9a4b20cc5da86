"""The cells of an Excel or OpenDocument workbook."""

import re
from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from labkit.tables.delimited import split_text
from labkit.tables.files import ZIP, require_few_cells
from labkit.tables.grid import Grid, filled_rows
from labkit.tables.notes import Guess
from labkit.wording import listed, quoted

_UNSPLIT = re.compile(r"(?![-\d,.]+$).*[,;]\S|.*\d\.\d+,")  # not 2,5 or "Weight, kg"


def split_workbook(
    contents: bytes, sheet: str | None, sep: str | None, skip: int, notes: list[str]
) -> Grid:
    """The named sheet, or else the visible one with most cells."""
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(contents))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {quoted(sheet)}, only {listed(book.sheet_names)}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        # Calamine cannot list the merged cells of an OpenDocument file.
        merges = contents[:4] != ZIP or "content.xml" not in ZipFile(BytesIO(contents)).namelist()
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=merges)
            for name in ([sheet] if sheet else visible)
        ]
    except CalamineError:
        raise ValueError("it is damaged, locked or no workbook. Save it again.") from None
    sheets = [each for each in sheets if each.height]
    if not sheets:
        return Grid([])
    largest = max(sheets, key=lambda each: each.height * each.width)
    require_few_cells(largest.height * largest.width)
    if others := [each.name for each in sheets if each is not largest]:
        took = f"Read the largest sheet, {quoted(largest.name)}, and not {listed(others)}."
        notes.append(Guess(f"{took} To choose, pass sheet='NAME'."))
    rows = enumerate(largest.to_python(skip_empty_area=False), 1)
    grid = Grid(filled_rows((line, list(map(_text, row))) for line, row in rows if line > skip))
    cells = {row.line: row.cells for row in grid.rows}
    for (top, left), (bottom, right) in largest.merged_cell_ranges if merges else []:
        # A cell merged downwards shows its value beside every row, but only the first stores it.
        if left == right and left < len(first := cells.get(top + 1, [])):
            for line in filter(cells.__contains__, range(top + 2, bottom + 2)):
                cells[line][left] = first[left]
    if cells and largest.width == 1 and (sep or _UNSPLIT.match(grid.rows[0].cells[-1])):
        # Excel leaves a CSV file in one column when it expects another separator.
        lines = [cells.get(line, [""])[-1] for line in range(1, max(cells) + 1)]
        return split_text("\n".join(lines), sep, 0, notes)
    return grid


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    text = str(value)
    if not isinstance(value, float):
        return text
    # A stored 1.234 is not in doubt as a typed one is, and a fourth decimal says so.
    return f"{text}0" if text[-4:-3] == "." else text.removesuffix(".0")
