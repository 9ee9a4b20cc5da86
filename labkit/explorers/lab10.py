"""Lab 10's explorers: the latent codes as they are learnt, and the image of each code."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from labkit.arrays import Floats, Ints
from labkit.datasets import load_mnist
from labkit.explorers.controls import menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.plots import BLUE, RED, scatter_classes

if TYPE_CHECKING:
    from labkit.models.autoencoder import Autoencoder

PAIRS = [(1, 8), (0, 1), (6, 7), (3, 5), (4, 9)]
TRAINED_ON, SHOWN, EPOCHS = 1500, 400, 40  # few images make short epochs, and so a smooth film

Pair = tuple[int, int]


class Run(NamedTuple):
    model: "Autoencoder"
    labels: Ints
    codes: list[Floats]
    """Those of the images shown, before the first epoch and after each."""
    errors: list[float]


@cache
def training_run(digits: Pair) -> Run:
    from labkit.models.autoencoder import Autoencoder  # here, as it needs TensorFlow

    (images, labels), _ = load_mnist()
    rows = np.flatnonzero(np.isin(labels, digits))[: TRAINED_ON + SHOWN]
    train, shown = np.split(images[rows].reshape(len(rows), -1) / np.float32(255), [TRAINED_ON])
    model = Autoencoder(2, max_iter=EPOCHS, n_iter_no_change=None)
    run = Run(model, labels[rows[TRAINED_ON:]], [], [])
    for _ in model.fit_steps(train):
        run.codes.append(model.transform(shown))
        run.errors.append(-model.score(shown))
    return run


def _pair_menu() -> widgets.Widget:
    return menu("digits", PAIRS[0], {f"{a} and {b}": (a, b) for a, b in PAIRS})


def _code_plane(ax: Axes, run: Run, epoch: int) -> None:
    scatter_classes(ax, run.codes[epoch], run.labels, legend=False, markersize=3)


def _label_plane(ax: Axes, digits: Pair) -> None:
    scatter_classes(ax, np.full((2, 2), np.nan), digits, ["latent feature 1", "latent feature 2"])
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), title="digit")
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))


def explore_training() -> Explorer:
    """Watch the latent codes of two digits move apart, epoch by epoch."""
    figure, (plane, progress) = new_figure(2)
    progress.set(xlabel="epoch", ylabel="reconstruction error", xlim=(-1, EPOCHS + 1))
    progress.set(ylim=(0.025, 0.07))

    def prepare(digits: Pair) -> list[Floats]:
        _label_plane(plane, digits)
        progress.plot(training_run(digits).errors, color=BLUE)
        return training_run(digits).codes

    def draw(digits: Pair, step: int) -> str:
        run = training_run(digits)
        _code_plane(plane, run, step)
        progress.plot(step, run.errors[step], "o", color=RED, markersize=8)
        return (
            f"the latent codes of {SHOWN} held-out images after epoch {step}\n"
            f"their reconstruction error is {run.errors[step]:.4f}"
        )

    return Explorer(
        "codes, epoch by epoch", figure, draw, prepare, step_name="epoch", digits=_pair_menu()
    )


def explore_codes() -> Explorer:
    """Move through the latent space, and see the image that the decoder makes of each code."""
    figure, (plane, picture) = new_figure(2)
    picture.set(xticks=[], yticks=[], xlim=(-0.5, 27.5), ylim=(27.5, -0.5), aspect="equal")
    picture.set(title="the decoded image", frame_on=False)

    def prepare(digits: Pair) -> "Autoencoder":
        _label_plane(plane, digits)
        _code_plane(plane, training_run(digits), EPOCHS)
        return training_run(digits).model

    def draw(prepared: "Autoencoder", first: float, second: float) -> str:
        image = prepared.inverse_transform([[first, second]]).reshape(28, 28)
        picture.imshow(image, cmap="gray_r", vmin=0, vmax=1, interpolation="nearest")
        plane.plot(first, second, "X", color=RED, markeredgecolor="white", markersize=14)
        return f"784 pixels from the latent code ({first:.2f}, {second:.2f})"

    return Explorer(
        "the latent space",
        figure,
        draw,
        prepare,
        digits=_pair_menu(),
        first=slider("latent 1", 0.2, 0, 1, 0.02),
        second=slider("latent 2", 0.7, 0, 1, 0.02),
    )
