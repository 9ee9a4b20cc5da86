"""Inputs for labs 02 and 08. They are small, since mistakes hide where the sigmoid is flat."""

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, with_bias
from labkit.exercises.cases import numbers, unbalanced_labels


def rows(rng: Generator, count: int, features: int) -> Floats:
    """Rows with their bias. No other value is 0 or 1, which would hide a missing factor."""
    return with_bias(numbers(rng, count, features, low=-1.5, high=2.5) + 0.03)


def weights(rng: Generator, *shape: int) -> Floats:
    """Weights of both signs, none zero and no two of one size."""
    sizes = rng.permutation(np.linspace(0.2, 1.3, np.prod(shape))).round(2)
    return (sizes * rng.permutation(np.resize([1, -1], len(sizes)))).reshape(shape)


def targets(rng: Generator, count: int) -> Floats:
    return unbalanced_labels(rng, count, [1.0, 0.0])
