"""Lab 09's explorer: the decision regions of a small network as it trains."""

from copy import deepcopy
from functools import cache

import numpy as np
from sklearn.base import clone
from sklearn.neural_network import MLPClassifier

from labkit.arrays import Floats, Ints
from labkit.explorers.controls import ladder, menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.plots import BLUE, GREY, RED, grid_over, scatter_classes, shade_regions

EPOCHS = 100
GRID = grid_over([[-1.1, -1.1], [1.1, 1.1]], size=110)
MOST_LINES = 8  # more than these would hide the regions
SPREAD = 0.5  # about that of either feature: the network sees the points divided by it


def pattern(name: str) -> tuple[Floats, Ints]:
    """300 generated points in two classes that no straight line can separate."""
    rng = np.random.default_rng(0)
    classes, along = np.arange(300) % 2, rng.random(300)
    if name == "ring":
        radius, angle = np.where(classes, 0.9, 0.4 * rng.random(300) ** 0.5), 2 * np.pi * along
    else:
        radius, angle = 0.1 + 0.9 * along, 2.5 * np.pi * along + np.pi * classes
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + rng.normal(0, 0.04, points.shape), classes


@cache
def training_run(name: str, hidden: tuple[int, ...]) -> list[tuple[MLPClassifier, float]]:
    """The network and its accuracy, before the first epoch and after each.

    It is scikit-learn's network, which needs no TensorFlow and has nothing to compile.
    """
    X, y = pattern(name)
    seed = np.random.RandomState(0)  # a plain number would repeat one shuffle in every epoch
    model = MLPClassifier(hidden, learning_rate_init=0.02, batch_size=20, random_state=seed)
    at_rest = clone(model).set_params(learning_rate_init=1e-12)  # it keeps the starting weights
    models = [
        deepcopy(each.partial_fit(X / SPREAD, y, classes=[0, 1]))
        for each in [at_rest, *[model] * EPOCHS]
    ]
    return [(each, float(np.mean(each.predict(X / SPREAD) == y))) for each in models]


def explore_regions() -> Explorer:
    """Watch a network's decision regions form, for several widths and depths."""
    figure, (plane, progress) = new_figure(2)
    plane.set(xlim=GRID[[0, -1], 0], ylim=GRID[[0, -1], 1], autoscale_on=False)
    progress.set(xlabel="epoch", ylabel="training accuracy (%)")
    progress.set(xlim=(-3, EPOCHS + 3), ylim=(0, 103))

    def prepare(points: str, units: int, layers: int) -> list[tuple[MLPClassifier, float]]:
        X, y = pattern(points)
        scatter_classes(plane, X, np.array(["A", "B"])[y], ["x₁", "x₂"], markersize=3)
        plane.legend(loc="upper right")
        run = training_run(points, (units,) * layers)
        progress.plot([100 * accuracy for _, accuracy in run], color=BLUE)
        return run

    def draw(prepared: list[tuple[MLPClassifier, float]], step: int) -> str:
        model, accuracy = prepared[step]
        shade_regions(plane, GRID, model.predict(GRID / SPREAD))
        progress.plot(step, 100 * accuracy, "o", color=RED, markersize=8)
        when = f"after epoch {step}" if step else "before training"
        caption = f"{when}, {accuracy:.0%} of the points are right"
        if len(model.intercepts_[0]) > MOST_LINES:
            return caption
        for (a, b), c in zip(model.coefs_[0].T / SPREAD, model.intercepts_[0]):  # ax₁ + bx₂ + c = 0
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
        step_name="epoch",
        points=menu("points", "ring", ["ring", "spirals"]),
        units=ladder("units per layer", 4, [1, 2, 3, 4, 8, 16, 32]),
        layers=slider("hidden layers", 1, 1, 3),
    )
