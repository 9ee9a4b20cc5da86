"""Seeded inputs that the labs' cases are built from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Labels


def numbers(rng: Generator, *shape: int, low: float = 1, high: float = 9) -> Floats:
    """Floats away from the origin, with one decimal so that a learner can work them by hand."""
    return rng.uniform(low, high, shape).round(1)


def unbalanced_labels(rng: Generator, count: int, classes: Sequence[Any]) -> Labels:
    """`count` shuffled labels: every class at least once, and the later ones more often."""
    odds = np.arange(1, len(classes) + 1) ** 1.5
    rest = rng.choice(classes, count - len(classes), p=odds / odds.sum())
    return rng.permutation(np.concatenate([classes, rest]))
