"""Lab 03's explorer: how each feature of a day pulls the posterior."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from labkit.datasets import load_weather
from labkit.explorers.controls import ladder, menu
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.categorical_nb import CategoricalNB
from labkit.plots import GREY, class_style, plain

LABEL_ON_WHITE: dict[str, Any] = {
    "ha": "center",
    "size": "small",
    "bbox": {"color": "white", "pad": 0},
}


def explore_posterior(table: pd.DataFrame | None = None) -> Explorer:
    """Choose a level of each feature of a table whose class is last, and the smoothing."""
    table = load_weather() if table is None else table
    strings = table.to_numpy().astype(str)
    X, y = strings[:, :-1], strings[:, -1]
    classes = np.unique(y)
    colours = [class_style(c)["color"] for c in range(len(classes))]
    menus = {
        f"feature_{j}": menu(str(table.columns[j]), str(x[0]), np.unique(x).tolist())
        for j, x in enumerate(X.T)
    }

    stages = np.arange(len(menus) + 1)
    height = 0.8 / len(classes)
    figure, (bars, pulls) = new_figure(2, sharey=True)
    bars.set_yticks(stages, ["prior", *map(plain, table.columns[:-1])])
    bars.set(
        xlim=(0, 1.12), ylim=(len(menus) + 0.5, -0.5), xlabel="P(class), then P(level | class)"
    )
    keys = [bars.barh(0, 0, color=colour) for colour in colours]
    figure.legend(keys, map(plain, classes), loc="outside right center", title="class")
    pulls.axvline(0.5, color=GREY, linestyle=":")
    pulls.set(xlim=(-0.06, 1.06), xlabel=f"P({plain(classes[-1])}), given the features so far")

    @cache
    def models(a: float) -> list[CategoricalNB]:
        """A model of the first feature, one of the first two, and so on."""
        return [CategoricalNB(a).fit(X[:, :count], y) for count in stages[1:]]

    def draw(a: float) -> str:
        day, whole = np.array([each.value for each in menus.values()]), models(a)[-1]
        tables = zip(whole.feature_log_prob_, whole.categories_, day)
        likelihoods = [np.exp(logs[:, known == level].ravel()) for logs, known, level in tables]
        for c, factors in enumerate(np.transpose([whole.class_prior_, *likelihoods])):
            places = stages - 0.4 + (c + 0.5) * height
            bars.barh(places, factors, height, color=colours[c])
            for place, factor in zip(places, factors):
                bars.text(factor + 0.01, place, f"{factor:.2f}", va="center", fontsize="small")

        so_far = [model.predict_proba([day[: model.n_features_in_]])[0] for model in models(a)]
        path = np.array([whole.class_prior_, *so_far])[:, -1]
        pulls.vlines(path[:-1], stages[:-1], stages[1:], color=GREY, linewidth=0.8)
        for stage, before, after in zip(stages, [path[0], *path], path):
            marker, colour = "o", GREY
            if abs(after - before) > 1e-9:
                marker, colour = (">", colours[-1]) if after > before else ("<", colours[0])
            pulls.plot([before, after], [stage] * 2, color=colour, linewidth=3)
            pulls.plot(after, stage, marker, color=colour, markersize=10)
            pulls.text(after, stage - 0.22, f"{after:.2f}", **LABEL_ON_WHITE)
        shares = ", ".join(f"P({name}) = {p:.3f}" for name, p in zip(classes, so_far[-1]))
        return f"{', '.join(day)}\n{shares}: the prediction is {whole.predict([day])[0]}"

    smoothing = ladder("smoothing a", 0, [0, 0.1, 0.5, 1, 2, 10, 100])
    return Explorer("the pull of each feature", figure, draw, **menus, a=smoothing)
