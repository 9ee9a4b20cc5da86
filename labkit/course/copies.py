"""The course's text as it is handed out, and writing it to a folder."""

from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode

from labkit.course.editions import stamp
from labkit.course.files import notebook_bytes, read_notebook, write_whole
from labkit.course.links import relink
from labkit.worked import SOLUTION, Lab, answer_number, labs

STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError"
PART_STUB = "# YOUR CODE HERE"  # outside a function, a raise would stop Run All
# A double-click opens the cell but leaves the keys as shortcuts. Enter does put the cursor in it.
HOW_TO_ANSWER = (
    "Click here, press Enter and then Ctrl+A (⌘A on a Mac), type it, and press Shift+Enter."
)
PROMPT = (
    f"**Your answer.** *{HOW_TO_ANSWER} "
    'Afterwards, run* `solution("{number}")` *to compare it with ours.*'
)


def learner_copy(lab: Lab, *, assignments: bool = True) -> NotebookNode:
    """The worked notebook with stubs for solutions, prompts for answers, and no outputs."""
    notebook = worked_copy(lab, assignments=assignments)
    for cell in notebook.cells:
        cell.source = blank(cell)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    stamp(notebook, solved=False, assignments=assignments)
    return notebook


def worked_copy(lab: Lab, *, assignments: bool = True) -> NotebookNode:
    notebook = relink(read_notebook(lab.path), lab)
    left_out = [] if assignments else lab.assignment_cells
    notebook.cells = [cell for cell in notebook.cells if cell.id not in left_out]
    for cell in notebook.cells:
        cell.metadata.pop("labkit", None)  # the checksum that guards the course's own solution
    stamp(notebook, solved=True, assignments=assignments)
    return notebook


def blank(cell: NotebookNode) -> str:
    """A worked cell's source as the learner gets it."""
    if cell.cell_type == "code":
        return SOLUTION.sub(lambda body: body.expand(STUB) if body[1] else PART_STUB, cell.source)
    number = answer_number(cell.source)
    return PROMPT.format(number=number) if number else cell.source


def course_text(lab: Lab, *, solved: bool = False, assignments: bool = True) -> NotebookNode:
    return (worked_copy if solved else learner_copy)(lab, assignments=assignments)


def write_copies(
    folder: Path,
    *,
    solved: bool = False,
    assignments: bool = True,
    place: Callable[[Lab], Path] = lambda lab: Path(lab.path.name),
) -> str:
    """Write the notebooks that `folder` lacks, and say how many that was."""
    written = 0
    for lab in labs():
        path = folder / place(lab)
        if not path.exists():
            text = course_text(lab, solved=solved, assignments=assignments)
            written += write_whole(path, notebook_bytes(text), replace=False)
    notebooks = "1 notebook" if written == 1 else f"{written} notebooks"
    return f"{folder}: wrote {notebooks}, and kept {len(labs()) - written} already there."
