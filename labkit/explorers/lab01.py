"""Lab 01's explorers: a line moved by hand, and lines fitted to subsets."""

from functools import cache

import numpy as np
import pandas as pd

from labkit.arrays import Floats, Ints
from labkit.datasets import load_mtcars, load_stock_returns
from labkit.explorers.controls import ladder, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.models.linear_regression import LinearRegression
from labkit.plots import BLUE, GREY, ORANGE, RED, plain


def explore_line() -> Explorer:
    """Move a line over mtcars, and see its residuals and its place on the error surface."""
    cars = load_mtcars()
    x, y = cars["weight"].to_numpy(), cars["mpg"].to_numpy()
    best = LinearRegression().fit(x[:, None], y)
    least_error = np.mean((y - best.predict(x[:, None])) ** 2)

    figure, (data, surface) = new_figure(2)
    data.plot(x, y, "o", color=BLUE)
    data.set(xlabel="weight (1,000 lb)", ylabel="miles per gallon", xlim=(0, 6), ylim=(0, 52))
    w0, w1 = np.meshgrid(np.linspace(14, 51, 120), np.linspace(-10.3, 2.3, 120))
    errors = np.mean((y - w0[..., None] - w1[..., None] * x) ** 2, axis=-1)
    contours = surface.contour(
        w0, w1, errors, [10, 15, 30, 80, 200, 500], colors=GREY, linewidths=1
    )
    surface.clabel(contours, fmt="%d", fontsize="small")
    surface.plot(best.intercept_, best.coef_[0], "*", color=BLUE, markersize=12, label="best line")
    surface.set(xlabel="intercept w₀", ylabel="slope w₁", title="contours of mean squared error")
    surface.legend(loc="upper right")

    def draw(intercept: float, slope: float) -> str:
        predicted = intercept + slope * x
        data.vlines(x, y, predicted, color=ORANGE, linewidth=1)
        data.axline((0, intercept), slope=slope, color=RED)
        surface.plot(intercept, slope, "o", color=RED, markersize=9)
        return (
            f"mpg = {intercept:.1f} {'−' if slope < 0 else '+'} {abs(slope):.1f} × weight\n"
            f"mean squared error {np.mean((y - predicted) ** 2):.1f}; "
            f"the least possible is {least_error:.1f}"
        )

    return Explorer(
        "a line and its error",
        figure,
        draw,
        intercept=slider("intercept w₀", 26, 15, 50, 0.1),
        slope=slider("slope w₁", -1, -10, 2, 0.1),
    )


def explore_subsets(returns: pd.DataFrame | None = None) -> Explorer:
    """Fit lines through the origin to random subsets of a table of two columns."""
    returns = load_stock_returns() if returns is None else returns
    x, y = returns.to_numpy(float).T
    overall = _slope(x, y)
    repeats, last_seed = 20, 20

    @cache
    def fits(percent: float, seed: int) -> tuple[Ints, Floats]:
        """The rows of the first subset, and the slopes of them all."""
        rng = np.random.default_rng(seed)
        size = max(1, round(len(x) * percent / 100))
        subsets = [rng.permutation(len(x))[:size] for _ in range(repeats)]
        return subsets[0], np.array([_slope(x[rows], y[rows]) for rows in subsets])

    figure, (data, spread) = new_figure(2, width_ratios=[3, 2])
    data.plot(x, y, ".", color=GREY, alpha=0.3, markersize=3)
    x_name, y_name = map(plain, returns.columns)
    data.set(xlabel=f"{x_name} return", ylabel=f"{y_name} return")
    spread.axhline(overall, color=BLUE, label="all days")
    spread.set(xlabel="subset", ylabel="slope", xlim=(0, repeats + 1), xticks=[1, 5, 10, 15, 20])
    spread.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)

    def prepare(percent: float) -> None:
        # The axis holds every seed's slopes. From 5% up it stays put, so that they visibly narrow.
        slopes = [fits(each, seed)[1] for each in (percent, 5) for seed in range(last_seed + 1)]
        reach = 1.05 * np.abs(np.array(slopes) - overall).max() or 1
        spread.set(ylim=(overall - reach, overall + reach))

    def draw(percent: float, seed: int) -> str:
        first, slopes = fits(percent, seed)
        ends = np.array(data.get_xlim())
        data.plot(ends, np.outer(ends, slopes), color=ORANGE, linewidth=0.8, alpha=0.7)
        data.plot(x[first], y[first], ".", color=RED, markersize=4)
        spread.plot(np.arange(1, repeats + 1), slopes, "o", color=ORANGE)
        return (
            f"{repeats} random subsets of {len(first)} days each (the first in red)\n"
            f"their slopes have a standard deviation of {slopes.std():.3f}"
        )

    return Explorer(
        "lines from random subsets",
        figure,
        draw,
        prepare,
        percent=ladder("% of the days", 10, [1, 2, 5, 10, 20, 40, 80, 100]),
        seed=slider("seed", 0, 0, last_seed),
    )


def _slope(x: Floats, y: Floats) -> float:
    """Of the best line through the origin: 0 if every x is."""
    return float(x @ y / (x @ x)) if x.any() else 0.0
