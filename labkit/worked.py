"""Reading the worked notebooks, where each solution and model answer stands once."""

import json
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import Any

from labkit.paths import NOTEBOOKS

SOLUTION = re.compile(
    r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.DOTALL | re.MULTILINE
)


def exercise_name(source: str) -> str | None:
    """The function whose body a code cell asks for, if it is an exercise."""
    definition = re.search(r"^def (\w+)", source, re.MULTILINE)
    solution = SOLUTION.search(source)
    return definition[1] if definition and solution and solution[1] else None


def is_part(source: str) -> bool:
    """Whether a code cell is a part of an assignment, of which the learner writes every line."""
    return source.startswith("### BEGIN SOLUTION\n")


def checked_name(source: str) -> str | None:
    """The name in a cell that is just `check(name)` or `check("name")`."""
    call = re.fullmatch(r'check\("?(\w+)"?\)', source)
    return call[1] if call else None


def answer_number(source: str) -> str | None:
    """The "1.2" of a text cell that starts with **Answer 1.2.**, if it is a model answer."""
    heading = re.match(r"\*\*Answer (\d+\.\d+)\.\*\*", source)
    return heading[1] if heading else None


def rubric_in(question: str) -> list[str]:
    listed = question.partition("**Rubric**")[2]
    points = re.split(r"^(?:-|\d+\.) ", listed, flags=re.MULTILINE)[1:]
    return [" ".join(point.split()) for point in points]


def checksum(source: str) -> str:
    """Stored with each solution, so that an edit to it by mistake is noticed."""
    return sha256(source.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Lab:
    """One worked notebook."""

    path: Path
    cells: list[Cell]

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]

    @property
    def text(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "markdown"]

    @property
    def number(self) -> str:
        return self.path.name[:2]

    @property
    def title(self) -> str:
        return self.text[0].splitlines()[0].lstrip("# ")

    @cached_property
    def solution_cells(self) -> dict[str, Cell]:
        """The exercises, and the parts of the assignment, which their checks name."""
        found = {}
        for cell, following in pairwise([*self.cells, Cell("", "code", "")]):
            source = cell.source
            name = checked_name(following.source) if is_part(source) else exercise_name(source)
            if name and cell.kind == "code":
                found[name] = cell
        return found

    @cached_property
    def solutions(self) -> dict[str, str]:
        return {name: cell.source for name, cell in self.solution_cells.items()}

    @property
    def assignment(self) -> list[str]:
        return [name for name, source in self.solutions.items() if is_part(source)]

    @property
    def assignment_cells(self) -> list[str]:
        """The ids from the heading of the assignment up to the last cell, which links onward."""
        section = dropwhile(lambda c: not c.source.startswith("## Assignment"), self.cells[:-1])
        return [cell.id for cell in section]

    @property
    def questions(self) -> dict[str, str]:
        pattern = r"\*\*Question (\d+\.\d+)\.\*\*.*"
        found = (re.search(pattern, source, re.DOTALL) for source in self.text)
        return {question[1]: question[0] for question in found if question}

    @property
    def answers(self) -> dict[str, str]:
        return {number: source for source in self.text if (number := answer_number(source))}

    @property
    def rubric(self) -> list[str]:
        """What the marker looks for in the assignment's conclusion."""
        return [point for question in self.questions.values() for point in rubric_in(question)]


@cache
def labs() -> list[Lab]:
    return [read_lab(path) for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))]


def find_lab(name: str) -> Lab:
    """The lab that "6", "06", "kmeans" or "06_kmeans.ipynb" stands for."""
    wanted = Path(name).stem.lower().zfill(2)
    for lab in labs():
        if wanted in (lab.number, lab.path.stem, lab.path.stem[3:]):
            return lab
    choices = ", ".join(lab.path.stem for lab in labs())
    raise ValueError(f"There is no lab {name!r}. The labs are {choices}.")


def read_lab(path: Path) -> Lab:
    # json and not nbformat, whose import would add a second to a learner's first check.
    cells = [
        Cell(cell.get("id", ""), cell["cell_type"], "".join(cell["source"]), cell["metadata"])
        for cell in json.loads(path.read_bytes())["cells"]
    ]
    return Lab(path, cells)
