"""labkit's steps in nbgrader's pipelines. A course's nbgrader_config.py calls `add_steps`."""

from pathlib import Path
from typing import Any

from nbconvert import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from traitlets.config import Config

from labkit.course.copies import HOW_TO_ANSWER, PART_STUB
from labkit.course.editions import restamp_solutions
from labkit.course.files import Unreadable, read_notebook
from labkit.course.merge import merge
from labkit.worked import is_part

Resources = dict[str, Any]


def add_steps(config: Config) -> None:
    config.ClearSolutions.setdefault("text_stub", f"**Your answer.** *{HOW_TO_ANSWER}*")
    config.GenerateAssignment.preprocessors = [
        Release if step is ClearSolutions else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    config.Autograde.exporter_class = Reader
    config.Autograde.sanitize_preprocessors = [Rebuild, *Autograde.sanitize_preprocessors.default()]


class Release(ClearSolutions):
    """Take the solutions out, leaving an assignment's cells with nothing that stops Run All."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        parts = [cell for cell in nb.cells if is_part(cell.source)]
        nb, resources = super().preprocess(nb, resources)
        for cell in parts:
            cell.source = PART_STUB
        restamp_solutions(nb)
        return nb, resources


class Reader(NotebookExporter):
    """Read a submission as `labkit grade` does."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        path = Path(filename)
        resources["metadata"] = {"name": path.stem, "path": str(path.parent)}
        return self.from_notebook_node(_read(path), resources, **options)


class Rebuild(NbGraderPreprocessor):
    """Put the student's cells into the released text, so that every graded cell is there, once."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        names, course = resources["nbgrader"], self.parent.parent.coursedir
        folder = course.format_path(course.release_directory, ".", names["assignment"])
        released = _read(Path(folder, f"{names['notebook']}.ipynb"))
        merged = merge(nb, released)
        for answer in merged.answers:
            # nbgrader gives an untouched cell 0 unseen, though the answer may be right below it.
            if answer.slot and answer.text and not answer.slot.is_learners:
                answer.slot.cell.source = answer.text
        for placed in merged.cells:
            if not placed.course:
                placed.cell.metadata.pop("nbgrader", None)
        notebook = merged.notebook
        notebook.metadata = released.metadata
        return notebook, resources


def _read(path: Path) -> NotebookNode:
    try:
        return read_notebook(path)
    except Unreadable as error:
        raise Unreadable(f"{path} cannot be read: {error}") from None
