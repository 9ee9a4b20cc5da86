"""The course's text as it is handed out, and writing it to a folder."""

from pathlib import Path

from nbformat import NotebookNode

from labkit.course.editions import stamp
from labkit.course.files import notebook_bytes, read_notebook, write_whole
from labkit.worked import SOLUTION, Lab, answer_number, labs

STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError"
PART_STUB = "# YOUR CODE HERE"  # outside a function, a raise would stop Run All
PROMPT = (
    "**Your answer.** *Click here, press Enter, and write it in place of this text. "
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
    notebook = read_notebook(lab.path)
    if not assignments:
        headings = [i for i, c in enumerate(notebook.cells) if c.source.startswith("## Assignment")]
        if headings:
            del notebook.cells[headings[0] : -1]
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
    folder: Path, *, solved: bool = False, assignments: bool = True, name: str = "{file}"
) -> str:
    """Write the notebooks that `folder` lacks, and say how many that was."""
    written = 0
    for lab in labs():
        path = folder / name.format(number=lab.number, file=lab.path.name)
        if not path.exists():
            text = course_text(lab, solved=solved, assignments=assignments)
            written += write_whole(path, notebook_bytes(text), replace=False)
    notebooks = "1 notebook" if written == 1 else f"{written} notebooks"
    return f"{folder}: wrote {notebooks}, and kept {len(labs()) - written} already there."
