"""Lab 13's explorer: polynomials fitted to many samples, with their bias and variance."""

import numpy as np
from numpy.polynomial.polynomial import polyvander

from labkit.arrays import Floats
from labkit.explorers.controls import ladder, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.plots import BLUE, GREY, ORANGE, RED

NOISE, SAMPLES, DRAWN, TALLEST_BAR = 0.3, 200, 20, 0.6


def explore_flexibility() -> Explorer:
    """Fit one degree and penalty to many noisy samples of a known curve."""
    grid = np.linspace(-1, 1, 300)
    truth = _true_curve(grid)

    figure, (curves, bars) = new_figure(2, width_ratios=[5, 2])
    curves.plot([], [], color=ORANGE, linewidth=1, label=f"{DRAWN} of the fits")
    curves.plot([], [], color=BLUE, label="average fit")
    curves.plot([], [], "k--", label="truth")
    curves.plot([], [], "o", color=RED, markersize=4, label="one sample")
    curves.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False)
    curves.set(xlabel="x", ylabel="y", xlim=(-1.03, 1.03), ylim=(-2.2, 2.2))
    bars.set_xticks(range(3), ["bias²", "variance", "noise"])
    bars.set(xlim=(-0.6, 2.6), ylim=(0, 1.1 * TALLEST_BAR), ylabel="part of the test error")

    def draw(degree: int, penalty: float, rows: int) -> str:
        x = np.linspace(-1, 1, rows)
        samples = _true_curve(x) + np.random.default_rng(0).normal(0, NOISE, (SAMPLES, rows))
        X, D = polyvander(x, degree), np.diag(np.arange(degree + 1) > 0)
        fits = polyvander(grid, degree) @ np.linalg.solve(X.T @ X + penalty * D, X.T @ samples.T)
        average = fits.mean(axis=1)
        curves.plot(grid, fits[:, :DRAWN], color=ORANGE, linewidth=0.8, alpha=0.6)
        curves.plot(grid, average, color=BLUE, linewidth=2.5)
        curves.plot(grid, truth, "k--")
        curves.plot(x, samples[0], "o", color=RED, markersize=4)

        terms = [np.mean((average - truth) ** 2), fits.var(axis=1).mean(), NOISE**2]
        drawn = bars.bar(range(3), np.minimum(terms, TALLEST_BAR), color=[BLUE, ORANGE, GREY])
        bars.bar_label(drawn, [f"{term:.3f}" for term in terms])
        return (
            f"degree {degree} with λ = {penalty:g}, fitted to {SAMPLES} samples of {rows} rows\n"
            f"expected test error {sum(terms):.3f}"
        )

    return Explorer(
        "bias and variance",
        figure,
        draw,
        degree=slider("degree", 11, 0, 12),
        penalty=ladder("penalty λ", 0, [0, 0.0001, 0.001, 0.01, 0.1, 1, 10, 100]),
        rows=ladder("rows", 15, [15, 30, 60, 150]),
    )


def _true_curve(x: Floats) -> Floats:
    return np.sin(3 * x + 1)
