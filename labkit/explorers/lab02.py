"""Lab 02's explorer: batch descent, played epoch by epoch."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from labkit.arrays import Floats
from labkit.explorers.controls import ladder
from labkit.explorers.frame import Explorer
from labkit.explorers.own_code import Function, OwnCode
from labkit.explorers.training_view import TrainingView
from labkit.models.logistic_regression import descent_steps, step_at

EPOCHS = 300
# Most of the movement comes early, so the later frames lie further apart.
FRAMES = [*range(20), *range(20, 100, 5), *range(100, EPOCHS, 10)]


def explore_descent(
    gradient: Function | None = None, penalised_gradient: Function | None = None
) -> Explorer:
    """Play the descent on two Iris features, with the line and the cost side by side.

    Give it your own gradient, with the penalty or without, and it descends that beside labkit's.
    """
    view = TrainingView("epoch", EPOCHS)
    own = OwnCode(gradient=gradient, penalised_gradient=penalised_gradient)

    def own_steps(X: Floats, t: Floats, rate: float, strength: float) -> Iterator[Floats]:
        yield (w := np.zeros(X.shape[1]))
        for _ in range(EPOCHS):
            if penalised_gradient is None or (gradient is not None and not strength):
                slopes = own.numbers("gradient", w, X, t, shape=w.shape)
            else:
                slopes = own.numbers("penalised_gradient", w, X, t, strength, shape=w.shape)
            yield (w := w - rate * slopes)

    def descend(
        features: tuple[int, int], species: str, rate: float, strength: float
    ) -> dict[int, Floats]:
        X, T = view.pose(features, species)
        penalty = strength / len(features)
        with np.errstate(over="ignore", invalid="ignore"):  # the view cuts a diverging run short
            steps = list(islice(descent_steps(X, T, rate, penalty), EPOCHS + 1))
        theirs = own.run(own_steps(X, T[:, 0], rate, strength))
        count = view.plot_costs(
            (step.cost[0] for step in steps),
            ((w, step_at(w[:, None], X, T, penalty).cost[0]) for w in theirs),
        )
        epochs = [*(epoch for epoch in FRAMES if epoch < count - 1), count - 1]
        return {epoch: steps[epoch].W[:, 0] for epoch in epochs}

    def descend_without_penalty(
        features: tuple[int, int], species: str, rate: float
    ) -> dict[int, Floats]:
        return descend(features, species, rate, 0)

    def draw(prepared: dict[int, Floats], step: int) -> str:
        weights = ", ".join(f"{each:z.2f}" for each in prepared[step])
        whose = "labkit's " if own else ""
        return f"epoch {step}: {whose}w = ({weights})\n{view.show(step, prepared[step])}"

    controls = view.controls()
    controls["rate"] = ladder("learning rate", 0.3, [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30])
    if has_penalty := penalised_gradient is not None or not own:
        controls["strength"] = ladder("penalty λ", 0, [0, 0.001, 0.01, 0.1, 1])
    prepare = descend if has_penalty else descend_without_penalty
    return Explorer("gradient descent", view.figure, draw, prepare, own, "epoch", **controls)
