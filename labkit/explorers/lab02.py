"""Lab 02's explorer: batch descent, played epoch by epoch."""

from itertools import islice

import numpy as np

from labkit.arrays import Floats
from labkit.explorers.controls import ladder
from labkit.explorers.frame import Explorer
from labkit.explorers.training_view import TrainingView
from labkit.models.logistic_regression import descent_steps

EPOCHS = 300
# Most of the movement comes early, so the later frames lie further apart.
FRAMES = [*range(20), *range(20, 100, 5), *range(100, EPOCHS, 10)]


def explore_descent() -> Explorer:
    """Play the descent on two Iris features, with the line and the cost side by side."""
    view = TrainingView("epoch", EPOCHS)

    def prepare(
        features: tuple[int, int], species: str, rate: float, strength: float
    ) -> list[tuple[int, Floats]]:
        X, T = view.pose(features, species)
        with np.errstate(over="ignore", invalid="ignore"):  # the view cuts a diverging run short
            steps = list(islice(descent_steps(X, T, rate, strength / len(features)), EPOCHS + 1))
        last = view.plot_costs(step.cost[0] for step in steps) - 1
        epochs = [*(epoch for epoch in FRAMES if epoch < last), last]
        return [(epoch, steps[epoch].W[:, 0]) for epoch in epochs]

    def draw(prepared: list[tuple[int, Floats]], step: int) -> str:
        epoch, w = prepared[step]
        weights = ", ".join(f"{each:z.2f}" for each in w)
        return f"epoch {epoch}: w = ({weights})\n{view.show(epoch, w)}"

    return Explorer(
        "gradient descent",
        view.figure,
        draw,
        prepare,
        **view.controls(),
        rate=ladder("rate", 0.3, [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]),
        strength=ladder("penalty λ", 0, [0, 0.001, 0.01, 0.1, 1]),
    )
