"""Which of a student's files to mark for each lab, and what to say of the others."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from labkit.course.files import Unreadable, parse_notebook
from labkit.course.finding import Saved, identify, is_copy
from labkit.course.marking.downloads import File, files_inside
from labkit.course.marking.students import Upload
from labkit.course.matching import defines
from labkit.course.merge import merge_lab
from labkit.course.merged import Merged
from labkit.worked import Lab

SAME_TIME = 2  # seconds; a zip's times are no finer, and unpacking or cloning blurs them
MOST_NOTEBOOKS, MOST_CELLS, MOST_LINES = 200, 2000, 50_000


@dataclass(frozen=True)
class Attempt:
    upload: Upload
    lab: Lab
    notebook: NotebookNode
    merged: Merged

    @property
    def is_copy(self) -> bool:
        return is_copy(Saved(Path(self.upload.own_name), self.notebook, self.lab))

    @property
    def is_untouched(self) -> bool:
        return not any(placed.is_learners for placed in self.merged.cells)

    @property
    def is_worked(self) -> bool:
        """The course's own notebook with its solutions, as a fork of the course holds it."""
        kept = {cell.source for cell in self.notebook.cells} & set(self.lab.solutions.values())
        is_untouched_copy = self.merged.edition.solved and self.is_untouched
        return is_untouched_copy or 2 * len(kept) > len(self.lab.solutions)

    @property
    def own_text(self) -> list[str]:
        added = [placed.cell for placed in self.merged.cells if placed.origin == "added"]
        cells = added if self.is_copy else self.notebook.cells
        return [cell.source for cell in cells if cell.cell_type != "code"]

    @property
    def written(self) -> int:
        theirs = [placed.cell for placed in self.merged.cells if placed.is_learners]
        return sum(any(defines(cell, name) for cell in theirs) for name in self.lab.solutions)


@dataclass
class HandedIn:
    """All that one student sent."""

    uploads: list[Upload] = field(default_factory=list)
    attempts: dict[str, list[Attempt]] = field(default_factory=lambda: defaultdict(list))
    worked: set[str] = field(default_factory=set)
    """The labs whose worked notebook is among the files. That is nobody's attempt."""
    problems: list[str] = field(default_factory=list)
    """A sentence for each file that looks like work, and cannot be read as a lab."""

    def beside(self, attempt: Attempt) -> Iterator[tuple[tuple[str, ...], File]]:
        """The student's other files in and below the notebook's folder, by their paths from it."""
        folder = attempt.upload.file.parts[:-1]
        for upload in self.uploads:
            parts = (*upload.file.parts[:-1], upload.own_name)
            if parts[: len(folder)] == folder and not upload.file.has_suffix(".ipynb", ".git"):
                yield parts[len(folder) :], upload.file


def sort_through(uploads: list[Upload]) -> HandedIn:
    handed = HandedIn()
    for upload in uploads:
        try:
            inside = files_inside(upload.file) if upload.file.has_suffix(".zip") else []
        except Unreadable as error:
            handed.problems.append(f"{upload.own_name} was not marked: {error}")
            continue
        handed.uploads += [replace(upload, file=f, own_name=f.name) for f in inside] or [upload]
    # Browsers and mail programs add an ending of their own.
    notebooks = [u for u in handed.uploads if re.search(r"(?i)\.ipynb(\.txt|\.json)?$", u.own_name)]
    if len(notebooks) > MOST_NOTEBOOKS:
        handed.problems.append(f"nothing was marked: there are over {MOST_NOTEBOOKS} notebooks")
        return handed
    for upload in notebooks:
        try:
            notebook = parse_notebook(upload.file.read())
            lines = sum(cell.source.count("\n") + 1 for cell in notebook.cells)
            if len(notebook.cells) > MOST_CELLS or lines > MOST_LINES:
                raise Unreadable(f"it has over {MOST_CELLS:,} cells or {MOST_LINES:,} lines")
            if not (lab := identify(notebook)):
                raise Unreadable("it holds none of the course's exercises")
            merged = merge_lab(notebook, lab)
        except Unreadable as error:
            handed.problems.append(f"{upload.own_name} was not marked: {error}")
        else:
            if (attempt := Attempt(upload, lab, notebook, merged)).is_worked:
                handed.worked.add(lab.number)
            else:
                handed.attempts[lab.number].append(attempt)
    if not notebooks and not handed.problems:
        names = [upload.own_name for upload in handed.uploads if upload.own_name != ".git"]
        handed.problems.append(f"there is no notebook, only {', '.join(names[:5]) or 'a folder'}")
    return handed


def latest(attempts: list[Attempt]) -> Attempt:
    """The latest that is a real attempt: not an untouched copy, nor a scrap beside the work."""
    most = max((attempt.written for attempt in attempts if attempt.is_copy), default=0)
    real = [a for a in attempts if not a.is_untouched and (a.is_copy or a.written >= most)]
    real = real or attempts
    last = max(attempt.upload.number for attempt in real)
    real = [attempt for attempt in real if attempt.upload.number == last]
    newest = max(attempt.upload.file.modified for attempt in real)
    real = [attempt for attempt in real if attempt.upload.file.modified >= newest - SAME_TIME]

    def version(attempt: Attempt) -> tuple[list[int], int, float]:
        """As in "lab (2).ipynb" or "attempt 2/lab.ipynb"."""
        path = "/".join(attempt.upload.file.parts).replace(attempt.lab.path.stem, "")
        numbers = [int(number) for number in re.findall(r"\d{1,9}", path)]
        return numbers, attempt.written, attempt.upload.file.modified

    return max(real, key=version)
