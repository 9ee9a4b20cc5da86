"""Reading one panel of a learner's figure: its dots with their styles, and its words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba


def dots(ax: Axes) -> pd.DataFrame:
    """The `x` and `y` of each plotted point, and a `style` that is equal if they look alike."""
    return pd.DataFrame(list(_dots(ax)), columns=["x", "y", "style"])


def _dots(ax: Axes) -> Iterator[tuple[float, float, str]]:
    for line in ax.lines:
        style = str((to_rgba(line.get_color()), line.get_markerfacecolor(), line.get_marker()))
        style += str(line.get_linestyle())
        yield from ((x, y, style) for x, y in np.asarray(line.get_xydata()))
    for cloud in ax.collections:
        if isinstance(cloud, PathCollection):
            cloud.update_scalarmappable()  # `c=` becomes colours only when it is drawn
            looks: list[Any] = [cloud.get_facecolor(), cloud.get_edgecolor(), cloud.get_sizes()]
            looks.append([path.vertices for path in cloud.get_paths()])
            for i, (x, y) in enumerate(np.asarray(cloud.get_offsets())):
                yield (
                    x,
                    y,
                    str([np.ravel(each[i % len(each)]).tolist() for each in looks if len(each)]),
                )


def names_its_curves(ax: Axes) -> bool:
    """Whether a legend, or text in the panel, says which curve is which."""
    return bool(ax.get_legend() or ax.texts or ax.figure.legends)


def title(ax: Axes) -> str:
    return " ".join([ax.get_title("left"), ax.get_title(), ax.get_title("right")]).strip()


def captions(ax: Axes) -> str:
    """The panel's titles, notes and legend, and the figure's title."""
    legend = ax.get_legend()
    notes = [*ax.texts, *ax.figure.texts, *(legend.get_texts() if legend else [])]
    return " ".join([title(ax), *(note.get_text() for note in notes)])
