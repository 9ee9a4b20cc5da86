"""Lab 08's explorer: online learning, played sample by sample."""

from collections.abc import Iterator

import numpy as np

from labkit.arrays import Floats
from labkit.explorers.controls import ladder, menu
from labkit.explorers.frame import Explorer
from labkit.explorers.own_code import Function, OwnCode
from labkit.explorers.training_view import TrainingView
from labkit.models.adaline import ACTIVATIONS, online_steps, small_random_weights
from labkit.plots import RED

UPDATES = 300  # two epochs
EXERCISES = {"sigmoid": "adaline_step", "linear": "widrow_hoff_step"}


def explore_online(
    adaline_step: Function | None = None, widrow_hoff_step: Function | None = None
) -> Explorer:
    """Play the delta rule on two Iris features, with the current flower marked.

    Give it your own step for either activation, and it runs that beside labkit's.
    """
    view = TrainingView("updates (150 to an epoch)", UPDATES)
    own = OwnCode(adaline_step=adaline_step, widrow_hoff_step=widrow_hoff_step)
    activations = [each for each, name in EXERCISES.items() if name in own.functions or not own]

    def own_steps(name: str, X: Floats, t: Floats, w: Floats, rate: float) -> Iterator[Floats]:
        yield w
        for x, target in zip(X, t):
            yield (w := own.numbers(name, w, x, target, rate, shape=w.shape))

    def prepare(
        features: tuple[int, int], species: str, rate: float, activation: str
    ) -> list[Floats]:
        X, T = view.pose(features, species)
        neuron, rows = ACTIVATIONS[activation], np.arange(UPDATES) % len(X)
        T, start = neuron.targets(T), small_random_weights(X, T, np.random.RandomState(0))
        steps = online_steps(X[rows], T[rows], start, rate, neuron.output)
        path = [start, *(W.copy() for W in steps)]
        theirs = own.run(own_steps(EXERCISES[activation], X[rows], T[rows, 0], start[:, 0], rate))
        count = view.plot_costs(
            (neuron.cost(X @ W, T) for W in path),
            ((w, neuron.cost(X @ w[:, None], T)) for w in theirs),
        )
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
            f"update {step}: the ringed flower had target {target:.0f}; labkit's output was "
            f"{output:z.2f}, an error of {target - output:z.2f}\n{state}"
        )

    return Explorer(
        "online learning",
        view.figure,
        draw,
        prepare,
        own,
        **view.controls(),
        rate=ladder("learning rate", 0.1, [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]),
        activation=menu("activation", activations[0], activations),
    )
