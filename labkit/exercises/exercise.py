"""What the checker knows about an exercise, and how it finds one by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from numpy.random import Generator

from labkit.worked import Lab, labs

Arguments = tuple[Any, ...]
Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Exercise:
    """The cases, hints and known mistakes of one function. Its solution is in the notebook."""

    name: str
    cases: Callable[[Generator], Iterable[Arguments]]
    """Ordinary inputs on which no mistake can hide. The smallest comes first: it is shown."""
    hints: Sequence[str]
    """From a nudge to nearly the answer."""
    mistakes: Mapping[str, Function]
    """What to tell a learner whose outputs match those of each wrong version."""
    edge_cases: Mapping[str, Arguments] = field(default_factory=dict)
    """Inputs for the docstring's special promises, by a phrase that ends "but not when ..."."""
    parts: Sequence[str] = ()
    """The names of the values returned, if there are several."""
    view: Function = lambda result: result
    """What to compare, where right results may differ: in the order of clusters, say."""
    indices: bool = False
    """Whether the whole numbers in the result are used as indices, and so may not be floats."""


def lab_of(name: str) -> Lab:
    homes = [lab for lab in labs() if name in lab.solutions]
    if len(homes) > 1:
        numbers = " and ".join(lab.number for lab in homes)
        raise ValueError(f"{name!r} is an exercise in labs {numbers}. Rename one.")
    if homes:
        return homes[0]
    similar = get_close_matches(name, [known for lab in labs() for known in lab.solutions], n=1)
    advice = f"Did you mean {similar[0]}?" if similar else "Keep the name that the notebook gives."
    raise ValueError(f"There is no exercise called {name!r}. {advice}")


def find_exercise(name: str) -> Exercise:
    module = import_module(f"labkit.exercises.lab{lab_of(name).number}")
    for each in vars(module).values():
        if isinstance(each, Exercise) and each.name == name:
            return each
    raise ValueError(f"{module.__name__} has no Exercise called {name!r}: see docs/teaching.md.")
