"""A pad to draw on with a mouse or a finger, and its strokes as an MNIST image."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from anywidget import AnyWidget
from PIL import Image, ImageDraw
from scipy.ndimage import center_of_mass, shift
from traitlets import List

from labkit.arrays import Ints

Strokes = Sequence[Sequence[Sequence[float]]]  # each a list of (x, y), from the top left
SIDE, BOX, PEN = 28, 20, 2.6  # in MNIST's pixels
FINENESS = 10  # drawing this much larger and then shrinking gives MNIST's grey edges


class DrawingPad(AnyWidget):
    """`value` holds the strokes. Any at the start are an example, gone at the first stroke."""

    _esm = Path(__file__).with_suffix(".js")
    value: List = List().tag(sync=True)


def as_mnist(strokes: Strokes) -> Ints:
    """Fitted into 20 x 20 pixels, keeping its shape, with its centre of mass amid 28 x 28."""
    if not strokes:
        return np.zeros((SIDE, SIDE), np.uint8)
    points = np.concatenate(strokes)
    low, extent = points.min(axis=0), np.ptp(points, axis=0).max() or 1
    paper = Image.new("L", (BOX * FINENESS, BOX * FINENESS))
    pen = ImageDraw.Draw(paper)
    # The ink goes on after the scaling, so a small digit is no bolder than a large one.
    for stroke in strokes:
        path = ((stroke - low) / extent * (BOX - PEN) + PEN / 2) * FINENESS
        pen.line(path.ravel().tolist(), fill=255, width=round(PEN * FINENESS))
        for point in path:
            pen.circle(tuple(point), (PEN * FINENESS - 1) / 2, fill=255)
    image = np.pad(np.asarray(paper.reduce(FINENESS)), (0, SIDE - BOX))
    return shift(image, np.round(SIDE / 2 - np.array(center_of_mass(image))), order=0)
