"""Finding the straight lines in a learner's figure, however they were drawn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from labkit.arrays import Floats
from labkit.exercises.figures import labelled_axes


def shows_line(figure: Any, w: Floats, slack: float) -> bool:
    """Whether something is drawn along w[0] + w[1] x + w[2] y = 0, never over `slack` away."""
    return any(
        np.ptp(points, axis=0).any() and abs(w[0] + points @ w[1:]).max() < slack * np.hypot(*w[1:])
        for ax in labelled_axes(figure)
        for points in _paths(ax)
        if len(points) > 1
    )


def _paths(ax: Axes) -> Iterator[Floats]:
    for line in ax.lines:  # `axline` keeps its ends in other coordinates than the data's
        yield (line.get_transform() - ax.transData).transform(line.get_xydata())
    for collection in ax.collections:  # contours
        if not isinstance(collection, PathCollection):
            yield from (np.asarray(path.vertices) for path in collection.get_paths())
