"""What the checker is told about a function that has one right result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.random import Generator

Arguments = tuple[Any, ...]
Function = Callable[..., Any]
Namespace = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Exercise:
    """The cases, hints and known mistakes of one function. Its solution is in the notebook."""

    name: str
    cases: Callable[[Generator], Iterable[Arguments]]
    """Ordinary inputs on which no mistake can hide. The smallest comes first: it is shown.
    Marking calls this with other generators, for inputs that the learner has not seen."""
    hints: Sequence[str]
    """From a nudge to nearly the answer."""
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    """Mistakes in the idea: what to tell a learner whose outputs match each wrong version."""
    edge_cases: Mapping[str, Arguments] = field(default_factory=dict)
    """Inputs for the docstring's special promises, by a phrase that ends "but not when ..."."""
    parts: Sequence[str] = ()
    """The names of the values returned, if there are several."""
    view: Function = lambda result: result
    """What to compare, where right results may differ: in the order of clusters, say."""
    indices: bool = False
    """Whether the whole numbers in the result are used as indices, and so may not be floats."""
    loop_free: bool = False
    """Whether the text asks for it with no loop. One fails a part, and is a remark elsewhere."""
    allows: Sequence[str] = ()
    """The modules of labkit and scikit-learn that it may call, besides those its solution calls."""
