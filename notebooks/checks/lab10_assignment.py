"""Lab 10's assignment: an autoencoder against PCA, on pairs of digits of the learner's choice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.random import Generator
from scipy.spatial.distance import cdist, pdist
from scipy.special import expit, logit

from labkit.arrays import Floats, Ints
from labkit.datasets import load_mnist
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.comparing import has_parts
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.figures import labelled_axes, shows
from labkit.exercises.reference import right
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy

from .network_layouts import load_keras
from .panels import title

METHODS = ["autoencoder", "PCA"]
LABS_PAIRS = [{0, 1}, {1, 8}, {3, 5}, {4, 9}]
TRAINED_ON = 3000

Points = list[tuple[float, ...]]


def _coded_digits(rng: Generator) -> Iterator[Arguments]:
    for count, n_latent, digits in [(5, 2, [2, 7]), (30, 2, [1, 4, 9]), (60, 3, [0, 3, 5, 8])]:
        labels, test_labels = (unbalanced_labels(rng, n, digits) for n in (count, 2 * count - 3))
        codes, test_codes = (
            numbers(rng, len(each), n_latent) + each[:, None] / 2 for each in (labels, test_labels)
        )
        yield codes, labels, test_codes, test_labels


def _nearest(metric: str = "euclidean", named: bool = True) -> Function:
    def version(codes: Floats, labels: Ints, test_codes: Floats, test_labels: Ints) -> float:
        means = pd.DataFrame(codes).groupby(labels).mean()
        nearest = cdist(test_codes, means, metric).argmin(axis=1)
        return float(np.mean((means.index[nearest] if named else nearest) == test_labels))

    return version


NEAREST_MEAN_ACCURACY = Exercise(
    "nearest_mean_accuracy",
    cases=_coded_digits,
    hints=[
        "It is lab 06's assignment step, with the mean of each class for a centre.",
        "For each label in `np.unique(labels)`, the mean is `codes[labels == label].mean(axis=0)`.",
        "`np.linalg.norm(test_codes[:, None] - means, axis=2)` has a distance for each test code "
        "and class. Its `argmin(axis=1)` is a position, which `classes[...]` turns into a label.",
    ],
    mistakes={
        "You score the training codes. Score the test codes, which did not make the means.": (
            lambda codes, labels, *_: right.nearest_mean_accuracy(codes, labels, codes, labels)
        ),
        "The means come from the test codes, so the test labels help to predict themselves. Take "
        "them from the training codes.": (
            lambda _codes, _labels, *test: right.nearest_mean_accuracy(*test, *test)
        ),
        "You compare the nearest mean's position with the label. Position 0 may stand for the "
        "digit 2: look the label up.": _nearest(named=False),
        "You add up absolute differences. The Euclidean distance squares them.": (
            _nearest("cityblock")
        ),
    },
)


def _encoded(work: Work, X: Floats, X_test: Floats, n_latent: int) -> list[Floats]:
    result = work.run(X, X_test, n_latent)
    require(has_parts(result, 3), "It should return three arrays: codes, test codes and rebuilt.")
    shapes = {
        "training codes": (len(X), n_latent),
        "test codes": (len(X_test), n_latent),
        "reconstruction": X_test.shape,
    }
    for (name, shape), part in zip(shapes.items(), result):
        require(
            np.shape(part) == shape,
            f"For {len(X)} training and {len(X_test)} test images of {X.shape[1]} pixels, with "
            f"`n_latent = {n_latent}`, the {name} should have shape {shape}, not {np.shape(part)}.",
        )
    return [np.asarray(part) for part in result]


def _require_one_encoder(codes: Floats, test_codes: Floats) -> None:
    """The first test images are the first training images."""
    require(
        np.allclose(codes[:5], test_codes[:5], atol=1e-3),
        "One and the same image gets different codes as a training and as a test image. Are both "
        "sets centred on the training mean, and put through the same fitted model?",
    )


def _principal(X: Floats, X_test: Floats, n_latent: int) -> tuple[Floats, Floats, Floats]:
    mean = X.mean(axis=0)
    axes = np.linalg.svd(X - mean, full_matrices=False).Vh[:n_latent]
    test_codes = (X_test - mean) @ axes.T
    return (X - mean) @ axes.T, test_codes, test_codes @ axes + mean


def _inspect_pca(work: Work) -> None:
    X = 0.5 + work.rng.uniform(-1, 1, (40, 6)) * [0.3, 0.2, 0.1, 0.02, 0.02, 0.02]
    X_test = np.vstack([X[:5], work.rng.uniform(0.3, 0.7, (20, 6))])
    codes, test_codes, rebuilt = _encoded(work, X, X_test, 3)
    _require_one_encoder(codes, test_codes)
    expected = _principal(X, X_test, 3)
    require(
        np.allclose(pdist(codes), pdist(expected[0]), atol=1e-4),
        "The codes are not those of plain PCA on `X`. Is it fitted on test images too, or are the "
        "pixels rescaled first?",
    )
    require(
        np.allclose(rebuilt, expected[2], atol=0.02),
        "The third array is not the decoded test codes. Do you use `inverse_transform` on them?",
    )


ENCODE_BY_PCA = Task(
    "encode_by_pca",
    _inspect_pca,
    hints=[
        "Fit one `PCA`, once, and use it for all three results.",
        "`pca = PCA(n_latent).fit(X)`. Then `transform` encodes, and `inverse_transform` decodes.",
        "The reconstruction is `pca.inverse_transform(pca.transform(X_test))`.",
    ],
)


def _blobs(rng: Generator, count: int, rows: slice) -> Floats:
    """Images of 20 x 20 pixels that are blank but for these rows, where two strokes vary."""
    images = np.zeros((count, 20, 20))
    strokes = expit(4 * rng.normal(size=(count, 1, 2)))
    images[:, rows] = strokes.repeat(10, axis=2)
    return images.reshape(count, -1)


def _decodes_to(codes: Floats, pixel: Floats) -> bool:
    """Whether some sigmoid unit turns these codes into this pixel's values."""
    kept = abs(pixel - 0.5) < 0.499  # nearer to 0 or 1, rounding spoils the logit
    inputs = np.column_stack([codes, np.ones(len(codes))])[kept]
    weights = np.linalg.lstsq(inputs, logit(pixel[kept]))[0]
    return np.allclose(expit(inputs @ weights), pixel[kept], atol=0.01)


