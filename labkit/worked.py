"""Reading the worked notebooks, where each solution and model answer stands once."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from labkit.paths import NOTEBOOKS

SOLUTION = re.compile(
    r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.DOTALL | re.MULTILINE
)


def exercise_name(source: str) -> str | None:
    """The function that a code cell asks for, if it is an exercise."""
    definition = re.search(r"^def (\w+)", source, re.MULTILINE)
    return definition[1] if definition and SOLUTION.search(source) else None


def answer_number(source: str) -> str | None:
    """The "1.2" of a text cell that starts with **Answer 1.2.**, if it is a model answer."""
    heading = re.match(r"\*\*Answer (\d+\.\d+)\.\*\*", source)
    return heading[1] if heading else None


@dataclass(frozen=True)
class Lab:
    """One worked notebook."""

    path: Path
    code: list[str]
    text: list[str]

    @property
    def number(self) -> str:
        return self.path.name[:2]

    @property
    def title(self) -> str:
        return self.text[0].splitlines()[0].lstrip("# ")

    @cached_property
    def solutions(self) -> dict[str, str]:
        return {name: source for source in self.code if (name := exercise_name(source))}

    @property
    def answers(self) -> dict[str, str]:
        return {number: source for source in self.text if (number := answer_number(source))}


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
    cells = json.loads(path.read_bytes())["cells"]
    code, text = (
        ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]
        for kind in ("code", "markdown")
    )
    return Lab(path, code, text)
