"""The learner's own copy of the course."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from labkit.worked import SOLUTION, Lab, answer_number, labs

STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError"
PROMPT = (
    "**Your answer.** *Double-click here to write it. "
    'Afterwards, run* `solution("{number}")` *to compare it with ours.*'
)


def learner_copy(lab: Lab) -> NotebookNode:
    """The worked notebook with stubs for solutions, prompts for answers, and no outputs."""
    notebook = nbformat.read(lab.path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(source=SOLUTION.sub(STUB, cell.source), outputs=[], execution_count=None)
        elif number := answer_number(cell.source):
            cell.source = PROMPT.format(number=number)
    return notebook


def write_copies(folder: Path, *, solved: bool = False, name: str = "{file}") -> str:
    """Write the notebooks that `folder` lacks, and say how many that was."""
    written = 0
    for lab in labs():
        path = folder / name.format(number=lab.number, file=lab.path.name)
        if not path.exists():
            write_new(nbformat.read(lab.path, as_version=4) if solved else learner_copy(lab), path)
            written += 1
    notebooks = "1 notebook" if written == 1 else f"{written} notebooks"
    return f"{folder}: wrote {notebooks}, and kept {len(labs()) - written} already there."


def write_new(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook to a file that must not exist yet."""
    text = nbformat.writes(notebook) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
