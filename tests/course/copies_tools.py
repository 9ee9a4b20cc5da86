"""Copies of the course as learners hold them."""

import tarfile
from functools import cache
from pathlib import Path

from nbformat import v4

from labkit.course.editions import role
from labkit.course.files import notebook_bytes, parse_notebook

# What `labkit start my-labs` and `labkit course course` wrote in 0.1.0, less the outputs.
ARCHIVE = Path(__file__).with_name("release-0.1.0.tar.xz")


@cache
def _first_release():
    with tarfile.open(ARCHIVE) as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive}


def unpack_first_release(name, parent):
    """Write 0.1.0's "my-labs" or "course" into a folder."""
    for file, content in _first_release().items():
        if file.startswith(name):
            (parent / file).parent.mkdir(parents=True, exist_ok=True)
            (parent / file).write_bytes(content)
    return parent / name


def first_release(number, *, solved=False):
    start = f"course/source/lab{number}/" if solved else f"my-labs/{number}"
    (content,) = [content for file, content in _first_release().items() if file.startswith(start)]
    return parse_notebook(content)


def cell_of(notebook, name):
    """The cell that nbgrader knows by this name."""
    return next(cell for cell in notebook.cells if role(cell) == name)


def position(notebook, cell):
    return [each.id for each in notebook.cells].index(cell.id)


def insert_below(notebook, cell, source, kind="code"):
    new = (v4.new_code_cell if kind == "code" else v4.new_markdown_cell)(source)
    notebook.cells.insert(position(notebook, cell) + 1, new)
    return new


def unmarked(solution):
    """A worked solution as a learner would have typed it."""
    return "\n".join(line for line in solution.splitlines() if "SOLUTION" not in line)


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook_bytes(notebook))
