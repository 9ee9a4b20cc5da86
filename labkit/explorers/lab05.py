"""Lab 05's explorers: the results of the experiment, and a digit of one's own."""

import numpy as np
import pandas as pd

from labkit.experiments.digits import DIGITS, INDEXES, KS, digit_experiment, flat_mnist
from labkit.explorers.controls import ladder, menu, slider
from labkit.explorers.drawing_pad import SIDE, DrawingPad, Strokes, as_mnist
from labkit.explorers.frame import Explorer, new_figure
from labkit.explorers.notices import working
from labkit.models.knn import KNeighborsClassifier, vote
from labkit.plots import BLUE, GREY, ORANGE, RED

A_FOUR = [[[0.38, 0.2], [0.27, 0.55], [0.74, 0.52]], [[0.66, 0.2], [0.58, 0.85]]]
CELLS = {"tp": (0, 0), "fn": (1, 0), "fp": (0, 1), "tn": (1, 1)}  # across and down


def explore_experiment(results: pd.DataFrame | None = None) -> Explorer:
    """Any digit, k and metric of `digit_experiment`'s table, which is made if it is not given."""
    if results is None:
        with working():
            results = digit_experiment(validation=True, progress=None)
    means = results.groupby(["digit", "k"]).mean()
    places = {k: place for place, k in enumerate(KS)}

    figure, (curves, matrix) = new_figure(2, width_ratios=[2, 1])
    curves.set_xticks(range(len(KS)), map(str, KS))
    curves.set(xlabel="k", xlim=(-0.4, len(KS) - 0.6))
    curves.yaxis.set_major_formatter(
        "{x:.3f}"
    )  # one width for every metric, as the layout is fixed
    matrix.set_xticks([0, 1], ["yes", "no"])
    matrix.set_yticks([0, 1], ["the digit", "another"])
    matrix.set(xlabel="prediction", ylabel="truth", title="mean number of images")
    matrix.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5))

    def prepare(metric: str) -> None:
        low = results[metric].min()
        curves.set(ylabel=metric, ylim=(low - (1 - low) / 20, 1 + (1 - low) / 20))
        curves.plot(means[metric].to_numpy().reshape(-1, len(KS)).T, color=GREY, alpha=0.3)

    def draw(digit: int, k: int, metric: str) -> str:
        own = results[results["digit"] == digit]
        curves.plot(own["k"].map(places), own[metric], ".", color=BLUE, alpha=0.4)
        curves.plot(means.loc[digit, metric].to_numpy(), color=BLUE, linewidth=2)
        curves.axvline(places[k], color=RED, linewidth=1)
        for name, place in CELLS.items():
            look = {"color": BLUE if name.startswith("t") else RED, "size": "large"}
            text = f"{name}\n{means.loc[(digit, k), name]:,.0f}"
            matrix.text(*place, text, ha="center", va="center", **look)
        scores = own.loc[own["k"] == k, metric]
        return (
            f"{digit} against the rest, k = {k}: {metric} {scores.mean():.4f} ± {scores.std():.4f}"
            "\na dot for each subsample, and the other digits in grey"
        )

    return Explorer(
        "the experiment's results",
        figure,
        draw,
        prepare,
        digit=slider("digit", 8, 0, 9),
        k=ladder("k", 5, KS),
        metric=menu("metric", "sensitivity", INDEXES),
    )


def explore_drawing() -> Explorer:
    """Draw a digit, and see its neighbours among all the training images, and their vote."""
    train, labels, _, _ = flat_mnist()
    model = KNeighborsClassifier().fit(train, labels)
    down, across = 3, 5
    ink = {"cmap": "gray_r", "vmin": 0, "vmax": 255, "interpolation": "nearest"}

    figure, (own, gallery, tally) = new_figure(3, height=3.4, width_ratios=[3, 5, 4])
    for ax, height, width in [(own, SIDE, SIDE), (gallery, down * SIDE, across * SIDE)]:
        ax.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
        ax.set_axis_off()
    own.set_title("as MNIST would have it")
    gallery.set_title("its neighbours, nearest first")
    tally.set(xlabel="digit", xticks=DIGITS, xlim=(-0.6, 9.6))
    tally.set(ylabel="votes", ylim=(0, down * across), yticks=range(0, down * across + 1, 3))

    def draw(strokes: Strokes, k: int) -> str:
        if not strokes:
            return "draw a digit on the pad"
        image = as_mnist(strokes)
        _, (rows,) = model.kneighbors(image.reshape(1, -1), k)
        (winner,) = vote(labels[None, rows])
        votes = np.bincount(labels[rows], minlength=len(DIGITS))
        sheet = np.zeros((down * SIDE, across * SIDE))
        for place, row in enumerate(rows):
            top, left = SIDE * np.array(divmod(place, across))
            sheet[top : top + SIDE, left : left + SIDE] = train[row].reshape(SIDE, SIDE)
            colour = BLUE if labels[row] == winner else ORANGE
            gallery.text(left, top, str(labels[row]), color=colour, va="top", weight="bold")
        own.imshow(image, **ink)
        gallery.imshow(sheet, **ink)
        tally.bar(DIGITS, votes, color=np.where(winner == DIGITS, BLUE, ORANGE))
        return f"read as {winner}, with {votes[winner]} of {k} votes"

    return Explorer(
        "draw a digit",
        figure,
        draw,
        strokes=DrawingPad(value=A_FOUR),
        k=slider("k", 15, 1, down * across),
    )
