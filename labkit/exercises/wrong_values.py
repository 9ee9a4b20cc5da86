"""The ways in which any exercise's result can be off: form, shape, NaN, sign, factor."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any

import numpy as np

from labkit.arrays import Floats
from labkit.exercises.attempt import Trial
from labkit.exercises.comparing import as_array, as_numbers, has_parts, same

Pairs = list[tuple[Any, Any]]  # what came back and what was expected, for each case

# Each turns the right answer into a wrong one. It is named only if it holds on every case.
DISTORTIONS: dict[str, Callable[[Floats], Floats]] = {
    "has the right size but the wrong sign": np.negative,
    "is 1 minus the right answer": lambda right: 1 - right,
    "is 1 divided by the right answer": np.reciprocal,
    "is the square of the right answer": np.square,
    "is the square root of the right answer": np.sqrt,
    "has the right values in reverse order": lambda right: np.flip(
        right, 0 if right.ndim else None
    ),
    "has lost its fractions, as happens in an array of whole numbers": np.trunc,
}


def describe_wrong_values(trials: list[Trial]) -> str | None:
    if problem := _wrong_parts(trials):
        return problem
    if any(trial.parts.keys() != trials[0].parts.keys() for trial in trials):
        return None  # a dict whose keys come from the input
    for name in trials[0].parts:
        pairs = [trial.parts[name] for trial in trials]
        if not all(same(*pair) for pair in pairs):
            problem = _wrong_form(pairs) or _wrong_numbers(pairs, trials)
            subject = f"Your `{name}`" if name else "Your result"
            return f"{subject} {problem}." if problem else None
    return "The values are right, but indices must be whole numbers (`int`), and yours are floats."


def _wrong_parts(trials: list[Trial]) -> str | None:
    names = trials[0].exercise.parts
    for trial in trials:
        got, expected = trial.got.value, trial.expected.value
        if names and not has_parts(got, len(names)):
            return f"It should return {len(names)} things: `return {', '.join(names)}`."
        if isinstance(expected, dict) and "" in trial.parts:
            wanted = f"It should return a dict with just these keys: {_listed(expected)}."
            lacking = [key for key in expected if isinstance(got, dict) and key not in got]
            return f"{wanted} Yours lacks {_listed(lacking)}." if lacking else wanted
    for order in list(permutations(range(len(names))))[1:]:
        if all(same([t.got.value[i] for i in order], t.expected.value) for t in trials):
            return f"The values are right but in the wrong order: `return {', '.join(names)}`."
    return None


def _listed(keys: Iterable[str]) -> str:
    return ", ".join(map(repr, keys))


def _wrong_form(pairs: Pairs) -> str | None:
    value, wanted = next(pair for pair in pairs if not same(*pair))
    if value is None or wanted is None:
        return "is None, where a value is expected" if value is None else "should be None here"
    if callable(value):
        return "is a function, not its result: call it, with round brackets"
    got, expected = as_array(value), as_array(wanted)
    if got.dtype.kind == "U" != expected.dtype.kind:
        return f"is a `{type(value).__name__}` that does not make a regular array of numbers"
    if got.shape == expected.shape:
        return None
    shapes = f"has shape {got.shape}, and should have shape {expected.shape}"
    if expected.ndim == 0:
        shapes = f"has shape {got.shape}, and should be a single value"
    elif got.ndim == 0:
        shapes = f"is a single value, and should have shape {expected.shape}"
    if all(same(as_array(g).T, e) for g, e in pairs):
        return f"is transposed: it {shapes}"
    if all(same(as_array(g).ravel(), as_array(e).ravel()) for g, e in pairs):
        return f"holds the right values, but {shapes}"
    return shapes


def _wrong_numbers(pairs: Pairs, trials: list[Trial]) -> str | None:
    arrays: Pairs = [(as_numbers(got), as_numbers(expected)) for got, expected in pairs]
    if any(g is None or e is None or g.shape != e.shape for g, e in arrays):
        return None
    got, expected = (np.concatenate([a.ravel() for a in side]) for side in zip(*arrays))
    if (np.isfinite(expected) & ~np.isfinite(got)).any():
        return "contains NaN or infinity, where the right one has an ordinary number"
    with np.errstate(all="ignore"):
        for problem, distort in DISTORTIONS.items():
            if all(same(g, distort(e)) for g, e in arrays):
                return problem
        return _wrong_by_row_count(arrays, trials) or _wrong_by_a_constant(got, expected)


def _wrong_by_row_count(arrays: Pairs, trials: list[Trial]) -> str | None:
    for name, value in trials[0].given.items():
        if isinstance(value, np.ndarray) and value.ndim:
            sizes = [len(trial.given[name]) for trial in trials]
            for verb, power in (("multiplied", 1), ("divided", -1)):
                scaled = (same(g, e * float(n) ** power) for (g, e), n in zip(arrays, sizes))
                if len(set(sizes)) > 1 and all(scaled):
                    return f"is the right answer {verb} by `len({name})`"
    return None


def _wrong_by_a_constant(got: Floats, expected: Floats) -> str | None:
    got, expected = got[np.isfinite(expected)], expected[np.isfinite(expected)]
    if len(np.unique(expected)) < 2:
        return None
    if np.ptp(got) == 0:
        return "holds one and the same value everywhere, whatever the input"
    largest = np.abs(expected).argmax()
    factor, offset = got[largest] / expected[largest], got[largest] - expected[largest]
    if same(got, expected * factor):
        return f"is always {factor:.6g} times the right answer"
    if same(got, expected + offset):
        return f"is always too {'large' if offset > 0 else 'small'} by {abs(offset):.6g}"
    if any(same(got, expected.round(digits)) for digits in range(6)):
        return "is rounded. Return every digit, and round only to print"
    return None
