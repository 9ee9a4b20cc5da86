"""Lab 07's explorer: the merges, in the plane and in the dendrogram."""

from typing import NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from scipy.cluster.hierarchy import leaves_list

from labkit.arrays import Floats
from labkit.datasets import load_iris
from labkit.explorers.controls import menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.agnes import LINKAGES, Merge, merge_steps
from labkit.plots import COLOURS, GREY, class_style

# Grey is for lone points and black for the latest merge, so no cluster may have those.
STYLES = {index for index, colour in enumerate(2 * COLOURS) if colour not in (GREY, "#000000")}


class Cluster(NamedTuple):
    members: list[int]
    place: float
    """Where it stands along the dendrogram."""
    height: float
    arches: list[Floats]
    """The dendrogram's lines for its merges, the latest last."""
    style: int = -1


def _stages(merges: list[Merge]) -> list[list[Cluster]]:
    """The clusters before any merge and after each, with the newest last."""
    leaves = leaves_list(np.array(merges, float))
    clusters = {point: Cluster([point], place, 0, []) for place, point in enumerate(leaves)}
    stages = [list(clusters.values())]
    for new, (older, newer, height, _) in enumerate(merges, len(leaves)):
        a, b = clusters.pop(older), clusters.pop(newer)
        arch = np.array([[a.place] * 2 + [b.place] * 2, [a.height, height, height, b.height]]).T
        style = max(a, b, key=lambda part: len(part.members)).style
        if style < 0:
            style = min(STYLES - {other.style for other in clusters.values()})
        members, arches = a.members + b.members, [*a.arches, *b.arches, arch]
        clusters[new] = Cluster(members, (a.place + b.place) / 2, height, arches, style)
        stages.append(list(clusters.values()))
    return stages


def explore_merges() -> Explorer:
    """Step through AGNES's merges of thirty points, under each linkage."""
    rng = np.random.default_rng(0)
    flowers = load_iris()[["petal length (cm)", "sepal length (cm)"]][::5]
    chains = np.indices((15, 2)).reshape(2, -1).T * [0.5, 1.25] + rng.normal([1, 3], 0.075, (30, 2))
    tables = {
        "thirty flowers": (flowers.to_numpy(), *flowers.columns),
        "two chains": (chains, "x", "y"),
        "no groups at all": (rng.uniform(0, [10, 8], (30, 2)), "x", "y"),
    }
    figure, (plane, tree) = new_figure(2, height=4.2)
    tree.set(xlabel="the thirty points", ylabel="height of the merge", xticks=[], xlim=(-1, 30))
    for ax in (plane, tree):
        ax.locator_params("y", nbins=5, steps=[1, 2, 5, 10])

    def prepare(data: str, linkage: str, k: int) -> list[list[Cluster]]:
        X, across, up = tables[data]
        merges = list(merge_steps(X, linkage))
        stages = _stages(merges)
        (x, y), reach = (X.min(axis=0) + X.max(axis=0)) / 2, 0.55 * np.ptp(X[:, 0])
        plane.set(xlabel=across, ylabel=up, xlim=(x - reach, x + reach))
        plane.set(ylim=(y - 0.8 * reach, y + 0.8 * reach))  # the panel's shape: distances look true
        plane.plot(*X.T, ".", color=GREY)
        tree.add_collection(LineCollection(stages[-1][0].arches, colors=GREY, alpha=0.3))
        tree.set(ylim=(0, 1.05 * max(merge.height for merge in merges)))
        return stages[: len(X) - k + 1]

    def draw(prepared: list[list[Cluster]], step: int, data: str) -> str:
        X, clusters = tables[data][0], prepared[step]
        if step == 0:
            return f"Before any merge\neach of the {len(X)} points is a cluster of its own"
        for cluster in (each for each in clusters if each.arches):
            style, members = class_style(cluster.style), X[cluster.members]
            spokes = [[members.mean(axis=0), member] for member in members]
            plane.add_collection(LineCollection(spokes, colors=style["color"], linewidths=0.8))
            plane.plot(*members.T, linestyle="", **style)
            tree.add_collection(LineCollection(cluster.arches, colors=style["color"]))
        newest = clusters[-1]
        plane.plot(*X[newest.members].T, "o", markersize=11, color="black", mfc="none", mew=0.7)
        tree.plot(*newest.arches[-1].T, color="black", linewidth=2.5)
        fell = (
            ", lower than the merge before" if newest.height < prepared[step - 1][-1].height else ""
        )
        return (
            f"Merge {step} makes the ringed cluster of {len(newest.members)} points, "
            f"at height {newest.height:.2f}{fell}\nclusters left: {len(clusters)}"
        )

    return Explorer(
        "merges and their dendrogram",
        figure,
        draw,
        prepare,
        data=menu("data", "thirty flowers", list(tables)),
        linkage=menu("linkage", "centroid", LINKAGES),
        k=slider("stop at k", 3, 1, 10),
    )
