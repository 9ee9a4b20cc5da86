"""A function's outcomes on an exercise's cases, beside those of the solution."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from labkit.exercises.calling import Outcome, call
from labkit.exercises.comparing import as_array, has_parts, same
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.inspecting import parameters
from labkit.exercises.reference import right
from labkit.exercises.watching import Watch

FRESH_SEEDS = (1, 2, 3)


@dataclass(frozen=True, eq=False)
class Trial:
    """One case: what went in, what came back, and what should have."""

    exercise: Exercise
    given: dict[str, Any]
    edge: str
    """The phrase that describes an edge case; empty for an ordinary one."""
    got: Outcome
    expected: Outcome
    original: "Trial | None" = None

    @property
    def case(self) -> "Trial":
        """The worked solution's own trial of these inputs."""
        return self.original or self

    @cached_property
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


def attempt(exercise: Exercise, function: Function, *, fresh: bool = False) -> list[Trial]:
    """Try `function` on every case, ordinary ones first."""
    trials = []
    for case in solved_cases(exercise, fresh=fresh):
        trials.append(try_case(case, function))
        if trials[-1].got.stopped:
            break
    return trials


def try_case(case: Trial, function: Function, watch: Watch | None = None) -> Trial:
    got = _viewed_call(case.exercise, function, tuple(case.given.values()), watch)
    return Trial(case.exercise, case.given, case.edge, got, case.expected, case.case)


def passes(exercise: Exercise, function: Function, *, fresh: bool = False) -> bool:
    return all(try_case(case, function).passed for case in solved_cases(exercise, fresh=fresh))


def solved_cases(exercise: Exercise, *, fresh: bool = False) -> list[Trial]:
    """The worked solution's own trials; with `fresh`, also on inputs that no check shows."""
    return _shown_cases(exercise) + (_fresh_cases(exercise) if fresh else [])


@cache
def _shown_cases(exercise: Exercise) -> list[Trial]:
    ordinary = [("", arguments) for arguments in exercise.cases(np.random.default_rng(0))]
    cases = [_solved(exercise, *case) for case in [*ordinary, *exercise.edge_cases.items()]]
    for case in cases:
        if case.expected.error and not case.expected.refused:
            raise RuntimeError(
                f"The worked solution of {exercise.name} fails. It may use only its notebook's "
                "imports and the functions in solution cells."
            ) from case.expected.error
    return cases


@cache
def _fresh_cases(exercise: Exercise) -> list[Trial]:
    drawn = [each for seed in FRESH_SEEDS for each in exercise.cases(np.random.default_rng(seed))]
    shown = [tuple(case.given.values()) for case in _shown_cases(exercise)]
    new = [each for each in drawn if not any(same(each, known) for known in shown)]
    cases = [_solved(exercise, "", arguments) for arguments in new]
    return [case for case in cases if not case.expected.error and not _hangs_on_rounding(case)]


@cache
def variations(exercise: Exercise) -> list[Trial]:
    """The edge cases with their labels shuffled: more ties, which fall in other ways."""
    rng = np.random.default_rng(0)

    def shuffled(value: Any) -> Any:
        is_labels = isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuU"
        return rng.permuted(value, axis=-1) if is_labels else value

    edges = list(exercise.edge_cases.items()) * 4
    cases = [_solved(exercise, edge, tuple(map(shuffled, given))) for edge, given in edges]
    return [case for case in cases if not case.expected.error]


def _hangs_on_rounding(case: Trial) -> bool:
    """Whether chance drew a near tie, which right solutions may settle in different ways."""

    def nudged(value: Any, size: float) -> Any:
        if not (isinstance(value, np.ndarray) and value.dtype == float):
            return value
        return value + size * value * np.sin(1000 * value)  # equal values stay equal

    for size in (1e-10, -1e-10):
        arguments = tuple(nudged(value, size) for value in case.given.values())
        if not same(_solved(case.exercise, "", arguments).expected.value, case.expected.value):
            return True
    return False


def _solved(exercise: Exercise, edge: str, arguments: Arguments) -> Trial:
    solution = getattr(right, exercise.name)
    outcome = _viewed_call(exercise, solution, arguments)
    return Trial(exercise, dict(zip(parameters(solution), arguments)), edge, outcome, outcome)


def _viewed_call(
    exercise: Exercise, function: Function, arguments: Arguments, watch: Watch | None = None
) -> Outcome:
    outcome = call(function, arguments, watch)
    if outcome.value is not None and exercise.view is not Exercise.view:
        viewed = call(lambda: exercise.view(outcome.value))
        if not viewed.error:  # a result of quite another kind is shown as it is
            outcome.value = viewed.value
    return outcome
