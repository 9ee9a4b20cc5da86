"""Running a learner's own step functions in an explorer, whether they are right or wrong."""

import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.exercises.calling import Outcome, call
from labkit.exercises.crashes import describe_crash

Function = Callable[..., Any]
Step = TypeVar("Step")

OWN_COLOUR = "#882255"  # of whatever the learner's code draws
SECONDS = 10  # of processor time for a whole run, so that a busy machine stops nothing
TOO_LARGE = 1e9  # a run is cut off here, long before it overflows


class _Stopped(Exception):
    """Ends a run. Its message tells the learner why."""


class OwnCode:
    """The learner's functions, by the names of their exercises. One that is None is left out.

    An explorer writes its loop as a generator that gets each result through `numbers` or `labels`,
    and reads that generator through `run`. The `Explorer` shows `credit` and `problem`.
    """

    def __init__(self, **functions: Function | None) -> None:
        self.functions = {name: each for name, each in functions.items() if each is not None}
        for name, function in self.functions.items():
            if not callable(function):
                raise TypeError(
                    f"Give the function {name} itself, with no quotes and no brackets after its "
                    f"name. This has type {type(function).__name__}. If a variable has taken the "
                    "name, rename it, and run the function's cell again."
                )
        self.problem = ""
        """Why the latest run stopped early, if it did."""
        self._called: dict[str, None] = {}  # the names, in order

    def __bool__(self) -> bool:
        return bool(self.functions)

    @property
    def credit(self) -> str:
        """The line of the caption that says whose code is running."""
        if not self:
            return "labkit's code is running"
        names = " and ".join(self._called)
        if self.problem:
            return f"labkit's code is running; the run with your {names} stopped early"
        return f"running your {names}, beside labkit's code"

    def run(self, steps: Iterable[Step]) -> Iterator[Step]:
        """These steps, as far as the learner's code can take them: none, if there is no code."""
        self.problem, self._called, self._deadline = "", {}, time.process_time() + SECONDS
        try:
            yield from steps if self else ()
        except _Stopped as reason:
            self.problem = str(reason)

    def numbers(self, name: str, *arguments: Any, shape: tuple[int, ...]) -> Floats:
        """What the function returns. The run stops unless that is an array of this shape."""
        if time.process_time() > self._deadline:
            raise _Stopped(f"Your code had not finished after {SECONDS} seconds.")
        self._called[name] = None
        outcome = call(self.functions[name], arguments)
        if outcome.error is not None:
            raise _Stopped(_describe_error(name, outcome))
        if outcome.value is None:
            raise _Stopped(f"Your `{name}` returns nothing. Is it written, and has it a `return`?")
        try:
            values = np.array(outcome.value, dtype=float)
        except (TypeError, ValueError, OverflowError):
            raise _Stopped(f"Your `{name}` must return one array of numbers.") from None
        if values.shape != shape:
            raise _Stopped(f"Your `{name}` returned shape {values.shape}; {shape} is needed.")
        if np.isnan(values).any():
            raise _Stopped(f"Your `{name}` returned NaN, as from 0 / 0 or the mean of no values.")
        if np.any(abs(values) > TOO_LARGE):
            raise _Stopped(f"The numbers from your `{name}` have grown past {TOO_LARGE:,.0f}.")
        return values

    def labels(self, name: str, *arguments: Any, shape: tuple[int, ...], count: int) -> Ints:
        """As `numbers`, for a function that returns whole numbers from 0 to count - 1."""
        values = self.numbers(name, *arguments, shape=shape)
        if len(strays := np.setdiff1d(values, np.arange(count))):
            raise _Stopped(
                f"Your `{name}` returned {strays[0]:g}, but a label is a whole number "
                f"from 0 to {count - 1}."
            )
        return values.astype(int)


def _describe_error(name: str, outcome: Outcome) -> str:
    if isinstance(outcome.error, NotImplementedError):
        unwritten = traceback.extract_tb(outcome.error.__traceback__)[-1].name  # maybe a helper
        return f"Your `{unwritten}` is not written yet. Write it, and run this cell again."
    return f"Your `{name}` did not return. {describe_crash(outcome)}"
