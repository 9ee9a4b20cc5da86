"""A function's outcomes on an exercise's cases, beside those of the solution."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from labkit.exercises.calling import NeverEnds, Outcome, call
from labkit.exercises.comparing import as_array, has_parts, same
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.inspecting import parameters
from labkit.exercises.reference import right


@dataclass(frozen=True)
class Trial:
    """One case: what went in, what came back, and what should have."""

    exercise: Exercise
    given: dict[str, Any]
    edge: str
    """The phrase that describes an edge case; empty for an ordinary one."""
    got: Outcome
    expected: Outcome

    @property
    def passed(self) -> bool:
        if self.expected.error:
            return self.got.refused and isinstance(self.got.error, type(self.expected.error))
        return (
            not self.got.error
            and same(self.got.value, self.expected.value)
            and not self.modified
            and not self.has_float_indices
        )

    @property
    def modified(self) -> list[str]:
        """The arguments that the function changed."""
        pairs = zip(self.given.items(), self.got.arguments)
        return [name for (name, before), after in pairs if not same(after, before)]

    @property
    def parts(self) -> dict[str, tuple[Any, Any]]:
        """What came back and what was expected, for each returned value by name."""
        got, expected, names = self.got.value, self.expected.value, self.exercise.parts
        if names and has_parts(got, len(names)):
            return dict(zip(names, zip(got, expected)))
        if isinstance(got, dict) and isinstance(expected, dict) and set(got) == set(expected):
            return {name: (got[name], expected[name]) for name in expected}
        return {"": (got, expected)}

    @property
    def wrong_parts(self) -> list[str]:
        return [name for name, pair in self.parts.items() if not same(*pair)]

    @property
    def has_float_indices(self) -> bool:
        arrays = [map(as_array, pair) for pair in self.parts.values()]
        return self.exercise.indices and any(
            got.size and got.dtype.kind == "f" and expected.dtype.kind == "i"
            for got, expected in arrays
        )


def attempt(exercise: Exercise, function: Function) -> list[Trial]:
    """Try `function` on every case, ordinary ones first."""
    names = parameters(getattr(right, exercise.name))
    trials = []
    for edge, arguments, expected in _solved_cases(exercise):
        got = _viewed_call(exercise, function, arguments)
        trials.append(Trial(exercise, dict(zip(names, arguments)), edge, got, expected))
        if isinstance(got.error, NeverEnds):
            break
    return trials


@cache
def _solved_cases(exercise: Exercise) -> list[tuple[str, Arguments, Outcome]]:
    ordinary = [("", arguments) for arguments in exercise.cases(np.random.default_rng(0))]
    solution = getattr(right, exercise.name)
    solved = [
        (edge, arguments, _viewed_call(exercise, solution, arguments))
        for edge, arguments in [*ordinary, *exercise.edge_cases.items()]
    ]
    for _, _, outcome in solved:
        if outcome.error and not outcome.refused:
            raise RuntimeError(
                f"The worked solution of {exercise.name} fails. It may use only its notebook's "
                "imports and earlier exercises."
            ) from outcome.error
    return solved


def _viewed_call(exercise: Exercise, function: Function, arguments: Arguments) -> Outcome:
    outcome = call(function, arguments)
    if outcome.value is not None:
        viewed = call(lambda: exercise.view(outcome.value))
        if not viewed.error:  # a result of quite another kind is shown as it is
            outcome.value = viewed.value
    return outcome
