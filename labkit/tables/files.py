"""From a path to the bytes of one table and on to text, within the limits on size."""

import gzip
import logging
import re
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from bs4 import UnicodeDammit

from labkit.wording import listed

MAX_BYTES, MAX_CELLS = 100_000_000, 10_000_000
ZIP, GZIP, OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_INVISIBLE = re.compile(r"[\0\x1a\u200b\ufeff]|\x1b\[[\d;]*m")  # padding, marks and colours
_MARKUP = re.compile(r'\s*(\[\s*[\[{]|\{\s*"|\{\\rtf|<[!?]|<html|<table|%PDF)', re.IGNORECASE)
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `as_text` reports binary files


def read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name one of the files in it.")
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path.name!r} in {path.absolute().parent}.")
    with path.open("rb") as file:
        contents = file.read(MAX_BYTES + 1)
    try:
        for _ in range(2):  # a workbook in an archive is a zip itself
            contents = _unpacked(contents) if len(contents) <= MAX_BYTES else contents
    except (BadZipFile, OSError, zlib.error, EOFError, RuntimeError):
        raise ValueError("it is damaged or locked. Unpack it, or save it again.") from None
    if len(contents) > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB. Take a sample.")
    return contents


def require_few_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(f"it has more than the limit of {MAX_CELLS:,} cells. Take a sample.")


def _unpacked(contents: bytes) -> bytes:
    """The file inside a .gz file or a zip. A workbook stays as it is."""
    if contents.startswith(GZIP):
        return gzip.GzipFile(fileobj=BytesIO(contents)).read(MAX_BYTES + 1)
    if contents[257:262] == b"ustar":
        raise ValueError("it is a tar archive. Unpack it, and name the table.")
    if not contents.startswith(ZIP):
        return contents
    archive = ZipFile(BytesIO(contents))
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.[^/]*$", name)]
    if {"[Content_Types].xml", "content.xml"} & set(names):
        if sum(part.file_size for part in archive.infolist()) > 4 * MAX_BYTES:  # XML is wordy
            raise ValueError(f"it unpacks to more than the limit of {4 * MAX_BYTES // 10**6} MB.")
        return contents
    if len(names) != 1:
        raise ValueError(f"it holds {listed(names) or 'no file'}. Unpack it, and name the table.")
    return archive.open(names[0]).read(MAX_BYTES + 1)


def as_text(contents: bytes, encoding: str | None, notes: list[str]) -> str:
    decoded = UnicodeDammit(contents, user_encodings=[encoding or "utf-8", "cp1252"])
    text = _INVISIBLE.sub("", decoded.unicode_markup or "")
    if re.search(r"[\x01-\x08]", text):
        raise ValueError("it is a binary file, not a table. Save it as CSV.")
    if _MARKUP.match(text):
        raise ValueError("it is JSON, a web page or a document, not a table. Save it as CSV.")
    if not (used := str(decoded.original_encoding)).startswith("utf"):
        notes.append(f"Read it as {used}. If letters look wrong, pass encoding='NAME'.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
