"""What the checker is told about work with no one right result: an experiment, table or figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.random import Generator

from labkit.exercises.calling import call
from labkit.exercises.crashes import describe_crash
from labkit.exercises.exercise import Namespace
from labkit.exercises.watching import Budget, Watch

PROGRAM = Budget(lines=40_000_000, seconds=30, megabytes=1024)


class Mistake(Exception):
    """Ends an inspection, with what to tell the learner."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Mistake(otherwise)


@dataclass
class Work:
    """The learner's work, as a task's inspection sees it."""

    name: str
    namespace: Namespace
    rng: Generator
    """For making inputs. Marking also uses seeds that no check has shown."""
    calls: set[str] = field(default_factory=set)

    @property
    def value(self) -> Any:
        return self[self.name]

    def __getitem__(self, name: str) -> Any:
        """Anything else that the assignment asked for by name."""
        require(name in self.namespace, f"It builds on `{name}`, so run the cell that makes that.")
        return self.namespace[name]

    def run(self, *arguments: Any, **named: Any) -> Any:
        """Call the learner's function on copies of the arguments. A crash is a mistake."""
        return self.run_other(self.name, *arguments, **named)

    def run_other(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        function = self[name]
        require(callable(function), f"`{name}` should be a function.")
        outcome = call(lambda a, n: function(*a, **n), (arguments, named), Watch(PROGRAM))
        self.calls |= outcome.watch.calls
        if isinstance(outcome.error, Mistake):  # from a function that the inspection passed in
            raise outcome.error
        require(not outcome.error, describe_crash(outcome) or "")
        require(outcome.value is not None, f"`{name}` returns nothing. Is `return` missing?")
        return outcome.value


@dataclass(frozen=True, eq=False)
class Task:
    """A part of an assignment, judged by what must be true of it."""

    name: str
    inspect: Callable[[Work], None]
    """Returns if the work is sound, and otherwise raises a Mistake, as `require` does."""
    hints: Sequence[str]
    forbids: Sequence[str] = ()
    """The library functions and classes that would do the job for the learner, by bare name."""
