"""Where in a result the errors lie: "only the first column is right"."""

from collections.abc import Callable

import numpy as np

from labkit.arrays import Bools
from labkit.exercises.attempt import Trial
from labkit.exercises.comparing import ABSOLUTE, RELATIVE, as_numbers

# Each picks some entries, given their indices along each axis and the shape.
PLACES: dict[int, dict[str, Callable[..., Bools]]] = {
    1: {"the first entry": lambda i, n: i == 0, "the last entry": lambda i, n: i == n - 1},
    2: {
        "the first row": lambda i, j, n, m: i == 0,
        "the last row": lambda i, j, n, m: i == n - 1,
        "the first column": lambda i, j, n, m: j == 0,
        "the last column": lambda i, j, n, m: j == m - 1,
        "the diagonal": lambda i, j, n, m: i == j,
        "the part above the diagonal": lambda i, j, n, m: i < j,
        "the part below the diagonal": lambda i, j, n, m: i > j,
    },
}


def describe_pattern(trials: list[Trial]) -> str | None:
    """Only what holds on every ordinary case is said."""
    ordinary = [trial for trial in trials if not trial.edge]
    if any(trial.got.error or trial.parts.keys() != trials[0].parts.keys() for trial in ordinary):
        return None
    sentences = []
    for name in trials[0].parts:
        subject = f"`{name}`" if name else "your result"
        if not any(name in trial.wrong_parts for trial in ordinary):
            sentences.append(f"Your {subject} is right.")
        elif pattern := _pattern([trial.parts[name] for trial in ordinary]):
            sentences.append(pattern.format(subject))
        elif name:
            sentences.append(f"Your {subject} differs.")
    return " ".join(sentences) or None


def _pattern(pairs: list[tuple[object, object]]) -> str | None:
    rights, gaps = [], []
    for pair in pairs:
        got, expected = map(as_numbers, pair)
        if got is None or expected is None or got.shape != expected.shape:
            return None
        rights.append(np.isclose(got, expected, RELATIVE, ABSOLUTE, equal_nan=True))
        gaps += list(np.ravel(got - expected)[~rights[-1].ravel()])
    right = np.concatenate([each.ravel() for each in rights])
    for place, pick in PLACES.get(rights[0].ndim, {}).items():
        inside = np.concatenate([pick(*np.indices(r.shape), *r.shape).ravel() for r in rights])
        if right[~inside].all():
            return f"In {{}}, only {place} is wrong."
        if right[inside].all() and right[~inside].mean() < 0.5:
            alone = "only " * (not right[~inside].any())
            return f"In {{}}, {alone}{place} is {'' if alone else 'always '}right."
    if len(gaps) > 5 and (min(gaps) > 0 or max(gaps) < 0):
        return f"Wherever {{}} is wrong, it is too {'large' if gaps[0] > 0 else 'small'}."
    return None
