"""An epoch of the delta rule, in place. On so few numbers the calls are the cost, so make few."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dger

from labkit.arrays import Floats


def epoch_in_place(
    X: Floats, T: Floats, W: Floats, rate: float, output: Callable[[Floats], Floats]
) -> Floats:
    W = np.array(W, dtype=float, order="F")
    for x, t in zip(X, T):
        # W += rate * np.outer(x, t - output(x @ W))
        W = dger(rate, x, t - output(x.dot(W)), 1, 1, W, True, True, True)
    return W
