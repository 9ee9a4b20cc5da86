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
from labkit.explorers.own_code import OWN_COLOUR
from labkit.plots import COLOURS, GREY, RED, scatter_classes

REACH = 3.4  # of both axes, in z-scores
COST_SCALES = (0.8, 2.0, 8.0)  # few, so that runs can be compared by eye
HOPELESS_COST = 1e6  # a run is cut off here, long before it overflows
OWN = {"color": OWN_COLOUR, "linestyle": "--", "linewidth": 2.5}  # the look of the learner's run


class TrainingView:
    """Call `pose`, then `plot_costs`, then `show` for each moment of the training."""

    def __init__(self, time_label: str, duration: int) -> None:
        iris = load_iris().sample(frac=1, random_state=0)
        self._z_scores, self._labels = scale(iris.iloc[:, :4]), iris["species"].to_numpy(str)
        self._names = [name.removesuffix(" (cm)") for name in iris.columns[:4]]
        self._species, self._duration = np.unique(self._labels).tolist(), duration
        self.figure, (self.plane, self._curve) = new_figure(2, 4.3, gridspec_kw={"wspace": 0.06})
        self.plane.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH))
        self._curve.set(xlabel=time_label, ylabel="cost on all 150 flowers")
        self._curve.set(xlim=(-0.02 * duration, 1.02 * duration))
        self._curve.yaxis.set_major_formatter("{x:.1f}")

    def controls(self) -> dict[str, widgets.Widget]:
        pairs = {
            f"{self._names[i]}, {self._names[j]}": (i, j) for i, j in combinations(range(4), 2)
        }
        return {
            "features": menu("features", (2, 3), pairs),
            "species": menu("class", "virginica", self._species),
        }

    def pose(self, features: tuple[int, int], species: str) -> tuple[Floats, Floats]:
        """Plot the flowers, and return X with its bias and the column of targets."""
        points = self._z_scores[:, features]
        names = [f"{self._names[j]} (z-score)" for j in features]
        scatter_classes(self.plane, points, self._labels, names, legend=False, markersize=4)
        self.plane.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
        self._colour = COLOURS[self._species.index(species)]
        self.X, self.T = with_bias(points), (self._labels[:, None] == species).astype(float)
        return self.X, self.T

    def plot_costs(self, costs: Iterable[float], own: Iterable[tuple[Floats, float]] = ()) -> int:
        """Plot the costs, and return how many there are before the run becomes hopeless.

        `own` is the learner's run: its weights and their cost, at the start and after each step.
        """
        self._costs = list(takewhile(lambda cost: cost < HOPELESS_COST, costs))
        self._own = list(takewhile(lambda step: step[1] < HOPELESS_COST, own))
        if len(self._own) == 1:  # it never left the start, so there is nothing of theirs to show
            self._own = []
        own_costs = [cost for _, cost in self._own]
        highest = max(self._costs + own_costs)
        top = next((top for top in COST_SCALES if top >= highest), COST_SCALES[-1])
        self._curve.set(ylim=(0, top), yticks=np.linspace(0, top, 5))
        self._curve.plot(self._costs, color=GREY, linewidth=1, label="labkit's (solid line)")
        if own_costs:
            self._curve.plot(own_costs, label="yours (dashed line)", **OWN | {"linewidth": 1.5})
        legend = self._curve.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        legend.set(visible=bool(own_costs), frame_on=False)
        return len(self._costs)

    def show(self, time: int, w: Floats) -> str:
        """Draw the line of w and mark its cost, and return a sentence on both."""
        cost = self._costs[time]
        self._mark(time, cost, RED)
        x, y = self._positive_side(w)
        self.plane.fill(x, y, color=self._colour, alpha=0.15, linewidth=0)
        self.plane.plot(x[:2], y[:2], color="black")
        if self._own:
            return f"labkit's: {self._describe(w, cost)}. Yours: {self._show_own(time)}"
        if time == len(self._costs) - 1 < self._duration:
            return f"cost {cost:,.0f}, and the next step takes it past a million: it diverges"
        return f"cost {cost:.3f}, and {self._correct(w)} of 150 flowers on the correct side"

    def _show_own(self, time: int) -> str:
        reached = min(time, len(self._own) - 1)
        w, cost = self._own[reached]
        self._mark(reached, cost, OWN["color"])
        self.plane.plot(*self._positive_side(w)[:, :2], **OWN)
        ending = f", when it stopped at {reached}" if reached < time else ""
        return self._describe(w, cost) + ending

    def _describe(self, w: Floats, cost: float) -> str:
        return f"cost {cost:,.3f}, {self._correct(w)} of 150 correct"

    def _correct(self, w: Floats) -> int:
        return int(np.sum((self.X @ w >= 0) == self.T[:, 0]))

    def _mark(self, time: int, cost: float, colour: object) -> None:
        top = self._curve.get_ylim()[1]
        marker = "o" if cost <= top else "^"
        self._curve.plot(time, min(cost, top), marker, color=colour, ms=8, clip_on=False)

    @staticmethod
    def _positive_side(w: Floats) -> Floats:
        """The x and y of the corners of the side that says yes. The first two are on the line."""
        if not (length := np.hypot(*w[1:])):
            return np.empty((2, 0))
        across, along = w[1:] / length, np.array([-w[2], w[1]]) / length
        far = 2 * REACH  # past every corner of the panel
        distance = np.clip(-w[0], -far * length, far * length) / length  # from the origin
        corners = [(distance, -far), (distance, far), (far, far), (far, -far)]
        return (np.array(corners) @ [across, along]).T
