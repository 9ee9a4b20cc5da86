"""The controls that explorers are made of, in one look."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets


def letters(count: float) -> str:
    """A width that grows with the widgets' font, which the lecture view enlarges."""
    return f"calc({count} * var(--jp-widgets-font-size))"


_LOOK = {"style": {"description_width": letters(8.5)}, "layout": {"width": letters(25)}}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    """A number from `low` to `high`: a whole one if `step` is."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(description=label, value=value, min=low, max=high, step=step, **_LOOK)


def ladder(label: str, value: float, options: Iterable[float]) -> widgets.Widget:
    """A slider over a few chosen numbers, such as 0.01, 0.1 and 1."""
    rungs = {f"{option:g}": option for option in options}
    return widgets.SelectionSlider(description=label, value=value, options=rungs, **_LOOK)


def menu(label: str, value: Any, options: Iterable[Any] | Mapping[str, Any]) -> widgets.Widget:
    """One of several things; a mapping gives each its caption."""
    return widgets.Dropdown(description=label, value=value, options=options, **_LOOK)
