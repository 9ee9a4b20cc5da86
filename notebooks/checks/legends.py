"""Whether a figure's legend and ticks tell the truth about what it draws.

A name is faulted only on clear evidence, so a way of drawing that is not known here passes.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from labkit.arrays import Floats
from labkit.exercises.figures import labelled_axes
from labkit.exercises.task import require

from .summaries import ROUNDING


def drawn_points(ax: Axes, colour: str | None = None) -> Floats:
    """The (x, y) of the panel's curves, points and tops of bars, in any colour or in this one."""
    marks = [points for artist, points in _marks(ax) if colour in (None, _colour(artist))]
    return np.vstack([np.empty((0, 2)), *marks])


def matches(points: Floats, wanted: Any, slack: float = ROUNDING) -> Any:
    """Which points (columns) draw each wanted height or (x, y) pair (rows), perhaps in per cent."""
    wanted = np.asarray(wanted, dtype=float).reshape(len(wanted), -1)
    heights, drawn = wanted[:, -1:], points[:, 1]
    found = (abs(drawn - heights) < slack) | (abs(drawn / 100 - heights) < slack)
    return found if wanted.shape[1] == 1 else found & np.isclose(points[:, 0], wanted[:, :1])


def draws(figure: Any, wanted: Any, colour: str | None = None, slack: float = ROUNDING) -> bool:
    """Whether the figure has a point for each wanted height or (x, y) pair."""
    points = np.vstack([drawn_points(ax, colour) for ax in labelled_axes(figure)])
    return bool(matches(points, wanted, slack).any(axis=1).all())


def require_legend(
    figure: Any, about: str, series: Mapping[str, list[Any]], slack: float = ROUNDING
) -> None:
    """The series must be told apart, and no legend entry may have the colour of another series.

    `series` maps each name, a word or a number, to the ways in which it might be drawn.
    """
    panels = labelled_axes(figure)
    root = panels[0].figure
    entries = [
        (text.get_text(), _colour(handle))
        for legend in root.findobj(Legend)
        for text, handle in zip(legend.get_texts(), legend.legend_handles)
    ]
    ticks = [*panels[0].get_xticklabels(), *panels[0].get_yticklabels()]
    worded = " ".join(tick.get_text() for tick in ticks if tick.get_text()[:1].isalpha())
    require(
        entries or len(root.axes) > 1 or panels[0].texts or len(_named(worded, series)) > 1,
        f"Nothing in it says which {about} is which. Give each a `label`, and call `ax.legend()`.",
    )
    for text, colour in entries:
        named = _named(text, series)
        if len(named) == 1 and colour:
            drawn = [
                name
                for name, ways in series.items()
                if any(draws(figure, way, colour, slack) for way in ways)
            ]
            require(
                len(drawn) != 1 or drawn == named,
                f'The legend\'s entry for "{named[0]}" has the colour in which you drew the '
                f'numbers of "{"".join(drawn)}". Are the labels in the same order as the data?',
            )


def ticks_agree(figure: Any, heights: Mapping[str, Any], slack: float) -> bool:
    """Where the x ticks are these names, whether each name's heights stand at its own tick."""
    placed: dict[str, list[bool]] = {name: [] for name in heights}
    for ax in labelled_axes(figure):
        names = [_named(tick.get_text(), heights) for tick in ax.get_xticklabels()]
        if len(names) < len(heights) or any(len(each) != 1 for each in names):
            return True
        points = drawn_points(ax)
        # Bars that are set side by side may reach well past their tick, on either side.
        gaps = abs(points[:, :1] - ax.get_xticks()) / np.diff(ax.get_xticks()).min()
        for name, wanted in heights.items():
            near = (gaps[:, np.ravel(names) == name] < 0.7).any(axis=1)
            placed[name] += list(near[matches(points, wanted, slack).any(axis=0)])
    return all(any(each) or not each for each in placed.values())


def point_styles(figure: Any) -> int:
    """How many different colours and shapes its points have."""
    styles: set[tuple[Any, ...]] = set()
    for artist, _ in (mark for ax in labelled_axes(figure) for mark in _marks(ax)):
        if isinstance(artist, PathCollection):
            artist.update_scalarmappable()
            shape = np.asarray(artist.get_paths()[0].vertices).tobytes()
            styles |= {(shape, to_hex(each)) for each in _point_colours(artist)}
        elif isinstance(artist, Line2D) and artist.get_marker() != "None":
            styles.add((str(artist.get_marker()), str(artist.get_markerfacecolor())))
    return len(styles)


def _marks(ax: Axes) -> Iterator[tuple[Artist, Floats]]:
    for line in ax.lines:
        if line.get_transform() == ax.transData:  # which leaves out `axhline` and `axline`
            yield line, np.asarray(line.get_xydata())
    for bar in ax.patches:
        if isinstance(bar, Rectangle):
            yield bar, np.array([[bar.get_center()[0], bar.get_height()]])
    for points in ax.collections:
        if isinstance(points, PathCollection):
            yield points, np.asarray(points.get_offsets())


def _point_colours(points: PathCollection) -> list[Any]:
    return list(points.get_facecolor()) or list(points.get_edgecolor())


def _colour(artist: Artist | None) -> str | None:
    if isinstance(artist, Line2D):
        return to_hex(artist.get_color())
    if isinstance(artist, Rectangle):
        return to_hex(artist.get_facecolor())
    if isinstance(artist, PathCollection):
        colours = set(map(to_hex, _point_colours(artist)))
        return colours.pop() if len(colours) == 1 else None
    if isinstance(artist, LineCollection):  # which stands for an `errorbar` in a legend
        return to_hex(np.asarray(artist.get_edgecolor())[0])
    return None


def _named(text: str, names: Mapping[str, Any]) -> list[str]:
    """The names that the text holds: numbers by their value, and words by their start."""
    numbers = {f"{float(each):g}" for each in re.findall(r"\d+(?:\.\d+)?", text)}
    words = re.findall("[a-z]+", text.lower())
    return [name for name in names if name in numbers or any(w.startswith(name) for w in words)]
