"""The files in a class's download, from a folder or a zip. Nothing is unpacked to list them."""

import io
import lzma
import os
import re
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from labkit.course.files import MAX_MEGABYTES, Unreadable
from labkit.course.finding import BACKUP_FOLDER

MOST_ENTRIES, MOST_GIGABYTES = 100_000, 10
MOST_INNER_ENTRIES, MOST_INNER_MEGABYTES = 5000, 500  # for a zip that one student hands in
IGNORED = {"__MACOSX", "__pycache__", "site-packages", "node_modules", BACKUP_FOLDER}
ZIP_ERRORS = (BadZipFile, OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    """Its path in the download. Each part is a plain name, so it cannot lead out of a folder."""
    size: int
    modified: float
    opened: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.parts[-1]

    def has_suffix(self, *suffixes: str) -> bool:
        return self.name.lower().endswith(suffixes)

    def read(self) -> bytes:
        if self.size > MAX_MEGABYTES * 2**20:
            raise Unreadable(f"it is larger than {MAX_MEGABYTES} MB")
        try:
            return self.opened()
        except Unreadable:
            raise
        except ZIP_ERRORS as error:
            cause = "it needs a password" if "password" in str(error) else error
            raise Unreadable(f"it cannot be read ({cause})") from error


@contextmanager
def files_in(download: Path, *, leaving: Path) -> Iterator[list[File]]:
    """Every file that may be a student's. A repository is shown by an empty entry `.git`."""
    if download.is_dir():
        yield list(_walk(download, leaving.resolve()))
        return
    if not download.exists():
        raise FileNotFoundError(f"There is no folder or zip at {download}.")
    try:
        archive = ZipFile(download)
    except ZIP_ERRORS as error:
        raise ValueError(f"{download} is neither a folder nor a whole zip ({error}).") from error
    with archive:
        try:
            files = _listed(archive, (), MOST_ENTRIES, MOST_GIGABYTES * 1024)
        except Unreadable as error:
            raise ValueError(f"{download} is refused: {error}. Mark it in parts.") from error
        yield files


def files_inside(file: File) -> list[File]:
    """The files of a zip that lies in the download. A zip within that one is not opened."""
    try:
        archive = ZipFile(io.BytesIO(file.read()))
    except Unreadable:
        raise
    except ZIP_ERRORS as error:
        raise Unreadable(f"it is not a whole zip ({error})") from error
    return _listed(archive, file.parts, MOST_INNER_ENTRIES, MOST_INNER_MEGABYTES)


def _listed(archive: ZipFile, above: tuple[str, ...], entries: int, megabytes: int) -> list[File]:
    listing = archive.infolist()
    if len(listing) > entries:
        raise Unreadable(f"it holds more than {entries:,} files")
    if sum(entry.file_size for entry in listing) > megabytes * 2**20:
        raise Unreadable(f"it unpacks to more than {megabytes:,} MB")
    files = {}
    for entry in listing:
        parts = tuple(part for part in re.split(r"[/\\:]", _name(entry)) if part.strip(". "))
        if ".git" in parts:
            marker = (*above, *parts[: parts.index(".git") + 1])
            files[marker] = File(marker, 0, 0, bytes)
        elif parts and not entry.is_dir() and not any(map(_is_ignored, parts)):
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            read = _refuse_link if is_link else partial(_unpacked, archive, entry)
            modified = time.mktime((*entry.date_time, 0, 0, -1))
            files[above + parts] = File(above + parts, entry.file_size, modified, read)
    return list(files.values())


def _name(entry: ZipInfo) -> str:
    """Many programs write UTF-8 without setting the flag that says so."""
    try:
        return (
            entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode()
        )
    except UnicodeError:
        return entry.filename


def _unpacked(archive: ZipFile, entry: ZipInfo) -> bytes:
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)  # a bare read() would trust the stated size


def _walk(root: Path, leaving: Path) -> Iterator[File]:
    for place, folders, names in os.walk(root):
        above = Path(place).relative_to(root).parts
        if ".git" in folders + names:
            yield File((*above, ".git"), 0, 0, bytes)
        # A link could lead to another student's work, or to the lecturer's own files.
        names += [name for name in folders if Path(place, name).is_symlink()]
        folders[:] = [
            f for f in folders if not _is_ignored(f) and Path(place, f).resolve() != leaving
        ]
        for name in names:
            if not _is_ignored(name):
                status = (path := Path(place, name)).lstat()
                read = path.read_bytes if stat.S_ISREG(status.st_mode) else _refuse_link
                yield File((*above, name), status.st_size, status.st_mtime, read)


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name in IGNORED


def _refuse_link() -> bytes:
    raise Unreadable("it is a link to a file, and links are not followed")
