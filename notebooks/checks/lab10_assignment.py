"""Lab 10's assignment: an autoencoder against PCA, on pairs of digits of the learner's choice."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.random import Generator
from scipy.spatial.distance import cdist, pdist
from scipy.special import expit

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

METHODS = ["autoencoder", "PCA"]
LABS_PAIRS = [{0, 1}, {1, 8}, {3, 5}, {4, 9}]
TRAINED_ON = 3000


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

    require(
        np.mean((unseen - rebuilt[100:])[:, 240:] ** 2) > np.mean(unseen[:, 240:] ** 2) / 2,
        "It rebuilds strokes that only the test images have. Is it trained on those too?",
    )
    require(
        error(np.s_[:100]) < 0.1,
        f"On easy images its error is {error(np.s_[:100]):.0%} of the mean image's, where less "
        "than 10% is usual. Do you use all three parts of section 2's cure? Are the inputs "
        "centred, at test time too, and the targets not?",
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
            require(
                abs(getattr(run, column) - known[column]) < slack[column],
                f"For {name} with {run.method}, `{column}` is {getattr(run, column):.4f}, and "
                f"should be {known[column]:.4f}. Do you learn from the first {TRAINED_ON:,} "
                "training images of the pair, and score on all its test images?",
            )
        require(
            0.6 * known["error"] < run.error < 0.97 * known["baseline"],
            f"For {name}, the autoencoder's error is {run.error:.4f}, where it is usually near "
            f"PCA's {known['error']:.4f}. Does `encode_by_network` pass, with a code of 2?",
        )
        codes = _test_codes(work, run)
        own = right.nearest_mean_accuracy(codes, known["labels"], codes, known["labels"])
        require(
            abs(run.separation - own) < 0.08,
            f"For {name} with {run.method}, `separation` is {run.separation:.2f}, but the codes in "
            f"`pair_codes` separate at about {own:.2f}. Do both come from the same run?",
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


def _count_colours(ax: Axes) -> int:
    colours = {to_rgba(line.get_markerfacecolor()) for line in ax.lines}
    for points in ax.collections:
        points.update_scalarmappable()
        for each in (points.get_facecolor(), points.get_edgecolor()):
            colours |= set(map(tuple, np.reshape(each, (-1, 4))))
    return len(colours)


def _inspect_figure(work: Work) -> None:
    runs, panels = _runs(work), labelled_axes(work.value)
    require(len(panels) >= len(runs), f"It has {len(panels)} panels for your {len(runs)} runs.")
    for run in runs.itertuples():
        require(
            shows(work.value, _test_codes(work, run)),
            f"It does not show all the test codes of {run.first} and {run.second} by {run.method}.",
        )
    for number, ax in enumerate(panels, start=1):
        require(_count_colours(ax) > 1, f"Panel {number} has one colour. Give each digit its own.")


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
