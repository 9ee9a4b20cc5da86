"""Finding an exercise by name: its lab in the notebooks, and its checks beside them."""

import re
import sys
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType

from labkit.exercises.exercise import Exercise
from labkit.exercises.task import Task
from labkit.paths import CHECKS
from labkit.worked import Lab, labs

PACKAGE = "labkit_checks"


class CannotCheck(ValueError):
    """The trouble is with the name or with the course's files, and not with the learner's code."""


def lab_of(name: str) -> Lab:
    homes = [lab for lab in labs() if name in lab.solutions]
    if len(homes) > 1:
        numbers = " and ".join(lab.number for lab in homes)
        raise CannotCheck(f"`{name}` is an exercise in labs {numbers}. Rename one.")
    if homes:
        return homes[0]
    solutions = {known: source for lab in labs() for known, source in lab.solutions.items()}
    assigned = re.compile(rf"^(\w+, )*{re.escape(name)}(, \w+)* = ", re.MULTILINE)
    makers = [known for known, source in solutions.items() if assigned.search(source)]
    if len(makers) == 1:
        raise CannotCheck(f"`{name}` belongs to the part called `{makers[0]}`: use that name.")
    similar = get_close_matches(name, solutions, n=1)
    advice = f"did you mean `{similar[0]}`?" if similar else "keep the name that the lab gives."
    raise CannotCheck(f"There is no exercise called `{name}`: {advice}")


@cache
def find_exercise(name: str) -> Exercise | Task:
    number = lab_of(name).number
    # A file that names the exercise goes first, as the others may need TensorFlow.
    paths = sorted(CHECKS.glob(f"lab{number}*.py"))
    for path in sorted(paths, key=lambda path: f'"{name}"'.encode() not in path.read_bytes()):
        for each in vars(checks_module(path.stem)).values():
            if isinstance(each, Exercise | Task) and each.name == name:
                return each
    raise CannotCheck(f"{CHECKS / f'lab{number}.py'} has no Exercise or Task called `{name}`.")


def checks_module(stem: str) -> ModuleType:
    """A file of notebooks/checks/, imported as part of a package so that they can share code."""
    if PACKAGE not in sys.modules:
        spec = ModuleSpec(PACKAGE, None)
        spec.submodule_search_locations = [str(CHECKS)]
        sys.modules[PACKAGE] = module_from_spec(spec)
    return import_module(f"{PACKAGE}.{stem}")
