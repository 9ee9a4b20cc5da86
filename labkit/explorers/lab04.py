"""Lab 04's explorers: one flower's vote, and the regions that all the votes make."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_iris
from labkit.explorers.controls import ladder, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.knn import KNeighborsClassifier, vote
from labkit.plots import COLOURS, GREY, RED, grid_over, scatter_classes, shade_regions

AXIS_NAMES = ("sepal length (z-score)", "sepal width (z-score)")


def _sepals() -> tuple[Floats, Floats, Ints, Ints, Labels]:
    """The lab's split, by the two features on which the species overlap most."""
    iris = load_iris()
    species, classes = np.unique(iris["species"], return_inverse=True)
    train, test, train_classes, test_classes = train_test_split(
        iris.iloc[:, :2].to_numpy(), classes, test_size=0.25, stratify=classes, random_state=0
    )
    scaler = StandardScaler().fit(train)
    return scaler.transform(train), scaler.transform(test), train_classes, test_classes, species


def _plot_flowers(ax: Axes, points: Floats, names: Labels) -> None:
    scatter_classes(ax, points, names, AXIS_NAMES, legend=False)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def explore_vote() -> Explorer:
    """Move a query among the flowers, and see its neighbours vote."""
    train, _, classes, _, species = _sepals()
    model = KNeighborsClassifier().fit(train, classes)
    most = 15

    figure, (plane, tally) = new_figure(2, height=4.4, width_ratios=[3, 2])
    _plot_flowers(plane, train, species[classes])
    plane.set(xlim=(-3.2, 3.2), ylim=(-2.7, 3.3), aspect="equal")
    tally.set_xticks(range(len(species)), species)
    tally.set(xlim=(-0.6, 2.6), ylim=(0, most), ylabel="votes", yticks=range(0, most + 1, 3))

    def draw(length: float, width: float, k: int) -> str:
        (distances,), (rows,) = model.kneighbors([[length, width]], k)
        votes = np.bincount(classes[rows], minlength=len(species))
        (winner,) = vote(classes[None, rows])
        for (x, y), voter in zip(train[rows], classes[rows]):
            plane.plot([length, x], [width, y], color=COLOURS[voter], linewidth=1)
        plane.add_patch(Circle((length, width), distances[-1], fill=False, color=GREY))
        plane.plot(length, width, "*", color=COLOURS[winner], markersize=14, markeredgecolor="k")
        tally.bar(range(len(species)), votes, color=COLOURS[: len(species)])
        is_tie = np.sum(votes == votes.max()) > 1
        reason = "a tie, won by the nearest member" if is_tie else f"{votes.max()} of {k} votes"
        return (
            f"the star is {species[winner]}: {reason}\nthe circle's radius is {distances[-1]:.2f}"
        )

    return Explorer(
        "a query and its neighbours",
        figure,
        draw,
        length=slider("sepal length", -0.2, -2.5, 2.5, 0.05),
        width=slider("sepal width", 0.45, -2.5, 2.5, 0.05),
        k=slider("k", 9, 1, most),
    )


def explore_regions() -> Explorer:
    """Change k, and see the decision regions beside the training and test accuracy."""
    train, test, classes, test_classes, species = _sepals()
    ks = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, len(train)]
    model = KNeighborsClassifier(len(train)).fit(train, classes)
    grid = grid_over(train, size=120)
    # One search serves every k, since the k nearest are the first k of them all.
    of_grid, of_train, of_test = (classes[model.kneighbors(X)[1]] for X in (grid, train, test))
    on_train = {k: np.mean(vote(of_train[:, :k]) == classes) for k in ks}
    on_test = {k: np.mean(vote(of_test[:, :k]) == test_classes) for k in ks}

    figure, (plane, curves) = new_figure(2, height=4.4, width_ratios=[3, 2])
    _plot_flowers(plane, train, species[classes])
    plane.set(xlim=grid[[0, -1], 0], ylim=grid[[0, -1], 1])
    curves.plot(ks, list(on_train.values()), "o-", color=GREY, label="training rows")
    curves.plot(ks, list(on_test.values()), "s-", color="black", label="test rows")
    curves.set(xscale="log", xlabel="k", ylabel="accuracy", ylim=(0.25, 1))
    curves.set_xticks([1, 3, 10, 30, 100], ["1", "3", "10", "30", "100"])
    curves.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

    def draw(k: int) -> str:
        shade_regions(plane, grid, vote(of_grid[:, :k]))
        curves.axvline(k, color=RED)
        return (
            f"k = {k}, from the sepals alone\n"
            f"right on {on_train[k]:.0%} of the training rows and {on_test[k]:.0%} of the test rows"
        )

    return Explorer("decision regions", figure, draw, k=ladder("k", 1, ks))
