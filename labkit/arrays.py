"""Short names for the kinds of array that signatures mention."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]  # class names or class numbers
