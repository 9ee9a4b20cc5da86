"""Lab 06's explorer: k-means, half a step at a time."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.preprocessing import scale

from labkit.arrays import Floats, Ints
from labkit.datasets import load_iris
from labkit.explorers.controls import menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.explorers.own_code import OWN_COLOUR, Function, OwnCode
from labkit.models.kmeans import choose_centres, lloyd_steps
from labkit.plots import BLUE, GREY, RED, class_style, grid_over, shade_regions

STARTS = {  # the kind of start, and whether to refill empty clusters
    "anywhere in the box": ("box", False),
    "box, with refilling": ("box", True),
    "on data points": ("random", False),
    "k-means++": ("k-means++", False),
}
MOST_ROUNDS = 40  # wrong steps may never settle


class Frame(NamedTuple):
    news: str
    labels: Ints
    centres: Floats
    assigned_by: Floats
    """The centres that gave these labels."""
    inertia: float


def _half_steps(X: Floats, rounds: Iterable[tuple[Ints, Floats, bool]]) -> list[Frame]:
    frames: list[Frame] = []

    def add(news: str, labels: Ints, centres: Floats, assigned_by: Floats) -> None:
        inertia = float(np.sum((X - centres[labels]) ** 2))
        frames.append(Frame(news, labels, centres, assigned_by, inertia))

    for labels, centres, settled in rounds:
        news = "Assign: each point joins a centre"
        if frames:
            last = frames[-1]
            add("Update: the centres move", last.labels, centres, last.centres)
            news = f"Assign: {np.sum(labels != last.labels)} of the points change cluster"
        add("Done: no point changes cluster" if settled else news, labels, centres, centres)
    return frames


def _own_rounds(own: OwnCode, X: Floats, centres: Floats) -> Iterator[tuple[Ints, Floats, bool]]:
    previous = None
    for _ in range(MOST_ROUNDS):
        labels = own.labels("assign", X, centres, shape=(len(X),), count=len(centres))
        yield labels, centres, (settled := previous is not None and bool(all(labels == previous)))
        if settled:
            return
        centres = own.numbers("update_centres", X, labels, centres, shape=centres.shape)
        previous = labels


def _draw_clusters(plane: Axes, X: Floats, so_far: list[Frame]) -> str:
    """Draw the last of these frames, with the trails of its centres, and describe it."""
    now, grid = so_far[-1], grid_over(X)
    shade_regions(plane, grid, cdist(grid, now.assigned_by).argmin(axis=1))
    for cluster, trail in enumerate(np.stack([frame.centres for frame in so_far], axis=1)):
        style = class_style(cluster)
        plane.plot(*X[now.labels == cluster].T, linestyle="", markersize=4, **style)
        plane.plot(*trail.T, color="black", linewidth=1, zorder=3)
        plane.plot(*trail[-1], markersize=12, mec="black", mew=1.5, zorder=4, **style)
    if outside := np.any((now.centres < grid[0]) | (now.centres > grid[-1]), axis=1).sum():
        return f"inertia {now.inertia:.4g}; centres outside the picture: {outside}"
    sizes = ", ".join(map(str, np.bincount(now.labels, minlength=len(now.centres))))
    return f"inertia {now.inertia:.1f}; sizes {sizes}"


def explore_kmeans(
    assign: Function | None = None, update_centres: Function | None = None
) -> Explorer:
    """Step through assign and update in the plane, and watch the inertia fall.

    Give it your own two steps, and it runs them beside labkit's, from the same start.
    """
    own = OwnCode(assign=assign, update_centres=update_centres)
    if len(own.functions) == 1:
        raise TypeError("Give both steps or neither: explore_kmeans(assign, update_centres).")
    iris = load_iris()[["petal length (cm)", "sepal width (cm)"]]
    generated = ("x", "y")
    tables = {
        "Iris, two features": (iris, ("petal length", "sepal width")),
        "five blobs": (make_blobs(250, centers=5, cluster_std=0.8, random_state=3)[0], generated),
        "two crescents": (make_moons(250, noise=0.06, random_state=0)[0], generated),
    }
    points = {name: scale(table) for name, (table, _) in tables.items()}
    widths = [5, 5, 4] if own else [5, 4]
    figure, (*planes, curve) = new_figure(len(widths), 4.0 if own else 4.5, width_ratios=widths)
    curve.set(xlabel="step", ylabel="inertia")
    for ax in figure.axes:
        ax.locator_params(nbins=5, integer=True)
    if own:
        planes[0].set_title("labkit's", color=BLUE)
        planes[1].set_title("yours", color=OWN_COLOUR)

    def prepare(data: str, k: int, start: tuple[str, bool], seed: int) -> list[list[list[Frame]]]:
        """For each step, the frames so far of labkit's run and of the learner's."""
        X, (kind, refill) = points[data], start
        centres = choose_centres(X, k, kind, np.random.RandomState(seed))
        ours = _half_steps(X, lloyd_steps(X, centres, refill))
        theirs = _half_steps(X, own.run(_own_rounds(own, X, centres)))
        across, up = (f"{name} (z-score)" for name in tables[data][1])
        xlim, ylim = grid_over(X, 2).T[:, [0, -1]]
        for plane in planes:
            plane.set(xlabel=across, xlim=xlim, ylim=ylim)
        planes[0].set(ylabel=up)
        if own and not theirs:
            planes[1].plot(*X.T, ".", color=GREY, alpha=0.4)
        for run in (ours, theirs):
            curve.plot([frame.inertia for frame in run], ".-", color=GREY, alpha=0.4)
        count, highest = max(len(ours), len(theirs)), max(each.inertia for each in ours + theirs)
        curve.set(xlim=(-0.5, count - 0.5), ylim=(0, 1.05 * min(highest, 4 * ours[0].inertia)))
        return [[ours[: step + 1], theirs[: step + 1]] for step in range(count)]

    def draw(prepared: list[list[list[Frame]]], step: int, data: str) -> str:
        X, (ours, theirs) = points[data], prepared[step]
        curve.plot([frame.inertia for frame in ours], ".-", color=BLUE)
        curve.plot(len(ours) - 1, ours[-1].inertia, "o", color=RED)
        state = _draw_clusters(planes[0], X, ours)
        if not own:
            return f"{ours[-1].news}\n{state}"
        own_state = "nothing to show"
        if theirs:
            heights = np.minimum([frame.inertia for frame in theirs], curve.get_ylim()[1])
            off_scale = np.flatnonzero(heights == curve.get_ylim()[1])
            curve.plot(heights, "--", color=OWN_COLOUR, linewidth=2)
            curve.plot(off_scale, heights[off_scale], "^", color=OWN_COLOUR, clip_on=False)
            own_state = f"{theirs[-1].news}; {_draw_clusters(planes[1], X, theirs)}"
        return f"labkit's · {ours[-1].news}; {state}\nyours · {own_state}"

    starts = {name: start for name, start in STARTS.items() if not (own and start[1])}
    return Explorer(
        "k-means step by step",
        figure,
        draw,
        prepare,
        own,
        data=menu("data", "Iris, two features", list(tables)),
        start=menu("start", ("box", False), starts),  # the learner's steps have no refilling
        k=slider("k", 3, 1, 8),
        seed=slider("seed", 0, 0, 30),
    )
