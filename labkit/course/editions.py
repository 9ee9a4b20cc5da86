"""Which text of the course a copy was made from.

A copy carries a fingerprint of every line that it was given. That is enough to tell our old text
from the learner's edits, whichever version or fork it came from, and it gives no solution away.
"""

import json
import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

# Copies of 0.1.0 carry no fingerprints, so theirs are kept here. The file never changes.
FIRST_RELEASE = Path(__file__).with_name("fingerprints-0.1.0.json")

Lines = tuple[str, ...]


@dataclass(frozen=True)
class Given:
    """A cell as it was handed out."""

    role: str  # nbgrader's name for it: "fit_line", "check-fit_line", "answer-1-2", or "-"
    lines: Lines


@dataclass(frozen=True)
class Edition:
    cells: dict[str, Given]  # by id, in order
    solved: bool = False
    assignments: bool = True


def fingerprint(source: str) -> Lines:
    """A checksum for each line. Space at the ends of lines does not count."""
    # nbgrader's own stub differs from ours by these brackets.
    lines = re.sub(r"(?m)(?<=raise NotImplementedError)\(\)$", "", source.rstrip()).split("\n")
    return tuple(f"{zlib.crc32(line.rstrip().encode(errors='replace')):08x}" for line in lines)


def role(cell: NotebookNode) -> str:
    return "".join(str(cell.metadata.get("nbgrader", {}).get("grade_id", "-")).split())


def is_solution(cell: NotebookNode) -> bool:
    """Whether the course means this cell for the learner's code or answer."""
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def given_cells(text: NotebookNode) -> dict[str, Given]:
    return {cell.id: Given(role(cell), fingerprint(cell.source)) for cell in text.cells}


def stamp(text: NotebookNode, *, solved: bool, assignments: bool) -> None:
    """Record in a notebook's metadata that its cells are, as they stand, the course's."""
    _record(text, Edition(given_cells(text), solved, assignments))


def restamp_solutions(released: NotebookNode) -> None:
    """Record that a worked copy's solutions have become stubs.

    The other cells keep their record, so that a student's update keeps the instructor's edits.
    """
    if edition := stamped_edition(released):
        now = given_cells(released)
        stubs = {
            c.id: now[c.id] for c in released.cells if is_solution(c) and c.id in edition.cells
        }
        _record(released, Edition(edition.cells | stubs, False, edition.assignments))


def _record(notebook: NotebookNode, edition: Edition) -> None:
    cells = [" ".join([id, cell.role, *cell.lines]) for id, cell in edition.cells.items()]
    notebook.metadata["labkit"] = vars(edition) | {"cells": cells}


def stamped_edition(notebook: NotebookNode) -> Edition | None:
    try:
        record = notebook.metadata["labkit"]
        # nbgrader's checksums show that it has taken the solutions out since.
        released = any("checksum" in cell.metadata.get("nbgrader", {}) for cell in notebook.cells)
        solved = bool(record["solved"]) and not released
        return Edition(_parsed(record["cells"]), solved, bool(record["assignments"]))
    except (LookupError, TypeError, ValueError, AttributeError):
        return None


def edition_of(saved: NotebookNode, text: NotebookNode) -> Edition:
    """What `saved` was made from: its stamp says, or else it is what its cells resemble most."""
    ids, current = {cell.id for cell in saved.cells}, given_cells(text)
    if (stamped := stamped_edition(saved)) and stamped.cells.keys() & (ids | current.keys()):
        return stamped
    marks = ids | {fingerprint(cell.source) for cell in saved.cells}

    def likeness(cells: dict[str, Given]) -> int:
        return sum((id in marks) + (cell.lines in marks) for id, cell in cells.items())

    old, solutions = first_release(current)
    # A model answer or two, pasted in, does not make it a worked copy.
    if sum(cell.lines in marks for cell in solutions.values()) > len(solutions) / 2:
        return Edition(old | solutions, solved=True)
    return Edition(max([current, old], key=likeness))


def first_release(ids: Collection[str]) -> tuple[dict[str, Given], dict[str, Given]]:
    """The lab of 0.1.0 that has some of these cells, if any, and its solutions and answers."""
    return next((lab for lab in _first_labs() if not lab[0].keys().isdisjoint(ids)), ({}, {}))


@cache
def _first_labs() -> list[tuple[dict[str, Given], dict[str, Given]]]:
    labs = json.loads(FIRST_RELEASE.read_bytes()).values()
    return [(_parsed(lab["cells"]), _parsed(lab["solved"])) for lab in labs]


def _parsed(records: list[str]) -> dict[str, Given]:
    return {id: Given(role, tuple(lines)) for id, role, *lines in map(str.split, records)}
