"""Lab 14's explorer, in which a tree cuts the plane a split at a time, and its drawing of trees."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from sklearn.datasets import make_moons
from sklearn.tree import DecisionTreeClassifier

from labkit.arrays import Floats
from labkit.explorers.controls import ladder, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.plots import BLUE, GREY, RED, class_style, plain, scatter_classes

Tree = Any
"""A leaf's label, or a dict with a "feature", a "threshold", and "left" and "right" trees."""

NAMES, MOST_SPLITS, LABELLED_SPLITS = ["x₀", "x₁"], 30, 6
PLANE = np.array([[-2.0, -1.6], [3.0, 2.1]])  # the lowest corner, and the highest


def draw_tree(ax: Axes, tree: Tree, feature_names: Sequence[str]) -> None:
    """A small tree, with its root at the top."""
    for node, place, parent in _laid_out(tree):
        if parent is not None:
            ax.plot(*zip(place, parent), color=GREY, linewidth=1)
            answer = "yes" if place[0] < parent[0] else "no"
            _write(ax, np.mean([place, parent], axis=0), answer, "white")
        if isinstance(node, dict):
            _write(ax, place, _question(node, feature_names, digits=".4g"), GREY)
        else:
            _write(ax, place, str(node), BLUE)
    ax.set(xlim=(0, 1), ylim=(-0.12, 1.12))
    ax.set_axis_off()


def explore_splits() -> Explorer:
    """Grow a tree on two noisy crescents, always splitting the leaf that gains most."""
    figure, (plane, diagram) = new_figure(2, width_ratios=[4, 5])
    plane.set(xlabel=NAMES[0], ylabel=NAMES[1], xlim=PLANE[:, 0], ylim=PLANE[:, 1])
    diagram.set(xlim=(-0.05, 1.05), ylim=(-0.06, 1.06), title="yes goes left, and no goes right")
    diagram.set_axis_off()

    def prepare(noise: float, sample: int) -> list[tuple[Tree, str]]:
        X, y = make_moons(150, noise=noise, random_state=sample)
        test = make_moons(1000, noise=noise, random_state=100)
        scatter_classes(plane, X, y, legend=False, markersize=4)
        steps: list[tuple[Tree, str]] = [(0, "training error 50.0%, test error 50.0%")]
        for splits in range(1, MOST_SPLITS + 1):
            model = DecisionTreeClassifier(
                criterion="entropy", max_leaf_nodes=splits + 1, random_state=0
            ).fit(X, y)
            training, tested = 1 - model.score(X, y), 1 - model.score(*test)
            scores = f"training error {training:.1%}, test error {tested:.1%}"
            steps.append((_as_dicts(model.tree_), scores))
            if training == 0:
                break
        return steps

    def draw(prepared: list[tuple[Tree, str]], step: int) -> str:
        tree, scores = prepared[step]
        _cut(plane, tree, PLANE)
        news = "no question yet"
        for node, place, parent in _laid_out(tree):
            if parent is not None:
                diagram.plot(*zip(place, parent), color=GREY, linewidth=1, zorder=1)
            if not isinstance(node, dict):
                diagram.plot(*place, markersize=8, **class_style(node))
                continue
            colour, question = RED if node["newest"] else GREY, _question(node, NAMES, digits=".2f")
            if node["newest"]:
                news = f"split {step} asks whether {question}"
            if step <= LABELLED_SPLITS or node["newest"] or parent is None:
                _write(diagram, place, question, colour)
        return f"{news}\n{scores}"

    return Explorer(
        "a tree cuts the plane",
        figure,
        draw,
        prepare,
        step_name="splits",
        noise=ladder("noise", 0.3, [0.1, 0.2, 0.3, 0.4]),
        sample=slider("sample", 0, 0, 9),
    )


def _as_dicts(fitted: Any, node: int = 0) -> Tree:
    """scikit-learn's tree in the lab's form. It numbers the nodes in the order of their making."""
    left, right = fitted.children_left[node], fitted.children_right[node]
    if left < 0:
        return int(fitted.value[node].argmax())
    return {
        "feature": fitted.feature[node],
        "threshold": fitted.threshold[node],
        "left": _as_dicts(fitted, left),
        "right": _as_dicts(fitted, right),
        "newest": right == fitted.node_count - 1,
    }


def _cut(ax: Axes, tree: Tree, box: Floats) -> None:
    """Draw a tree's cuts inside a box, and tint each leaf's part of it."""
    if not isinstance(tree, dict):
        tint = class_style(tree)["color"]
        ax.add_patch(Rectangle(tuple(box[0]), *(box[1] - box[0]), facecolor=tint, alpha=0.2))
        return
    cut = box.copy()
    cut[:, tree["feature"]] = tree["threshold"]
    ax.plot(*cut.T, color=RED if tree["newest"] else GREY, linewidth=3 if tree["newest"] else 1)
    _cut(ax, tree["left"], np.array([box[0], cut[1]]))
    _cut(ax, tree["right"], np.array([cut[0], box[1]]))


def _laid_out(tree: Tree) -> list[tuple[Tree, Floats, Floats | None]]:
    """Each node with its place in the unit square and its parent's. Leaves are evenly spaced."""
    found: list[tuple[Tree, Floats, Floats | None]] = []
    leaves = count()

    def visit(node: Tree, depth: int, parent: Floats | None) -> float:
        place = np.array([0.0, depth])
        found.append((node, place, parent))
        if isinstance(node, dict):
            place[0] = np.mean([visit(node[side], depth + 1, place) for side in ("left", "right")])
        else:
            place[0] = next(leaves) + 0.5
        return place[0]

    visit(tree, 0, None)
    width, height = next(leaves), max(1, *(place[1] for _, place, _ in found))
    for _, place, _ in found:
        place[:] = place[0] / width, 1 - place[1] / height
    return found


def _question(node: Tree, names: Sequence[str], digits: str) -> str:
    return f"{names[node['feature']]} ≤ {node['threshold']:{digits}}"


def _write(ax: Axes, place: Floats, text: str, edge: str) -> None:
    box = {"boxstyle": "round", "facecolor": "white", "edgecolor": edge}
    ax.text(place[0], place[1], plain(text), ha="center", va="center", fontsize="small", bbox=box)
