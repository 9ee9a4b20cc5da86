"""The picture that labs 02 and 08 share: one neuron's line on Iris, beside its cost."""

from collections.abc import Iterable
from itertools import combinations, takewhile

import ipywidgets as widgets
import numpy as np
from sklearn.preprocessing import scale

from labkit.arrays import Floats, with_bias
from labkit.datasets import load_iris
from labkit.explorers.controls import menu
from labkit.explorers.frame import new_figure
from labkit.plots import COLOURS, GREY, RED, scatter_classes

REACH = 3.4  # of both axes, in z-scores
COST_SCALES = (0.8, 2.0, 8.0)  # few, so that runs can be compared by eye
HOPELESS_COST = 1e6  # a run is cut off here, long before it overflows


class TrainingView:
    """Call `pose`, then `plot_costs`, then `show` for each moment of the training."""

    def __init__(self, time_label: str, duration: int) -> None:
        iris = load_iris().sample(frac=1, random_state=0)
        self._z_scores, self._labels = scale(iris.iloc[:, :4]), iris["species"].to_numpy(str)
        self._names = [name.removesuffix(" (cm)") for name in iris.columns[:4]]
        self._species, self._duration = np.unique(self._labels).tolist(), duration
        self.figure, (self.plane, self._curve) = new_figure(2, 4.1, gridspec_kw={"wspace": 0.06})
        self.plane.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH))
        self._curve.set(xlabel=time_label, ylabel="cost on all 150 flowers")
        self._curve.set(xlim=(-0.02 * duration, 1.02 * duration))
        self._curve.yaxis.set_major_formatter("{x:.1f}")

    def controls(self) -> dict[str, widgets.Widget]:
        pairs = {
            f"{self._names[i]}, {self._names[j]}": (i, j) for i, j in combinations(range(4), 2)
        }
        return {
            "attributes": menu("attributes", (2, 3), pairs),
            "species": menu("class", "virginica", self._species),
        }

    def pose(self, attributes: tuple[int, int], species: str) -> tuple[Floats, Floats]:
        """Plot the flowers, and return X with its bias and the column of targets."""
        points = self._z_scores[:, attributes]
        names = [f"{self._names[j]} (z-score)" for j in attributes]
        scatter_classes(self.plane, points, self._labels, names, legend=False, markersize=4)
        self.plane.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
        self._colour = COLOURS[self._species.index(species)]
        self.X, self.T = with_bias(points), (self._labels[:, None] == species).astype(float)
        return self.X, self.T

    def plot_costs(self, costs: Iterable[float]) -> int:
        """Plot the costs, and return how many there are before the run becomes hopeless."""
        self._costs = list(takewhile(lambda cost: cost < HOPELESS_COST, costs))
        top = next((top for top in COST_SCALES if top >= max(self._costs)), COST_SCALES[-1])
        self._curve.set(ylim=(0, top), yticks=np.linspace(0, top, 5))
        self._curve.plot(self._costs, color=GREY, linewidth=1)
        return len(self._costs)

    def show(self, time: int, w: Floats) -> str:
        """Draw the line of w and mark its cost, and return a sentence on both."""
        cost, top = self._costs[time], self._curve.get_ylim()[1]
        marker = "o" if cost <= top else "^"
        self._curve.plot(time, min(cost, top), marker, color=RED, ms=8, clip_on=False)
        if w[1:].any():
            self._shade_positive_side(w)
        if time == len(self._costs) - 1 < self._duration:
            return "the cost has passed a million: the descent has diverged"
        right = np.sum((self.X @ w >= 0) == self.T[:, 0])
        return f"cost {cost:.3f}, and {right} of {len(self.X)} flowers on the correct side"

    def _shade_positive_side(self, w: Floats) -> None:
        length = np.hypot(*w[1:])
        across, along = w[1:] / length, np.array([-w[2], w[1]]) / length
        far = 2 * REACH  # past every corner of the panel
        distance = np.clip(-w[0] / length, -far, far)  # from the origin to the line
        corners = [(distance, -far), (distance, far), (far, far), (far, -far)]
        x, y = (np.array(corners) @ [across, along]).T
        self.plane.fill(x, y, color=self._colour, alpha=0.15, linewidth=0)
        self.plane.plot(x[:2], y[:2], color="black")
