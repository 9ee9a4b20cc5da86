"""`labkit update`: bringing the course's current text into copies that hold someone's work."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from statistics import mode

from labkit.course.copies import course_text
from labkit.course.editions import edition_of, given_cells
from labkit.course.files import notebook_bytes, parse_notebook, write_whole
from labkit.course.finding import BACKUP_FOLDER, Saved, holds_none, is_copy, notebooks_in
from labkit.course.grading import CONFIG_FILE, CONFIG_HOOK, is_course, is_hooked, place_of
from labkit.course.merge import merge_lab
from labkit.course.merged import QUESTION, Merged, Placed
from labkit.paths import NOTEBOOKS
from labkit.worked import Lab, labs


@dataclass
class Folder:
    """The copies in a learner's folder, or in the source of an nbgrader course."""

    path: Path

    def __post_init__(self) -> None:
        if self.path.is_file():
            raise ValueError(f"{self.path} is a file. Name a folder.")
        self.is_course = is_course(self.path)
        self.copies: list[Saved] = []
        self.unreadable: dict[Path, str] = {}
        for place in sorted({self.path_of(lab).parent for lab in labs()}):
            found, unreadable = notebooks_in(place)
            # A link to one of the course's own notebooks is no copy.
            self.copies += [s for s in found if is_copy(s) and not s.path.samefile(s.lab.path)]
            self.unreadable |= unreadable
        self.editions = {s.path: edition_of(s.notebook, course_text(s.lab)) for s in self.copies}

    def path_of(self, lab: Lab) -> Path:
        return self.path / (place_of(lab) if self.is_course else lab.path.name)

    @property
    def is_solved(self) -> bool:
        return mode([edition.solved for edition in self.editions.values()] or [self.is_course])

    def has_assignments(self, asked: bool | None) -> bool:
        """Whether a lab that is added gets its assignment: as asked, or else as the others."""
        others = [edition.assignments for edition in self.editions.values()]
        return mode(others or [True]) if asked is None else asked

    def is_released(self, saved: Saved) -> bool:
        """Whether nbgrader has handed this lab out. Its marks depend on its text staying."""
        return self.is_course and (self.path / "release" / saved.path.parent.name).exists()

    def is_behind(self, saved: Saved) -> bool:
        edition = self.editions[saved.path]
        text = course_text(saved.lab, solved=edition.solved, assignments=edition.assignments)
        return list(edition.cells.items()) != list(given_cells(text).items())

    def notices(self, assignments: bool | None) -> Iterator[str]:
        """What `start` and `course` say of the files that they keep."""
        for path, why in self.unreadable.items():
            yield _cannot_read(path, why)
        behind = sum(self.is_behind(saved) and not self.is_released(saved) for saved in self.copies)
        update = (
            f'labkit update "{self.path}"'
            if " " in str(self.path)
            else f"labkit update {self.path}"
        )
        if behind:
            notebooks = "1 notebook is" if behind == 1 else f"{behind} notebooks are"
            yield f"{notebooks} out of date. `{update}` brings in the new text and keeps your work."
        if self.is_course and not is_hooked(self.path):
            yield f"{CONFIG_FILE} is out of date, and can give false zeros. `{update}` mends it."
        if assignments is not None and assignments != self.has_assignments(None) and self.copies:
            option = "--assignments" if assignments else "--no-assignments"
            yield f"To change the notebooks that were there too, run `{update} {option}`."


