"""Reading a saved notebook, whatever saved it, and writing a file whole or not at all."""

import json
import os
import re
import secrets
import shutil
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

MAX_MEGABYTES = 100
CELL_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class Unreadable(ValueError):
    """A file that is no notebook. The message gives the cause, without the file's name."""


def read_notebook(path: Path) -> NotebookNode:
    try:
        with path.open("rb") as file:
            return parse_notebook(file.read(MAX_MEGABYTES * 2**20 + 1))
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from error


def parse_notebook(data: bytes) -> NotebookNode:
    """The notebook in these bytes, in which every cell has all its fields and an id of its own."""
    if len(data) > MAX_MEGABYTES * 2**20:
        raise Unreadable(f"it is larger than {MAX_MEGABYTES} MB; clear its outputs and save it")
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(data, error)) from error
    if isinstance(saved, dict) and "worksheets" in saved:
        raise Unreadable("it is in notebook format 3; open it in JupyterLab and save it")
    try:
        taken: set[str] = set()
        cells = [_completed(cell, taken) for cell in saved["cells"]]
        metadata = {**(saved.get("metadata") or {})}
        return v4.to_notebook(
            {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        )
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("it is JSON, but does not hold a notebook's cells") from error


def _why_not_json(data: bytes, error: Exception) -> str:
    if not data.strip():
        return "it is empty"
    if re.search(rb"^<<<<<<< ", data, re.MULTILINE):
        return "it holds the <<<<<<< markers of a git conflict"
    if b"{" not in data[:16]:
        return "it is not a notebook, but another kind of file under a notebook's name"
    return f"it is cut short or damaged ({error})"


def _completed(saved: dict[str, Any], taken: set[str]) -> dict[str, Any]:
    metadata = {**(saved.get("metadata") or {})}
    if not (isinstance(grading := metadata.get("nbgrader"), dict) and grading.get("grade_id")):
        metadata.pop("nbgrader", None)
    wanted = str(saved.get("id") or metadata.get("id") or "")  # Colab keeps it in the metadata
    kind = saved["cell_type"] if saved["cell_type"] in ("code", "markdown") else "raw"
    cell = {
        "id": unused_id(wanted if CELL_ID.fullmatch(wanted) else "cell", taken),
        "cell_type": kind,
        "metadata": metadata,
        "source": "".join(saved.get("source") or "").replace("\r\n", "\n"),
    }
    if kind == "code":
        cell["outputs"] = list(saved.get("outputs") or [])
        cell["execution_count"] = saved.get("execution_count")
    elif saved.get("attachments"):
        cell["attachments"] = saved["attachments"]
    return cell


def unused_id(wanted: str, taken: set[str]) -> str:
    """`wanted`, or else a variant of it that is not in `taken`. It is added to `taken`."""
    number = len(taken)
    chosen = wanted
    while chosen in taken:
        chosen = f"{wanted[:50]}-{number}"
        number += 1
    taken.add(chosen)
    return chosen


def notebook_bytes(notebook: NotebookNode) -> bytes:
    # Half an emoji cannot be encoded, but its backslash escape is valid JSON.
    return (v4.writes(notebook) + "\n").encode(errors="backslashreplace")


def write_whole(path: Path, content: str | bytes, *, replace: bool = True) -> bool:
    """Write the whole file or leave it as it was.

    Without `replace`, a file that is there is kept, and the result is False.
    """
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".labkit-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            return _add(draft, path)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
        return True
    except OSError as error:
        raise OSError(f"{path} could not be written: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def _add(draft: Path, path: Path) -> bool:
    try:
        path.hardlink_to(draft)  # unlike a rename, this fails if another process got there first
    except OSError:
        if path.exists():
            return False
        draft.replace(path)  # memory sticks and some network drives have no hard links
    return True
