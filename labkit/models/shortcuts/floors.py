"""Lower bounds on squared distances to centres that keep moving, from one float32 product.

|a - b|² = |a|² - 2 a·b + |b|² is quick, but its terms can cancel and leave only rounding error.
So it serves to rule centres out, and never to choose between those that it cannot rule out.
"""

import numpy as np

from labkit.arrays import Floats
from labkit.models.shortcuts.sketch import ROUNDING, UNDERFLOW, middle_of


class Floors:
    """Works on rough rows: points moved and scaled so that float32 suits those of X."""

    def __init__(self, X: Floats, low: Floats, high: Floats) -> None:
        self.origin, self.scale = (
            middle_of(X).astype(float),
            1 / float(np.max(high - low, initial=0) or 1),
        )
        if X.dtype == np.uint8:  # bytes are exact in float32, so are their own rough rows
            self.origin, self.scale = np.zeros(X.shape[1]), 1.0
        # Rounding changes the formula by at most (3d + 10) roundings of |a|² + |b|².
        self.error = (4 * X.shape[1] + 64) * ROUNDING

    def rough(self, points: Floats, offset: Floats | None = None) -> Floats:
        moved = points - self.origin if offset is None else points - self.origin + offset
        moved *= self.scale
        return moved.astype(np.float32)

    def squares(self, rough: Floats) -> Floats:
        """Each |a|², less its part of all that rounding can add."""
        return np.vecdot(rough, rough) * (1 - self.error) - UNDERFLOW

    def complete(self, products: Floats, a_squares: Floats, b_squares: Floats) -> Floats:
        """Turn -2 a·b, with a row per a and a column per b, into at most scale² |a - b|²."""
        products += b_squares
        products += a_squares[..., None]
        return products

    def doubt(self, squares: Floats) -> Floats:
        """The true value is at most its floor plus the doubts of both its rows."""
        return 3 * (self.error * np.abs(squares) + UNDERFLOW)
