"""Lab 06's explorer: k-means, half a step at a time."""

from typing import NamedTuple

import numpy as np
from sklearn.datasets import make_blobs, make_moons
from sklearn.preprocessing import scale

from labkit.arrays import Floats, Ints
from labkit.datasets import load_iris
from labkit.explorers.controls import menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.kmeans import choose_centres, lloyd_steps
from labkit.models.shortcuts.lloyd import nearest_centres, squared_errors
from labkit.plots import BLUE, GREY, RED, class_style, grid_over, shade_regions

STARTS = {  # the kind of start, and whether to refill empty clusters
    "anywhere in the box": ("box", False),
    "box, with refilling": ("box", True),
    "on data points": ("random", False),
    "k-means++": ("k-means++", False),
}


class Frame(NamedTuple):
    news: str
    labels: Ints
    centres: Floats
    assigned_by: Floats
    """The centres that gave these labels."""
    inertia: float


def _half_steps(X: Floats, start: Floats, refill: bool) -> list[Frame]:
    frames: list[Frame] = []

    def add(news: str, labels: Ints, centres: Floats, assigned_by: Floats) -> None:
        inertia = float(squared_errors(X, centres, labels).sum())
        frames.append(Frame(news, labels, centres, assigned_by, inertia))

    for labels, centres, settled in lloyd_steps(X, start, refill):
        news = "Assign: each point joins its nearest centre"
        if frames:
            last = frames[-1]
            add("Update: the centres move to the means", last.labels, centres, last.centres)
            news = f"Assign: {np.sum(labels != last.labels)} of the points change cluster"
        add("Done: no point changes cluster" if settled else news, labels, centres, centres)
    return frames


def explore_kmeans() -> Explorer:
    """Step through assign and update in the plane, and watch the inertia fall."""
    iris = load_iris()[["petal length (cm)", "sepal width (cm)"]]
    generated = ("x", "y")
    tables = {
        "Iris, two columns": (iris, ("petal length", "sepal width")),
        "five blobs": (make_blobs(250, centers=5, cluster_std=0.8, random_state=3)[0], generated),
        "two crescents": (make_moons(250, noise=0.06, random_state=0)[0], generated),
    }
    points = {name: scale(table) for name, (table, _) in tables.items()}
    figure, (plane, curve) = new_figure(2, height=4.4, width_ratios=[5, 4])
    curve.set(xlabel="step", ylabel="inertia")
    curve.locator_params(nbins=5, integer=True)
    plane.locator_params(nbins=5, integer=True)

    def prepare(data: str, k: int, start: tuple[str, bool], seed: int) -> list[Frame]:
        X, (kind, refill) = points[data], start
        frames = _half_steps(X, choose_centres(X, k, kind, np.random.RandomState(seed)), refill)
        across, up = (f"{name} (z-score)" for name in tables[data][1])
        xlim, ylim = grid_over(X, 2).T[:, [0, -1]]
        plane.set(xlabel=across, ylabel=up, xlim=xlim, ylim=ylim)
        curve.plot([frame.inertia for frame in frames], ".-", color=GREY, alpha=0.4)
        curve.set(xlim=(-0.5, len(frames) - 0.5), ylim=(0, 1.05 * frames[0].inertia))
        return frames

    def draw(prepared: list[Frame], step: int, data: str) -> str:
        X, now, so_far = points[data], prepared[step], prepared[: step + 1]
        grid = grid_over(X)
        shade_regions(plane, grid, nearest_centres(grid, now.assigned_by))
        for cluster, trail in enumerate(np.stack([frame.centres for frame in so_far], axis=1)):
            style = class_style(cluster)
            plane.plot(*X[now.labels == cluster].T, linestyle="", markersize=4, **style)
            plane.plot(*trail.T, color="black", linewidth=1, zorder=3)
            plane.plot(*trail[-1], markersize=12, mec="black", mew=1.5, zorder=4, **style)
        curve.plot([frame.inertia for frame in so_far], ".-", color=BLUE)
        curve.plot(step, now.inertia, "o", color=RED)
        sizes = ", ".join(map(str, np.bincount(now.labels, minlength=len(now.centres))))
        return f"{now.news}\ninertia {now.inertia:.1f}; cluster sizes {sizes}"

    return Explorer(
        "k-means step by step",
        figure,
        draw,
        prepare,
        data=menu("data", "Iris, two columns", list(tables)),
        start=menu("start", ("box", False), STARTS),
        k=slider("k", 3, 1, 8),
        seed=slider("seed", 0, 0, 30),
    )