class Update:
    """One run of the command. `lines` does the work, and `failed` then says how it went."""

    def __init__(self, path: Path, *, assignments: bool | None = None) -> None:
        if path.resolve() == NOTEBOOKS:
            raise ValueError(f"{path} holds the course's own notebooks. Name a folder of copies.")
        self.folder, self.assignments = Folder(path), assignments
        if not (self.folder.copies or self.folder.unreadable):
            raise holds_none(path)
        self.failed = bool(self.folder.unreadable)
        self.backups: Path | None = None

    def lines(self) -> Iterator[str]:
        changed = False
        for path, why in self.folder.unreadable.items():
            yield _cannot_read(path, why)
        for saved in self.folder.copies:
            name = saved.path.relative_to(self.folder.path)
            if self.folder.is_released(saved):
                if self.folder.is_behind(saved):
                    yield f"{name}: left as it is, because it has been handed out from release/"
                continue
            try:
                if merged := self._update(saved):
                    changed = True
                    yield f"{name}: {_summary(merged)}"
                    yield from (f"    {line}" for line in _details(merged))
            except (OSError, ValueError) as error:
                self.failed = True
                yield f"{name}: left as it is, because {error}"
        for line in [*self._add_labs(), *self._hook_nbgrader()]:
            changed = True
            yield line
        if self.backups:
            yield f"The files as they were are in {self.backups}."
            yield "If a notebook is open in JupyterLab, choose File > Reload Notebook from Disk."
        elif not (changed or self.failed):
            yield f"{self.folder.path}: nothing to update."

    def _update(self, saved: Saved) -> Merged | None:
        # Read it again, in case JupyterLab has saved it while the others were being merged.
        before = saved.path.read_bytes()
        notebook = parse_notebook(before)
        merged = merge_lab(notebook, saved.lab, assignments=self.assignments)
        if merged.notebook == notebook:
            return None
        self._replace(saved.path, before, notebook_bytes(merged.notebook))
        return merged

    def _replace(self, path: Path, before: bytes, after: bytes) -> None:
        self.backups = self.backups or _new_backup_folder(self.folder.path)
        write_whole(self.backups / path.relative_to(self.folder.path), before)
        if path.read_bytes() != before:
            raise ValueError("it was saved during the update. Run the update again")
        write_whole(path, after)

    def _add_labs(self) -> Iterator[str]:
        present = {saved.lab.number for saved in self.folder.copies}
        assignments = self.folder.has_assignments(self.assignments)
        for lab in [lab for lab in labs() if lab.number not in present]:
            path = self.folder.path_of(lab)
            text = course_text(lab, solved=self.folder.is_solved, assignments=assignments)
            if write_whole(path, notebook_bytes(text), replace=False):
                yield f"{path.relative_to(self.folder.path)}: added"

    def _hook_nbgrader(self) -> Iterator[str]:
        if self.folder.is_course and not is_hooked(self.folder.path):
            config = self.folder.path / CONFIG_FILE
            before = config.read_bytes()
            self._replace(config, before, before + b"\n" + CONFIG_HOOK.encode())
            yield f"{CONFIG_FILE}: added labkit's steps, which give untidy work its true marks"


def _new_backup_folder(folder: Path) -> Path:
    now = f"{datetime.now():%Y-%m-%d_%H%M%S}"
    names = (folder / BACKUP_FOLDER / (f"{now}_{n}" if n else now) for n in count())
    while True:
        try:
            (path := next(names)).mkdir(parents=True)
        except FileExistsError:
            continue
        return path


def _cannot_read(path: Path, why: str) -> str:
    return f"{path} cannot be read: {why}. Rename it, and `labkit start` writes a new one."


def _summary(merged: Merged) -> str:
    changes = Counter(placed.change for placed in merged.cells)
    counts = {
        "updated": changes["updated"],
        "new": changes["new"],
        "restored": changes["restored"],
        "removed": merged.removed,
    }
    ours = ", ".join(f"{number} {what}" for what, number in counts.items() if number)
    theirs = sum(placed.is_learners for placed in merged.cells)
    kept = f"{theirs} of yours kept" if theirs else "none had your work in it"
    return f"cells: {ours or 'none of ours replaced'}; {kept}"


def _details(merged: Merged) -> Iterator[str]:
    if new := [p.exercise for p in merged.cells if p.exercise and p.change == "new"]:
        yield f"new to write: {', '.join(new)}"
    if joined := [_label(placed) for placed in merged.cells if placed.change == "merged"]:
        yield f"joined your edits with ours in: {', '.join(joined)}"
    for placed in merged.cells:
        if placed.change == "imports kept":
            yield "added a cell with the imports that your code uses and the lab has dropped"
        elif placed.change == "kept both":
            yield f"could not merge {_label(placed)}: both versions are there, with a note"
        elif placed.change == "kept yours":
            yield f"kept your version of {_label(placed)}, though ours has changed too"
        elif placed.change == "question kept":
            yield f"your answer to the earlier {_label(placed)} is kept, under that question"


def _label(placed: Placed) -> str:
    if placed.change == "question kept":
        return f"question {QUESTION.findall(placed.cell.source)[0]}"
    start = placed.cell.source.strip().partition("\n")[0]
    return placed.exercise or f'the cell "{start[:40]}..."'
