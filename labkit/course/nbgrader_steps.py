"""labkit's steps in nbgrader's pipelines. A course's nbgrader_config.py calls `add_steps`."""

from pathlib import Path
from typing import Any

from nbclient.exceptions import DeadKernelError
from nbconvert import NotebookExporter
from nbformat import NotebookNode, v4
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade
from traitlets.config import Config

from labkit.course.copies import HOW_TO_ANSWER, PART_STUB
from labkit.course.editions import restamp_solutions, role
from labkit.course.files import Unreadable, read_notebook
from labkit.course.finding import identify
from labkit.course.judge import judge_notebook
from labkit.course.merge import merge
from labkit.course.running.jobs import NOT_JUDGED, PASSED, Verdict
from labkit.worked import checked_name, is_part

Resources = dict[str, Any]
IGNORE_EXIT = "--IPKernelApp.exec_lines=get_ipython().ask_exit = lambda: None"


def add_steps(config: Config) -> None:
    config.ClearSolutions.setdefault("text_stub", f"**Your answer.** *{HOW_TO_ANSWER}*")
    config.GenerateAssignment.preprocessors = _swapped(GenerateAssignment.preprocessors, Release)
    config.Autograde.autograde_preprocessors = _swapped(Autograde.autograde_preprocessors, Mark)
    config.Autograde.exporter_class = Reader
    config.Autograde.sanitize_preprocessors = [Rebuild, *Autograde.sanitize_preprocessors.default()]


def _swapped(steps: Any, ours: type) -> list[type]:
    """nbgrader's usual steps, with ours in place of the one that it extends."""
    return [ours if step is ours.__base__ else step for step in steps.default()]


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
        course = self.parent.parent.coursedir
        released = _read(_path(course, course.release_directory, ".", resources))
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
        # One import that this machine lacks would stop the rest of the student's first cell.
        imports = next(p for p in merged.cells if p.course and p.course.cell_type == "code")
        if imports.course and imports.is_learners:
            ours = v4.new_code_cell(imports.course.source)
            notebook.cells.insert(notebook.cells.index(imports.cell), ours)
        return notebook, resources


class Mark(Execute):
    """Run the notebook for the marker to read, but give each check the judge's verdict.

    So the marks are those of `labkit grade`, whatever the student has called `check`.
    """

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        self.verdicts = self._judged(nb, resources)
        self.kernel_died = False
        if IGNORE_EXIT not in self.extra_arguments:
            self.extra_arguments.append(IGNORE_EXIT)
        return super().preprocess(nb, resources)

    def _judged(self, nb: NotebookNode, resources: Resources) -> dict[str, Verdict]:
        """The verdicts by the names of their check cells. An instructor's own notebook has none."""
        if not (lab := identify(nb)):
            return {}
        course, student = self.parent.parent.coursedir, resources["nbgrader"]["student"]
        path = _path(course, course.submitted_directory, student, resources)
        asked = {role(cell): checked_name(cell.source) for cell in nb.cells if is_grade(cell)}
        asked = {cell: name for cell, name in asked.items() if name in lab.solutions}
        if not asked:
            return {}
        assignments = not set(lab.assignment).isdisjoint(asked.values())
        folder = Path(resources["metadata"]["path"])
        judgement = judge_notebook(
            _read(path), lab, marking=True, assignments=assignments, folder=folder
        )
        verdicts = {cell: judgement.verdicts[name] for cell, name in asked.items() if name}
        unjudged = {v.reason for v in verdicts.values() if v.status == NOT_JUDGED}
        for note in [*judgement.notes, *unjudged]:
            self.log.warning("%s: %s", student, note)
        if all(verdict.status == NOT_JUDGED for verdict in verdicts.values()):
            raise ValueError(f"{path} could not be judged: {' '.join(unjudged)}")
        return verdicts

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        if verdict := self.verdicts.get(role(cell)):
            shown = {"text/plain": verdict.text or verdict.reason, "text/html": verdict.html}
            cell.outputs = [v4.new_output("display_data", {k: v for k, v in shown.items() if v})]
            if verdict.status != PASSED:  # an error is how nbgrader is told of a failure
                cell.outputs.append(_error(f"No points: {verdict.status}."))
            return cell, resources
        if not self.kernel_died:
            try:
                return super().preprocess_cell(cell, resources, index)
            except DeadKernelError:
                self.kernel_died = True
        if cell.cell_type == "code":
            cell.outputs = [_error("Not run to its end: the notebook had stopped Python.")]
        return cell, resources


def _error(message: str) -> NotebookNode:
    return v4.new_output("error", ename="AssertionError", evalue=message, traceback=[message])


def _path(course: CourseDirectory, stage: str, student: str, resources: Resources) -> Path:
    names = resources["nbgrader"]
    folder = course.format_path(stage, student, names["assignment"])
    return Path(folder, f"{names['notebook']}.ipynb")


def _read(path: Path) -> NotebookNode:
    try:
        return read_notebook(path)
    except Unreadable as error:
        raise Unreadable(f"{path} cannot be read: {error}") from None