def _inspect_network(work: Work) -> None:
    load_keras()
    X, usual = _blobs(work.rng, 900, np.s_[:8]), _blobs(work.rng, 100, np.s_[:8])
    unseen = _blobs(work.rng, 300, np.s_[12:])
    X_test = np.vstack([X[:5], usual[5:], unseen])
    codes, test_codes, rebuilt = _encoded(work, X, X_test, 3)
    _require_one_encoder(codes, test_codes)
    require(
        codes.min() >= 0 and codes.max() <= 1,
        "Some codes lie outside 0 to 1. Do you apply the hidden layer's sigmoid?",
    )

    def error(rows: slice) -> float:
        """As a share of the mean image's."""
        guesses = [rebuilt[rows], X.mean(axis=0)]
        ours, baseline = (np.mean((X_test[rows] - guess) ** 2) for guess in guesses)
        return float(ours / baseline)

    grey = rebuilt[:100, 240:].mean() > 0.1  # an undertrained decoder paints there for any image
    missed = np.mean((unseen - rebuilt[100:])[:, 240:] ** 2) / np.mean(unseen[:, 240:] ** 2)
    require(
        grey or missed > 0.5,
        "It rebuilds strokes that only the test images have. Is it trained on those too?",
    )
    require(
        error(np.s_[:100]) < 0.1,
        f"On easy images its error is {error(np.s_[:100]):.0%} of the mean image's, where less "
        "than 10% is usual. Do you use all three parts of section 2's cure? Are the inputs "
        "centred, at test time too, and the targets not?",
    )
    require(
        _decodes_to(test_codes[:100], rebuilt[:100, 0]),
        "The reconstruction is good, but it does not come from the test codes that are returned. "
        "Do you centre the images when you compute the codes, as you do in training?",
    )


