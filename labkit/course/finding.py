"""Finding a learner's notebooks: which folder holds them, and which lab each one is."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from labkit.course.editions import first_release
from labkit.course.files import Unreadable, read_notebook
from labkit.paths import NOTEBOOKS
from labkit.worked import Lab, labs

LEARNER_FOLDER, SOLVED_FOLDER, BACKUP_FOLDER = "my-labs", "solved-labs", "backups"


@dataclass(frozen=True)
class Saved:
    path: Path
    notebook: NotebookNode
    lab: Lab


def default_folder(*, solved: bool = False) -> Path:
    """The folder of notebooks that is meant when none is named: never one inside another."""
    wanted, other = (SOLVED_FOLDER, LEARNER_FOLDER) if solved else (LEARNER_FOLDER, SOLVED_FOLDER)
    here = Path.cwd().resolve()
    for steps, folder in enumerate([here, *here.parents]):
        up = Path(*[".."] * steps)
        if folder.name == wanted:
            return up
        if folder.name == other or folder == NOTEBOOKS:
            return up / ".." / wanted
    # A stray download or two does not make this the learner's folder.
    copies = sum((here / lab.path.name).exists() for lab in labs())
    return Path() if copies > 2 and not solved and not Path(wanted).exists() else Path(wanted)


def default_work() -> Path:
    """Where to read when no place is named. A lab that was handed out alone may lie just here."""
    folder = default_folder()
    alone = not folder.exists() and Path.cwd().resolve() != NOTEBOOKS and notebooks_in(Path())[0]
    return Path() if alone else folder


def holds_none(place: Path, of: str = "any lab") -> ValueError:
    if place.is_file():
        return ValueError(f"{place} is not a copy of {of}.")
    state = f"holds no copy of {of}" if place.exists() else "does not exist"
    return ValueError(
        f"{place} {state}. Name the folder of your notebooks, or write them with `labkit start`."
    )


def notebooks_in(place: Path) -> tuple[list[Saved], dict[Path, str]]:
    """The labs in a folder or one file, under any names, and why each unreadable one is so."""
    found, unreadable = [], {}
    for path in [place] if place.is_file() else sorted(place.glob("[!.]*.ipynb")):
        try:
            notebook = read_notebook(path)
        except Unreadable as error:
            unreadable[path] = str(error)
            continue
        if lab := identify(notebook):
            found.append(Saved(path, notebook, lab))
    return found, unreadable


def identify(notebook: NotebookNode) -> Lab | None:
    """The lab that a notebook holds, by its cells' ids, its title and the functions it defines."""
    ids = {cell.id for cell in notebook.cells}
    sources = "\n".join(cell.source for cell in notebook.cells)
    functions = set(re.findall(r"^def +(\w+)", sources, re.MULTILINE))
    titles = set(re.findall(r"^# (\d\d) · ", sources, re.MULTILINE))

    def evidence(lab: Lab) -> int:
        named = len(functions & lab.solutions.keys()) + (lab.number in titles)
        return len(ids & _cell_ids(lab.path)) + 3 * named

    best = max(labs(), key=evidence)
    return best if evidence(best) else None


def is_copy(saved: Saved) -> bool:
    """Whether it began as the course's notebook, and is not the learner's own with some code."""
    ours = sum(cell.id in _cell_ids(saved.lab.path) for cell in saved.notebook.cells)
    titled = any(
        cell.source.startswith(f"# {saved.lab.number} · ") for cell in saved.notebook.cells
    )
    return saved.path.name == saved.lab.path.name or titled or ours >= 10


@cache
def _cell_ids(worked: Path) -> set[str]:
    ids = {cell.id for cell in read_notebook(worked).cells}
    return ids.union(first_release(ids)[0])
