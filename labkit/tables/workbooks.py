"""The cells of an Excel or OpenDocument workbook."""

from io import BytesIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from labkit.tables.grid import MAX_BYTES, Grid, filled_rows, require_few_cells
from labkit.tables.notes import Guess, listed, quoted

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 4 * MAX_BYTES  # XML spends about 40 bytes on a cell


def is_workbook(contents: bytes) -> bool:
    return contents.startswith((_ZIP, _OLD_EXCEL))


def split_workbook(contents: bytes, sheet: str | None, skip: int, notes: list[str]) -> Grid:
    """The named sheet, or else the visible one with most cells."""
    try:
        _require_small_when_unpacked(contents)
        book = CalamineWorkbook.from_filelike(BytesIO(contents))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {quoted(sheet)}, only {listed(book.sheet_names)}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([sheet] if sheet else visible)
        ]
    except (CalamineError, BadZipFile):
        raise ValueError(
            "it is an archive, or a damaged or locked workbook. Unpack it, or save it again."
        ) from None
    sheets = [each for each in sheets if each.height]
    if not sheets:
        return Grid([])
    largest = max(sheets, key=lambda each: each.height * each.width)
    require_few_cells(largest.height * largest.width)
    if others := [each.name for each in sheets if each is not largest]:
        took = f"Read the largest sheet, {quoted(largest.name)}, and not {listed(others)}."
        notes.append(Guess(f"{took} To choose, pass sheet='NAME'."))
    rows = enumerate(largest.to_python(skip_empty_area=False), 1)
    return Grid(filled_rows((line, list(map(_text, row))) for line, row in rows if line > skip))


def _require_small_when_unpacked(contents: bytes) -> None:
    if contents.startswith(_ZIP):
        size = sum(part.file_size for part in ZipFile(BytesIO(contents)).infolist())
        if size > _MAX_UNPACKED_BYTES:
            raise ValueError(
                f"it unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 10**6} MB. "
                "Take a sample."
            )


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    text = str(value)
    if not isinstance(value, float):
        return text
    # A stored 1.234 is not in doubt as a typed one is, and a fourth decimal says so.
    return f"{text}0" if text[-4:-3] == "." else text.removesuffix(".0")
