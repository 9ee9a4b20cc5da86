"""Short names for the kinds of array that signatures mention, and the bias column."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]  # class names or class numbers


def with_bias(X: Floats) -> Floats:
    """X with a column of ones in front, which makes the intercept an ordinary weight."""
    return np.column_stack([np.ones(len(X)), X])
