"""Reading a smooth log density at many points, from a table of it at a few."""

from collections.abc import Callable

import numpy as np

from labkit.arrays import Floats


def interpolated(
    log_at: Callable[[Floats], Floats], x: Floats, origin: float, spacing: float
) -> Floats:
    """Nearly `log_at(x)`, from parabolas through knots that stand `spacing` apart.

    The log of a lone Gaussian kernel is a parabola, so the far tails come out right too.
    """
    position = (x - origin) * (1 / spacing)
    nearest = np.rint(position)
    offset, first, last = position - nearest, nearest.min() - 1, nearest.max() + 1
    if max(-first, last) > 2**52:  # too far out to tell one knot from the next
        return log_at(x)
    if last - first < 3 * len(x):
        knots, place = np.arange(first, last + 1), (nearest - (first + 1)).astype(np.intp)
    else:  # the points are so scattered that most of those knots would go unread
        knots = np.unique([nearest - 1, nearest, nearest + 1])
        place = np.searchsorted(knots, nearest) - 1
    table = log_at(origin + knots * spacing)
    before, middle, after = table[:-2], table[1:-1], table[2:]
    slope, bend = (after - before) / 2, (after + before) / 2 - middle
    return middle[place] + offset * (slope[place] + offset * bend[place])