ENCODE_BY_NETWORK = Task(
    "encode_by_network",
    _inspect_network,
    hints=[
        "Section 2's cure has three parts: the output biases, centred inputs and the rate.",
        "Find the mean of `X` once. Subtract that same mean from whatever goes into the network, "
        "training or test. The target stays `X`, since a sigmoid cannot give negative values.",
        "After training, `W1, b1, W2, b2 = model.get_weights()`. The codes are "
        "`expit((X - mean) @ W1 + b1)`, and they are decoded by `expit(codes @ W2 + b2)`.",
    ],
    forbids=["Autoencoder"],
)


@cache
def _known(first: int, second: int) -> dict[str, Any]:
    """What does not depend on a network's training."""
    train, test = load_mnist()
    rows = np.flatnonzero(np.isin(train[1], [first, second]))[:TRAINED_ON]
    X, y = right.select_digits(train[0][rows], train[1][rows], [first, second])
    X_test, y_test = right.select_digits(test[0], test[1], [first, second])
    codes, test_codes, rebuilt = right.encode_by_pca(X, X_test, 2)
    return {
        "error": np.mean((X_test - rebuilt) ** 2),
        "separation": right.nearest_mean_accuracy(codes, y, test_codes, y_test),
        "baseline": np.mean((X_test - X.mean(axis=0)) ** 2),
        "labels": y_test,
    }


def _runs(work: Work) -> pd.DataFrame:
    keys: dict[str, Any] = {"first": None, "second": None, "method": METHODS}
    return tidy(work["pair_scores"], keys, ["error", "separation", "baseline"])


def _test_codes(work: Work, run: Any) -> Floats:
    key = (int(run.first), int(run.second), run.method)
    require(key in work["pair_codes"], f"`pair_codes` has no entry under {key}.")
    codes, shape = np.asarray(work["pair_codes"][key]), (len(_known(*key[:2])["labels"]), 2)
    require(
        codes.shape == shape,
        f"`pair_codes[{key}]` has shape {codes.shape}, and the codes of that pair's test images "
        f"have shape {shape}. Are they those of the training images, or of another pair?",
    )
    return codes


def _is_rounded(values: Any) -> bool:
    """To three decimals or fewer."""
    return np.allclose(values, np.round(values, 3), rtol=0, atol=1e-7)


def _inspect_pairs(work: Work) -> None:
    runs = _runs(work)
    pairs = Counter(map(frozenset, zip(runs["first"], runs["second"])))
    require(
        len(pairs) >= 3 and set(pairs.values()) == {2},
        "It needs three different pairs, each with a row for both methods.",
    )
    for run in runs.itertuples():
        pair, name = {int(run.first), int(run.second)}, f"{run.first} and {run.second}"
        require(len(pair & set(range(10))) == 2, f"{name} are not two different digits.")
        require(pair not in LABS_PAIRS, f"Section 3 has done {name}. Choose another pair.")
        known = _known(int(run.first), int(run.second))
        slack = {"baseline": 1e-4}
        if run.method == "PCA":
            slack |= {"error": 1e-4, "separation": 0.004}
        for column in slack:
            value = getattr(run, column)
            require(
                abs(value - known[column]) < slack[column] + 5e-4 * _is_rounded(value),
                f"For {name} with {run.method}, `{column}` is {value:.4f}, and "
                f"should be {known[column]:.4f}. Do you learn from the first {TRAINED_ON:,} "
                "training images of the pair, and score on all its test images?",
            )
        require(
            0.6 * known["error"] < run.error < 0.97 * known["baseline"],
            f"For {name}, the autoencoder's error is {run.error:.4f}, where it is usually near "
            f"PCA's {known['error']:.4f}. Does `encode_by_network` pass, with a code of 2?",
        )
        codes = _test_codes(work, run)
        require(
            run.method == "PCA" or 0 <= codes.min() <= codes.max() <= 1,
            f"For {name}, some of the autoencoder's codes in `pair_codes` lie outside 0 to 1, "
            "where a sigmoid cannot. Are they PCA's?",
        )
        own = right.nearest_mean_accuracy(codes, known["labels"], codes, known["labels"])
        require(
            abs(run.separation - own) < 0.08,
            f"For {name} with {run.method}, `separation` is {run.separation:.2f}, but the codes in "
            f"`pair_codes` separate at about {own:.2f}. Do both come from the same run?",
        )
    for column in ["error", "separation"]:
        require(
            _is_rounded(runs[column]) or runs.groupby(["first", "second"])[column].std().any(),
            f"Both methods have exactly the same `{column}` on every pair. Is one method's result "
            "stored in both rows?",
        )


