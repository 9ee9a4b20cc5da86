"""Lab 09's explorer: the decision regions of a small network as it trains."""

from functools import cache
from typing import NamedTuple

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.explorers.controls import ladder, menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.mlp import MLPClassifier
from labkit.plots import BLUE, GREY, RED, grid_over, scatter_classes, shade_regions

EPOCHS = 150
FILMED = {*range(15), *range(15, EPOCHS + 1, 5)}  # most happens in the first epochs
GRID = grid_over([[-1.1, -1.1], [1.1, 1.1]], size=110)
MOST_LINES = 8  # more than these would hide the regions


class Snapshot(NamedTuple):
    epoch: int
    regions: Ints
    accuracy: float
    bends: Floats
    """For each unit of the first hidden layer, (a, b, c) of the line a x₁ + b x₂ + c = 0."""


def pattern(name: str) -> tuple[Floats, Ints]:
    """300 generated points in two classes that no straight line can part."""
    rng = np.random.default_rng(0)
    classes, along = np.arange(300) % 2, rng.random(300)
    if name == "ring":
        radius, angle = np.where(classes, 0.9, 0.4 * rng.random(300) ** 0.5), 2 * np.pi * along
    else:
        radius, angle = 0.1 + 0.9 * along, 2.5 * np.pi * along + np.pi * classes
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + rng.normal(0, 0.04, points.shape), classes


@cache
def training_run(name: str, hidden: tuple[int, ...]) -> list[Snapshot]:
    X, y = pattern(name)
    model = MLPClassifier(hidden, max_iter=EPOCHS, n_iter_no_change=None, early_stopping=False)
    run = []
    for _ in model.fit_steps(X, y):
        if model.n_iter_ not in FILMED:
            continue
        weights = model.coefs_[0] / model.scale_.spread[:, None]  # in the picture's own units
        bends = np.column_stack([weights.T, model.intercepts_[0] - model.scale_.centre @ weights])
        regions, predicted = np.split(model.predict(np.vstack([GRID, X])), [len(GRID)])
        run.append(Snapshot(model.n_iter_, regions, float(np.mean(predicted == y)), bends))
    return run


def explore_regions() -> Explorer:
    """Watch a network's decision regions form, for several widths and depths."""
    figure, (plane, progress) = new_figure(2)
    plane.set(xlim=GRID[[0, -1], 0], ylim=GRID[[0, -1], 1], autoscale_on=False)
    progress.set(xlabel="epoch", ylabel="training points right (%)")
    progress.set(xlim=(-3, EPOCHS + 3), ylim=(0, 103))

    def prepare(points: str, units: int, layers: int) -> list[Snapshot]:
        X, y = pattern(points)
        scatter_classes(plane, X, np.array(["A", "B"])[y], ["x₁", "x₂"], markersize=3)
        plane.legend(loc="upper right")
        run = training_run(points, (units,) * layers)
        progress.plot([s.epoch for s in run], [100 * s.accuracy for s in run], color=BLUE)
        return run

    def draw(prepared: list[Snapshot], step: int) -> str:
        now = prepared[step]
        shade_regions(plane, GRID, now.regions)
        progress.plot(now.epoch, 100 * now.accuracy, "o", color=RED, markersize=8)
        caption = f"after epoch {now.epoch}, {now.accuracy:.0%} of the points are right"
        if len(now.bends) > MOST_LINES:
            return caption
        for a, b, c in now.bends:
            nearest = -c * np.array([a, b]) / (a * a + b * b)
            plane.axline(
                nearest, nearest + np.array([-b, a]), color=GREY, linestyle="--", linewidth=1
            )
        return f"{caption}\neach dashed line is where a unit of the first hidden layer switches on"

    return Explorer(
        "a network's decision regions",
        figure,
        draw,
        prepare,
        points=menu("points", "ring", ["ring", "spirals"]),
        units=ladder("units per layer", 4, [1, 2, 3, 4, 8, 16, 32]),
        layers=slider("hidden layers", 1, 1, 3),
    )
