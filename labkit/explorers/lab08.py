"""Lab 08's explorer: online learning, played sample by sample."""

import numpy as np

from labkit.arrays import Floats
from labkit.explorers.controls import ladder, menu
from labkit.explorers.frame import Explorer
from labkit.explorers.training_view import TrainingView
from labkit.models.adaline import ACTIVATIONS, online_steps, small_random_weights
from labkit.plots import RED

UPDATES = 300  # two epochs


def explore_online() -> Explorer:
    """Play the delta rule on two Iris attributes, with the current flower marked."""
    view = TrainingView("updates (150 to an epoch)", UPDATES)

    def prepare(
        attributes: tuple[int, int], species: str, rate: float, activation: str
    ) -> list[Floats]:
        X, T = view.pose(attributes, species)
        neuron, rows = ACTIVATIONS[activation], np.arange(UPDATES) % len(X)
        T, start = neuron.targets(T), small_random_weights(X, T, np.random.RandomState(0))
        steps = online_steps(X[rows], T[rows], start, rate, neuron.output)
        path = [start, *(W.copy() for W in steps)]
        count = view.plot_costs(neuron.cost(X @ W, T) for W in path)
        return [W[:, 0] for W in path[:count]]

    def draw(prepared: list[Floats], step: int, activation: str) -> str:
        state = view.show(step, prepared[step])
        if step == 0:
            return f"before the first flower: small random weights\n{state}"
        neuron, row = ACTIVATIONS[activation], (step - 1) % len(view.X)
        x, target = view.X[row], neuron.targets(view.T)[row, 0]
        output = neuron.output(x @ prepared[step - 1])
        view.plane.plot(*x[1:], "o", color=RED, markersize=14, fillstyle="none", markeredgewidth=2)
        return (
            f"update {step}: the ringed flower had target {target:.0f} and output {output:z.2f}, "
            f"an error of {target - output:z.2f}\n{state}"
        )

    return Explorer(
        "online learning",
        view.figure,
        draw,
        prepare,
        **view.controls(),
        rate=ladder("rate", 0.1, [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]),
        activation=menu("activation", "sigmoid", list(ACTIVATIONS)),
    )