PAIR_SCORES = Task(
    "pair_scores",
    _inspect_pairs,
    hints=[
        "Loop over your pairs, and inside that over the two methods. Both of your functions are "
        "called in the same way, so a dict from name to function saves writing things twice.",
        "`train, test = datasets.load_mnist()`, and `select_digits(*train, [2, 7])` gives a pair's "
        "images and labels. Cut both to `[:3000]` after selecting.",
        "Append a dict for each run to a list, and call `pd.DataFrame` on it at the end. The "
        "baseline compares the test images with `np.tile(X.mean(axis=0), (len(X_test), 1))`.",
    ],
)


def _points(coordinates: Any) -> Points:
    """With each point's coordinates in order, so that either may lie along the x axis."""
    return list(map(tuple, np.sort(np.asarray(coordinates, np.float32)).tolist()))


def _points_by_colour(ax: Axes) -> list[set[tuple[float, ...]]]:
    groups = defaultdict(set)
    for line in ax.lines:
        colour = (*to_rgba(line.get_markerfacecolor()), *to_rgba(line.get_markeredgecolor()))
        groups[colour].update(_points(line.get_xydata()))
    for collection in ax.collections:
        collection.update_scalarmappable()
        points = _points(collection.get_offsets())
        paints = [collection.get_facecolor(), collection.get_edgecolor()]
        colours = np.hstack([np.resize(paint, (len(points), 4)) for paint in paints])
        for colour, point in zip(map(tuple, colours.tolist()), points):
            groups[colour].add(point)
    return list(groups.values())


def _inspect_panel(ax: Axes, number: int, codes_of: dict[Any, Points]) -> None:
    groups = _points_by_colour(ax)
    require(len(groups) > 1, f"Panel {number} has one colour. Give each digit its own.")
    drawn = set().union(*groups)
    shown = [run for run, codes in codes_of.items() if drawn.issuperset(codes)]
    for first, second, method in shown:
        codes = codes_of[first, second, method]
        digit = {
            code for code, label in zip(codes, _known(first, second)["labels"]) if label == first
        }
        every = set(codes)
        require(
            min(len((group & every) ^ digit) for group in groups) < 0.03 * len(codes),
            f"In panel {number}, the colours do not follow the digits {first} and {second}. Do "
            "they come from that pair's test labels?",
        )
        named = set(
            re.findall("autoencoder|pca", title(ax).lower().replace("network", "autoencoder"))
        )
        require(
            len(named) != 1 or len(shown) > 1 or method.lower() in named,
            f"Panel {number} shows the codes of {first} and {second} by {method}, but its title "
            "names the other method.",
        )


def _inspect_figure(work: Work) -> None:
    runs, panels = _runs(work), labelled_axes(work.value)
    require(len(panels) >= len(runs), f"It has {len(panels)} panels for your {len(runs)} runs.")
    codes_of = {}
    for run in runs.itertuples():
        codes = _test_codes(work, run)
        require(
            shows(work.value, codes),
            f"It does not show all the test codes of {run.first} and {run.second} by {run.method}.",
        )
        codes_of[int(run.first), int(run.second), run.method] = _points(codes)
    for number, ax in enumerate(panels, start=1):
        _inspect_panel(ax, number, codes_of)
    require(
        len({title(ax).lower() for ax in panels}) > 1,
        "The titles do not tell the panels apart. Name the pair and the method in each.",
    )


PAIR_FIGURE = Task(
    "pair_figure",
    _inspect_figure,
    hints=[
        "`pair_figure, grid = plt.subplots(2, 3)` makes the panels, and `grid.flat` visits them.",
        "The colours need each pair's test labels. Keep them in part 4, or select them again.",
        '`plots.scatter_classes(ax, codes, labels, ["latent feature 1", "latent feature 2"], '
        "markersize=2)` draws and labels one panel.",
    ],
)
