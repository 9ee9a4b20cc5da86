"""The controls that explorers are made of, in one look."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets
import traitlets


def letters(count: float) -> str:
    """A width that grows with the widgets' font, which the lecture view enlarges."""
    return f"calc({count} * var(--jp-widgets-font-size))"


_LOOK = {"style": {"description_width": letters(8.5)}, "layout": {"width": letters(25)}}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    """A number from `low` to `high`: a whole one if `step` is."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(description=label, value=value, min=low, max=high, step=step, **_LOOK)


def readout() -> widgets.Label:
    """A slider's number, where nobody can type over it."""
    return widgets.Label(layout={"min_width": "72px", "justify_content": "center"})


class _Ladder(widgets.HBox):
    """A SelectionSlider with a readout of our own, since its own takes typing and ignores it."""

    value, index = traitlets.Any(), traitlets.Int()

    def __init__(self, rail: widgets.SelectionSlider) -> None:
        self.options, self.readout = rail.options, readout()
        super().__init__([rail, self.readout], layout=_LOOK["layout"] | {"margin": "0 2px"})
        traitlets.dlink((rail, "value"), (self.readout, "value"), "{:g}".format)
        rail.observe(lambda change: setattr(self, "value", change.new), "value")
        self.value = rail.value
        self.observe(lambda change: setattr(rail, "value", change.new), "value")
        traitlets.link((rail, "index"), (self, "index"))


def ladder(label: str, value: float, options: Iterable[float]) -> widgets.Widget:
    """A slider over a few chosen numbers, such as 0.01, 0.1 and 1."""
    rail = widgets.SelectionSlider(
        description=label,
        value=value,
        options={f"{option:g}": option for option in options},
        readout=False,
        style=_LOOK["style"],
        layout={"width": "100%", "margin": "2px 0"},
    )
    return _Ladder(rail)


def menu(label: str, value: Any, options: Iterable[Any] | Mapping[str, Any]) -> widgets.Widget:
    """One of several things; a mapping gives each its caption."""
    return widgets.Dropdown(description=label, value=value, options=options, **_LOOK)
