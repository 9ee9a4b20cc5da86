"""The frame that every explorer shares: controls above, one picture below."""

import inspect
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from labkit.explorers.controls import letters, readout, slider
from labkit.explorers.notices import WORKING, as_html, working
from labkit.explorers.own_code import OwnCode
from labkit.plots import use_style

PLAY_INTERVAL_MS = 200  # Play does not wait for a frame, so leave slow laptops time to draw it


def new_figure(columns: int = 1, height: float = 3.8, **options: Any) -> tuple[Figure, Any]:
    """A figure and its axes, unknown to pyplot so that the notebook does not show it twice."""
    use_style()
    figure = Figure(figsize=(9.6, height))
    return figure, figure.subplots(1, columns, **options)


class Explorer(widgets.VBox):
    """A picture that follows its controls.

    Both functions use ordinary matplotlib calls on the axes of `figure`, and receive the controls
    that their parameters name. What they drew last time is rubbed out for them.

    `prepare` runs only when one of its own controls changes. It does the slow work, draws the
    backdrop, and may change limits, ticks, titles and legends.

    `draw` paints whatever moves on top of that backdrop, and returns a caption of a line or two.
    A parameter `prepared` receives what `prepare` returned. A parameter `step` adds Play and a
    slider over the indices of `prepared`, which starts at the last of them. If `prepared` is a
    dict, the slider shows its keys, such as epochs, and `step` is a key. `step_name` labels it.

    With `own_code`, the caption says whose code ran, and a run that stopped early is explained.
    """

    dpi = 90  # the lecture view raises it

    def __init__(
        self,
        title: str,
        figure: Figure,
        draw: Callable[..., str],
        prepare: Callable[..., Any] = lambda: None,
        own_code: OwnCode | None = None,
        step_name: str = "step",
        **controls: widgets.Widget,
    ) -> None:
        self.title, self.figure, self.controls, self.own_code = title, figure, controls, own_code
        self.caption = figure.suptitle("", fontsize="medium", va="top", parse_math=False)
        figure.set_dpi(self.dpi)
        self._canvas = FigureCanvasAgg(figure)
        self._draw, self._prepare = draw, prepare
        self._permanent = set(self._artists())
        self._prepared_for: dict[str, Any] | None = None
        self._busy = False
        size = {"width": "100%", "max_width": f"{figure.bbox.width:.0f}px"}
        self.picture = widgets.Image(format="png", layout=size)
        self.picture.add_class("labkit-picture")
        self.error = widgets.HTML()
        # It has no height of its own, so it lies over the picture and moves nothing.
        self.sign = widgets.HTML(layout={"height": "0", "margin": "0", "overflow": "visible"})
        self.retry = widgets.Button(description="Draw it", layout={"display": "none"})
        self.retry.on_click(self.refresh)
        rows = [widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})]
        if "step" in inspect.signature(draw).parameters:
            rows.append(self._player(step_name))
        super().__init__([*rows, self.error, self.retry, self.sign, self.picture])
        with working():
            self.refresh()
        for control in self.controls.values():
            control.observe(self.refresh, "value")

    def refresh(self, _change: object = None) -> None:
        """Redraw for the controls as they stand, or say why there is no picture for them."""
        if self._busy:  # moving the step slider to a new run's end must not draw a second time
            return
        self._busy = True
        try:
            if (settings := self._arguments(self._prepare)) != self._prepared_for:
                self.sign.value = WORKING
                self._paint_backdrop(settings)
            self._paint_frame()
            self._say(self.own_code.problem if self.own_code else "", drawn=True)
        except KeyboardInterrupt:
            self._say("Interrupted: there is no picture for these settings yet.", drawn=False)
            if _change is None:  # a cell is running, and it should stop too
                raise
        except Exception as error:
            # A widget's callback has no cell to print in, so the error would be lost.
            self._say(f"This explorer failed: {error!r}", drawn=False)
            raise
        finally:
            self._busy, self.sign.value = False, ""

    @contextmanager
    def moving_parts(self) -> Iterator[list[Artist]]:
        """What `draw` adds to the figure, which holds it only for the length of the block."""
        before = set(self._artists())
        try:
            self._set_caption(self._draw(**self._arguments(self._draw)))
            yield self._artists_since(before)
        finally:
            self._rub_out(self._artists_since(before))

    def _say(self, sentence: str, drawn: bool) -> None:
        self.error.value = as_html(sentence)
        self.picture.layout.visibility = None if drawn else "hidden"
        self.retry.layout.display = "none" if drawn else None

    def _set_caption(self, text: str) -> None:
        self.caption.set_text(text if self.own_code is None else f"{text}\n{self.own_code.credit}")

    def _player(self, name: str) -> widgets.HBox:
        step = self.controls["step"] = slider(name, 0, 0, 0)
        step.layout.width = letters(38)
        self._step_key = readout()
        play = widgets.Play(interval=PLAY_INTERVAL_MS, show_repeat=False)
        widgets.dlink((step, "max"), (play, "max"))
        widgets.jslink((step, "value"), (play, "value"))
        return widgets.HBox([step, self._step_key, play])

    def _arguments(self, function: Callable[..., Any]) -> dict[str, Any]:
        return {name: self._argument(name) for name in inspect.signature(function).parameters}

    def _argument(self, name: str) -> Any:
        if name == "prepared":
            return self._prepared
        value = self.controls[name].value
        if name == "step" and isinstance(self._prepared, Mapping):
            value = list(self._prepared)[value]
            self._step_key.value = str(value)
        return value

    def _artists(self) -> list[Artist]:
        return [
            artist
            for ax in self.figure.axes
            for kind in (ax.images, ax.collections, ax.patches, ax.lines, ax.texts)
            for artist in kind
        ]

    def _artists_since(self, before: set[Artist]) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in before]

    def _rub_out(self, artists: list[Artist]) -> None:
        for artist in artists:
            artist.remove()
        for ax in self.figure.axes:
            ax.containers.clear()  # or every bar chart ever drawn would stay in memory
            ax.set_prop_cycle(None)

    def _paint_backdrop(self, settings: dict[str, Any]) -> None:
        self._prepared_for = None
        self._rub_out(self._artists_since(self._permanent))
        self._prepared = self._prepare(**settings)
        self.caption.set_text(" \n " if self.own_code is None else " \n \n ")  # keeps its room
        self._canvas.draw()
        # Lay out once: it is half the cost of a drawing, and panels that stay put are calmer.
        self.figure.set_layout_engine("none")
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)  # what moves must fit the limits of the backdrop
        if step := self.controls.get("step"):
            step.readout = not isinstance(self._prepared, Mapping)
            self._step_key.layout.display = "none" if step.readout else None
            step.max = len(self._prepared) - 1
            step.value = step.max
        self._prepared_for = settings

    def _paint_frame(self) -> None:
        """Paint the moving parts on a copy of the backdrop, which spares redrawing the axes."""
        with self.moving_parts() as artists:
            self._canvas.restore_region(self._backdrop)
            for artist in [*sorted(artists, key=Artist.get_zorder), self.caption]:
                self.figure.draw_artist(artist)
        png = BytesIO()
        pixels = Image.fromarray(np.asarray(self._canvas.buffer_rgba()))
        pixels.convert("RGB").save(png, "png", compress_level=1)
        self.picture.value = png.getvalue()

    def __repr__(self) -> str:
        return f"<Explorer: {self.title}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = b64encode(self.picture.value).decode()  # shown wherever no kernel runs
        return {**super()._repr_mimebundle_(**options), "image/png": still}
