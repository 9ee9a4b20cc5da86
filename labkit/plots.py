"""The course's one figure style, and the pictures that several labs draw."""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from labkit.arrays import Floats, Ints

# Okabe and Ito's colour-blind-safe palette, and two of Paul Tol's colours to make ten.
BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, "#CC79A7", "#56B4E9", RED, "#000000", "#999933", "#882255", GREY)
MARKERS = "os^Dv<>PX*"


def use_style() -> None:
    """Give every later figure the course's look."""
    mpl.rcParams.update(
        {
            "axes.prop_cycle": plt.cycler(color=COLOURS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": "medium",
            "figure.constrained_layout.use": True,
            "figure.dpi": 90,
            "figure.facecolor": "white",  # opaque, so black labels stay readable in a dark theme
            "figure.figsize": (6.4, 3.8),
            "legend.fontsize": "small",
            "lines.markersize": 5,
        }
    )


def plain(text: object) -> str:
    """A user's name for something, safe as a label: matplotlib reads $...$ as mathematics."""
    return str(text).replace("$", r"\$")


def short_names(names: Iterable[object], most: int = 16) -> list[str]:
    """Names that leave room for the picture: long ones lose their middle, but stay distinct."""
    end = most // 4
    short = [s if len(s) <= most else f"{s[: most - end - 1]}…{s[-end:]}" for s in map(str, names)]
    return short if len(set(short)) == len(short) else [f"{n} {s}" for n, s in enumerate(short, 1)]


def panels(count: int = 1, height: float = 3.8, **options: Any) -> Any:
    """A new figure's axes: one, or `count` of them side by side."""
    width = min(10.5, 2.6 + 3.8 * count)
    return plt.subplots(1, count, figsize=(width, height), **options)[1]


def class_style(index: int) -> dict[str, Any]:
    """The colour and marker of the class at this place in sorted order."""
    laps, place = divmod(index, len(COLOURS))
    return {"color": COLOURS[place], "marker": MARKERS[(place + laps) % len(MARKERS)]}


def scatter_classes(
    ax: Axes,
    points: ArrayLike,
    labels: ArrayLike,
    axis_names: Sequence[str] = (),
    *,
    legend: bool = True,
    **style: Any,
) -> None:
    """Points in two or three dimensions, with a colour and a marker per class."""
    points, labels = np.asarray(points), np.asarray(labels)
    classes = np.unique(labels)
    marks = [
        ax.plot(
            *points[labels == name].T,
            **{"linestyle": "", "alpha": 0.8, "label": plain(name), **class_style(index), **style},
        )[0]
        for index, name in enumerate(classes)
    ]
    ax.set(**dict(zip(["xlabel", "ylabel", "zlabel"], map(plain, axis_names))))
    if legend:
        ax.legend(marks, map(plain, classes))


def grid_over(points: ArrayLike, size: int = 150, margin: float = 0.08) -> Floats:
    """size² points, row by row, that cover the plane around `points`: for `shade_regions`."""
    points = np.asarray(points)
    low, high = points.min(axis=0), points.max(axis=0)
    across, up = np.linspace(low - margin * (high - low), high + margin * (high - low), size).T
    return np.column_stack([np.tile(across, size), np.repeat(up, size)])


def shade_regions(ax: Axes, grid: Floats, class_indices: Ints) -> None:
    """Tint the plane by the class that was predicted at each point of `grid_over`'s grid."""
    size = round(len(grid) ** 0.5)
    (left, bottom), (right, top) = grid[0], grid[-1]
    tints = ListedColormap(COLOURS)(np.reshape(class_indices, (size, size)), 0.2, bytes=True)
    ax.imshow(
        tints,
        extent=(left, right, bottom, top),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )


def show_confusion(ax: Axes, truth: ArrayLike, predicted: ArrayLike) -> None:
    """The confusion matrix: a row per true class and a column per predicted class."""
    from sklearn.metrics import ConfusionMatrixDisplay  # here, as it is slow to import

    # Coded, since scikit-learn takes classes such as 0.5 and 1.5 for a quantity.
    classes, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    names = short_names(classes)
    long_names = max(map(len, names)) * len(classes) > 36
    ConfusionMatrixDisplay.from_predictions(
        *np.split(codes, 2),
        ax=ax,
        display_labels=[plain(name) for name in names],
        cmap="Blues",
        colorbar=False,
        values_format="d",
        include_values=len(classes) <= 15,
        xticks_rotation="vertical" if long_names else "horizontal",
        text_kw={"fontsize": "x-small" if len(classes) > 6 else "medium"},
    )
    ax.set(xlabel="predicted class", ylabel="true class")


def show_digits(
    rows: Sequence[ArrayLike], titles: Sequence[Sequence[object]] = (), names: Sequence[str] = ()
) -> Figure:
    """Rows of 28 x 28 images, flat or not, with a title per image and a name per row."""
    images = [np.reshape(row, (-1, 28, 28)) for row in rows]
    width = max(map(len, images))
    size = (0.75 * width + 1.2 * bool(names), (0.95 if len(titles) else 0.75) * len(images))
    figure, axes = plt.subplots(len(images), width, figsize=size, squeeze=False)
    for ax in axes.flat:
        ax.set(xticks=[], yticks=[], frame_on=False)
    for row_axes, row in zip(axes, images):
        for ax, image in zip(row_axes, row):
            ax.imshow(image, cmap="gray_r", vmin=0, vmax=max(1, image.max()))
    for row_axes, row_titles in zip(axes, titles):
        for ax, title in zip(row_axes, row_titles):
            ax.set_title(str(title), fontsize="small", pad=2)
    for ax, name in zip(axes[:, 0], names):
        ax.set_ylabel(name, rotation=0, ha="right", va="center")
    return figure
