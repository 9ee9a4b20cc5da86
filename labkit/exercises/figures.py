"""Inspecting a learner's figure: that it shows their numbers, on labelled axes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import FigureBase
from matplotlib.patches import Rectangle

from labkit.arrays import Floats
from labkit.exercises.task import Mistake, require


def labelled_axes(figure: Any) -> list[Axes]:
    """The panels that have something drawn in them, once each is known to be labelled."""
    if isinstance(figure, list | tuple | np.ndarray) and len(figure):
        figure = np.ravel(figure)[0] if isinstance(figure, np.ndarray) else figure[0]
    if isinstance(figure, Axes):
        figure = figure.figure
    if not isinstance(figure, FigureBase):
        raise Mistake(
            f"It should be a figure, and it has type `{type(figure).__name__}`. Give that name to "
            "the first result of `plt.subplots()`."
        )
    panels = [ax for ax in figure.findobj(Axes) if ax.has_data() and ax.get_label() != "<colorbar>"]
    require(
        panels,
        "Nothing is drawn in it. Do you draw on its own axes, as in `ax.plot(...)`? And "
        "`plt.show()` closes a figure, so give the figure its name before that.",
    )
    for number, ax in enumerate(panels, start=1):
        for which in "xy":
            place = f" of panel {number}" if len(panels) > 1 else ""
            require(
                _is_labelled(ax, which),
                f"The {which} axis{place} has no label. Say what it measures: "
                f"`ax.set({which}label=...)`.",
            )
    return panels


def shows(figure: Any, numbers: Any) -> bool:
    """Whether all these numbers are drawn, as they are, rounded a little, or as percentages."""
    series = [each for ax in labelled_axes(figure) for each in _series(ax)]
    wanted = np.asarray(numbers, dtype=float).ravel()
    wanted = wanted[np.isfinite(wanted)]
    slack = min(5.1e-4, abs(wanted).max(initial=1e-9) / 100)
    if _all_found(wanted, series, slack) or _all_found(100 * wanted, series, 100 * slack):
        return True
    harmless = [  # rounding that no eye would see
        values.round(digits)
        for values in (wanted, 100 * wanted)
        for digits in range(4)
        if abs(values.round(digits) - values).max() <= 0.02 * abs(values).max()
        and abs(values).max() * 10**digits >= 10  # two significant figures are left
    ]
    # A count, as of the epochs, holds every whole percentage.
    measured = [each for each in series if len(each) < 10 or (np.diff(each) != 1).any()]
    return any(_all_found(values, measured, 0) for values in harmless)


def drawn_numbers(ax: Axes) -> Floats:
    """Every coordinate of the panel's lines, points, bars and bands, and its images' values."""
    return np.concatenate([[], *_series(ax)])


def _all_found(values: Floats, series: list[Floats], slack: float) -> bool:
    reach = slack + 1e-4 * abs(values)
    drawn = np.sort(np.concatenate([[], *series]))
    low, high = np.searchsorted(drawn, [values - reach, values + reach])
    return bool((high > low).all())


def _series(ax: Axes) -> Iterator[Floats]:
    """The finite numbers of each thing drawn, with its x apart from its y."""
    for piece in _pieces(ax):
        numbers: Floats = np.ma.filled(np.ma.asarray(piece, dtype=float), np.nan)
        for each in numbers.T if numbers.shape[1:] == (2,) else [numbers]:
            yield each[np.isfinite(each)]


def _pieces(ax: Axes) -> Iterator[Any]:
    yield from (line.get_xydata() for line in ax.lines)
    for patch in ax.patches:
        if isinstance(patch, Rectangle):
            yield [patch.get_height(), patch.get_width(), *patch.get_center()]
        else:
            yield patch.get_path().vertices
    for collection in ax.collections:
        if isinstance(collection, PathCollection):
            yield collection.get_offsets()
        else:
            yield from (path.vertices for path in collection.get_paths())
    yield from (c.get_array() for c in [*ax.images, *ax.collections] if c.get_array() is not None)


def _is_labelled(ax: Axes, which: str) -> bool:
    """By its own label, a shared one, or ticks that are names. A hidden axis needs none."""
    axis = getattr(ax, f"{which}axis")
    siblings = getattr(ax, f"get_shared_{which}_axes")().get_siblings(ax)
    ticks = [tick.get_text() for tick in axis.get_ticklabels()]
    return bool(
        any(getattr(each, f"get_{which}label")().strip() for each in siblings)
        or getattr(ax.figure, f"get_sup{which}label")()
        or any(tick[:1].isalpha() for tick in ticks)
        or not (ax.axison and axis.get_visible() and len(axis.get_ticklocs()))
    )
