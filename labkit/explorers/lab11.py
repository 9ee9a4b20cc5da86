"""Lab 11's explorers: the vote on one flower, and the regions that each rule draws."""

import numpy as np
from matplotlib.axes import Axes
from sklearn.model_selection import train_test_split

from labkit.arrays import Floats, Ints
from labkit.datasets import load_iris
from labkit.explorers.controls import ladder, menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.spemann import RULES, SpemannClassifier
from labkit.plots import COLOURS, class_style, grid_over, scatter_classes, shade_regions


def explore_votes() -> Explorer:
    """Pick a test flower, and see each factor's gradients, its vote and the decision."""
    iris = load_iris()
    X, y = iris.iloc[:, :-1].to_numpy(), iris.iloc[:, -1].to_numpy(str)
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, train_size=0.7, stratify=y, random_state=0
    )
    model = SpemannClassifier().fit(X_train, y_train)
    votes, decisions = model.votes(X_test), model.predict(X_test)

    def height(factor: int, label: int, x: Floats) -> Floats:
        return np.exp(model.densities_[factor][label].log_at(x)) * model.weights_[factor, label]

    figure, axes = new_figure(4)
    for factor, ax in enumerate(axes):
        x = np.linspace(X[:, factor].min() - 0.2, X[:, factor].max() + 0.2, 300)
        for label, name in enumerate(model.classes_):
            ax.plot(x, height(factor, label, x), label=name, markevery=[], **class_style(label))
        ax.set(xlabel=iris.columns[factor], title=f"rank {model.ranks_[factor]:.2f}")
        ax.set_ylim(top=1.2 * ax.get_ylim()[1])
    axes[0].set(ylabel="density × weight")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

    def draw(flower: int) -> str:
        for factor, (ax, value, vote) in enumerate(zip(axes, X_test[flower], votes[flower])):
            ax.axvline(value, ymax=0.88, color="black", linewidth=1)
            for label in range(len(model.classes_)):
                reading, size = height(factor, label, np.array([value])), 10 if label == vote else 5
                ax.plot(value, reading, markersize=size, **class_style(label))
            words = f"votes {model.classes_[vote]}"
            ax.text(0.5, 0.93, words, color=COLOURS[vote], ha="center", transform=ax.transAxes)
        second, first = np.sort(np.bincount(votes[flower], minlength=2))[-2:]
        judge = iris.columns[model.ranks_.argmax()].removesuffix(" (cm)")
        reason = f"a tie, so {judge} decides" if first == second else f"{first} votes of 4"
        verdict = "right" if decisions[flower] == y_test[flower] else "wrong"
        return f"{reason}: {decisions[flower]}\n{verdict}: this flower is {y_test[flower]}"

    return Explorer(
        "the factors' votes", figure, draw, flower=slider("test flower", 0, 0, len(X_test) - 1)
    )


def _spiral_arms(count: int, seed: int) -> tuple[Floats, Ints]:
    rng = np.random.default_rng(seed)
    arm, radius = np.arange(count) % 3, rng.uniform(0.15, 1, count)
    angle = 2 * np.pi * arm / 3 + 8 * radius
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + rng.normal(0, 0.03, points.shape), arm


def _draw_axes(ax: Axes, model: SpemannClassifier, label: int) -> None:
    """A cross per organizer, each of whose bars spans the rows along one of its axes."""
    bars = [
        [*(each.centre + np.outer(gradient.values[[0, -1]], axis)), [np.nan, np.nan]]
        for each in model.organizers_[label]
        for gradient, axis in zip(each.gradients, np.eye(2) if each.axes is None else each.axes.T)
    ]
    ends = model.lowest_ + np.reshape(bars, (-1, 2)) * model.units_
    ax.plot(*ends.T, color=COLOURS[label])


def explore_rules() -> Explorer:
    """See the regions that each rule draws round three generated spiral arms."""
    (X, y), (X_test, y_test) = _spiral_arms(300, seed=0), _spiral_arms(600, seed=1)
    grid = grid_over(X, size=100)

    figure, (data, regions) = new_figure(2, height=4.4, sharex=True, sharey=True)
    scatter_classes(
        data, X, np.array(["A", "B", "C"])[y], ["factor 1", "factor 2"], markersize=3, alpha=0.35
    )
    data.set(title="generated points, and organizers' axes", aspect="equal")
    regions.set(title="predicted class", xlabel="factor 1", aspect="equal")
    regions.set(xlim=grid[[0, -1], 0], ylim=grid[[0, -1], 1])

    def draw(rule: str, organizers: int) -> str:
        count = 1 if rule == "vote" else organizers
        model = SpemannClassifier(rule, count, min_spread=0.1).fit(X, y)
        shade_regions(regions, grid, model.predict(grid))
        scatter_classes(regions, X, y, legend=False, markersize=2)
        for label in range(len(model.organizers_)):
            _draw_axes(data, model, label)
        parts = (
            "which has no organizers to add" if rule == "vote" else f"organizers per class: {count}"
        )
        return f'rule "{rule}", {parts}\n{model.score(X_test, y_test):.0%} right on new points'

    return Explorer(
        "three rules on a spiral",
        figure,
        draw,
        rule=menu("rule", "aligned", RULES),
        organizers=ladder("organizers", 1, [1, 2, 3, 4, 6, 8, 12]),
    )
