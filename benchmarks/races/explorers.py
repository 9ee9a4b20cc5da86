"""A frame of each explorer, beside the same picture on a new figure, as `interact` draws it."""

from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import cycle

import cloudpickle
import numpy as np
from ipywidgets import Widget
from PIL import Image

from benchmarks.race import Race
from labkit.explorers.catalogue import explorers_of
from labkit.explorers.frame import Explorer
from labkit.worked import labs


def nudger(control: Widget) -> Callable[[], None] | None:
    """A function that moves the control by one notch, and back again at the next call."""
    if hasattr(control, "options"):
        trait, here, last, notch = "index", control.index, len(control.options) - 1, 1
    elif hasattr(control, "max"):
        trait, here, last, notch = "value", control.value, control.max, control.step
    else:
        return None
    places = cycle([here + notch if here < last else here - notch, here])
    return lambda: setattr(control, trait, next(places))


def race(name: str, explorer: Explorer) -> Race:
    """Move the step slider, or else the first slider, or else the first menu."""
    sliders = [each for each in explorer.controls.values() if hasattr(each, "readout")]
    controls = [explorer.controls.get("step"), *sliders, *explorer.controls.values()]
    nudge = next(filter(None, map(nudger, filter(None, controls))))

    def ours() -> bytes:
        nudge()
        return explorer.picture.value

    # Unpickling is quicker than building a figure, and the peer computes nothing: both favour it.
    with explorer.moving_parts():
        frozen = cloudpickle.dumps(explorer.figure)

    def on_a_new_figure() -> bytes:
        figure, png = cloudpickle.loads(frozen), BytesIO()
        figure.set_layout_engine("constrained")
        figure.savefig(png, format="png", dpi=explorer.dpi)
        return png.getvalue()

    return Race(f"a frame of {name}", ours, {"new figure": on_a_new_figure}, look_alike)


def look_alike(*pngs: bytes) -> bool:
    a, b = (np.asarray(Image.open(BytesIO(png)).convert("L").reduce(16), float) for png in pngs)
    return a.shape == b.shape and abs(a - b).mean() < 12


def races() -> Iterator[Race]:
    for lab in labs():
        for make in explorers_of(lab):
            yield race(f"{lab.number} `{make.__name__}`", make())
