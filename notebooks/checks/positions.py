"""A curve that was drawn without its x values."""

from typing import Any

import numpy as np
from matplotlib.ticker import ScalarFormatter

from labkit.exercises.figures import labelled_axes
from labkit.exercises.task import require


def require_x_values(figure: Any, count: int, wanted: str) -> None:
    """No curve of `count` points may stand at 0, 1, 2, ..., unless the ticks were renamed."""
    require(
        not any(
            np.array_equal(np.asarray(line.get_xydata())[:, 0], np.arange(count))
            for ax in labelled_axes(figure)
            if isinstance(ax.xaxis.get_major_formatter(), ScalarFormatter)
            for line in ax.lines
        ),
        f"A curve's x values are 0 to {count - 1}, and not {wanted}. Give them first: "
        "`ax.plot(x, y)`.",
    )
