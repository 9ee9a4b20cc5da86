"""Lab 08's assignment: three neurons at once, online against batch, on two features of Wine."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import log_expit

from labkit.arrays import Floats, Labels, with_bias
from labkit.datasets import load_wine
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import labelled_axes, shows
from labkit.exercises.reference import right
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy

from .drawn_lines import shows_line
from .panels import dots, names_its_curves
from .summaries import agree

METHODS, RATES, EPOCHS = ["online", "batch"], [0.001, 0.01, 0.1, 1, 10], 20
Sets = dict[str, tuple[Floats, Floats]]


def _split_cases(rng: Generator) -> Iterator[Arguments]:
    for n, d in [(10, 1), (17, 2), (24, 4)]:
        labels = unbalanced_labels(rng, n, ["ash", "elm", "oak"])
        labels[2:5] = "oak", "ash", "elm"  # every class is among the training rows
        yield numbers(rng, n, d), labels


def _scaled_by(rows: Floats, labels: Labels, own_set: bool = False, ddof: int = 0) -> Sets:
    """The sets, standardised again by each set's own statistics or by those of all the rows."""
    sets = right.three_sets(rows, labels)
    everything = np.vstack([X for X, _ in sets.values()])

    def again(X: Floats) -> Floats:
        basis = (sets["train"][0] if ddof else X if own_set else everything)[:, 1:]
        return with_bias((X[:, 1:] - basis.mean(axis=0)) / basis.std(axis=0, ddof=ddof))

    return {name: (again(X), T) for name, (X, T) in sets.items()}


def _swapped(rows: Floats, labels: Labels) -> Sets:
    sets = right.three_sets(rows, labels)
    return sets | {"validation": sets["test"], "test": sets["validation"]}


THREE_SETS = Exercise(
    "three_sets",
    cases=_split_cases,
    hints=[
        "`np.arange(len(rows)) % 5` says which set each row belongs to.",
        "Fit a `StandardScaler` on the training rows only, and transform every set with it.",
        "`labels.reshape(-1, 1) == np.unique(labels)` is the one-hot table. Make it from all the "
        "labels, so that every set has the same columns, and then pick each set's rows.",
    ],
    mistakes={
        "You standardise before the split, so the validation and test rows leak into the mean and "
        "the standard deviation. Take both from the training rows only.": _scaled_by,
        "Each set is standardised by its own mean and standard deviation, so one wine would get "
        "other numbers in another set. Use those of the training rows for all three.": (
            lambda rows, labels: _scaled_by(rows, labels, own_set=True)
        ),
        "Your standard deviation divides by n - 1, as pandas does. Divide by n, as "
        "`StandardScaler` does.": lambda rows, labels: _scaled_by(rows, labels, ddof=1),
        "The validation set and the test set are swapped.": _swapped,
        "The bias column is missing.": lambda rows, labels: {
            name: (X[:, 1:], T) for name, (X, T) in right.three_sets(rows, labels).items()
        },
    },
    edge_cases={
        "a class is missing from one of the sets": (
            np.arange(10.0).reshape(-1, 1) ** 2,
            np.array(list("aabcabbcab")),
        )
    },
)


def _epoch_cases(rng: Generator) -> Iterator[Arguments]:
    for n, d, classes in [(2, 1, 2), (6, 3, 3), (9, 2, 4)]:
        for method in METHODS:
            X, T = with_bias(numbers(rng, n, d, low=-1, high=2)), np.eye(classes)
            W = numbers(rng, d + 1, classes, low=-1, high=1)
            yield W, X, T[np.arange(n) % classes], 0.5, method


def _summed(W: Floats, X: Floats, T: Floats, rate: float, method: str) -> Floats:
    return right.one_epoch(W, X, T, rate * (len(X) if method == "batch" else 1), method)


def _last_row_only(W: Floats, X: Floats, T: Floats, rate: float, method: str) -> Floats:
    rows = slice(-1 if method == "online" else 0, None)
    return right.one_epoch(W, X[rows], T[rows], rate, method)


ONE_EPOCH = Exercise(
    "one_epoch",
    cases=_epoch_cases,
    hints=[
        "Online is the loop of your `fit_adaline`, with `adaline_step_all` as its step.",
        "In a batch step, every row's error comes from the same `W`: `T - sigmoid(X @ W)`.",
        "`X.T @ errors` adds up the rows' outer products. Divide by `len(X)` for their mean.",
    ],
    mistakes={
        "Your batch step adds up the rows' steps. Take their mean.": _summed,
        "Online, only the last row has any effect. Each step must start from the weights that the "
        "step before it left.": _last_row_only,
        "Your batch step goes uphill: the error is `T - G`, and the step is added.": (
            lambda W, X, T, rate, method: right.one_epoch(
                W, X, T, -rate if method == "batch" else rate, method
            )
        ),
    },
)


def _inspect_training(work: Work) -> None:
    def trained(X: Floats, T: Floats, *settings: Any) -> Floats:
        W, shape = np.asarray(work.run(X, T, *settings), float), (X.shape[1], T.shape[1])
        require(
            W.shape == shape,
            f"For {shape[0]} columns of `X` and {shape[1]} classes, the weights should have shape "
            f"{shape}, and they have {W.shape}.",
        )
        return W

    X, T = with_bias(work.rng.normal(size=(12, 29))), np.eye(4)[np.arange(12) % 4]
    start, again, other = (trained(X, T, 1e-12, 1, "online", seed) for seed in (1, 1, 2))
    require(
        0.007 < start.std() < 0.013 and abs(start.mean()) < 0.004,
        f"The starting weights have mean {start.mean():z.3f} and standard deviation "
        f"{start.std():.3f}. They should be random, with mean 0 and standard deviation 0.01.",
    )
    require(np.allclose(start, again), "One seed gives two different starts. Draw from `seed`.")
    require(not np.allclose(start, other), "Two seeds give the same start. Draw from `seed`.")

    # A batch step does not depend on the rows' order, so the run follows from its start.
    W = start
    for _ in range(3):
        W = right.one_epoch(W, X, T, 0.5, "batch")
    require(
        agree(trained(X, T, 0.5, 3, "batch", 1), W),
        'With "batch", its weights are not those of `epochs` steps from its start. Are `X` and `T` '
        "shuffled in the same order, and does each epoch go on from the last?",
    )

    # Two rows can come in two orders, so two epochs have four ends, far apart.
    X, T = np.array([[1.0, 0.5], [1, 1.5]]), np.eye(2)
    orders = [(a, b) for a in ([0, 1], [1, 0]) for b in ([0, 1], [1, 0])]
    ends = [right.one_epoch(np.zeros((2, 2)), X[a + b], T[a + b], 1, "online") for a, b in orders]
    seen = set()
    for seed in range(60):
        misses = abs(ends - trained(X, T, 1, 2, "online", seed)).max(axis=(1, 2))
        require(
            misses.min() < 0.08,
            'With "online", its weights are not those of a step on each row in each epoch. Is '
            "`method` passed on, and is every row used once in an epoch?",
        )
        seen.add(int(misses.argmin()))
    require(len(seen) > 1, "The rows come in the same order for every seed. Shuffle them.")
    require(
        seen != {0, 3},
        "The rows are shuffled once, and keep that order. Shuffle them again before each epoch.",
    )
    require(
        np.allclose(trained(X, T, 1, 30, "online", 5), trained(X, T, 1, 30, "online", 5)),
        "One seed gives two different runs. Shuffle with the generator made from `seed`.",
    )


TRAIN_NEURONS = Task(
    "train_neurons",
    _inspect_training,
    hints=[
        "Make one generator from the seed, draw `W`, and then call `one_epoch` in a loop.",
        "`rng.normal(0, 0.01, (X.shape[1], T.shape[1]))` is the start.",
        "In each epoch, `order = rng.permutation(len(X))`; pass on `X[order]` and `T[order]`.",
    ],
    forbids=["Adaline", "LogisticRegression", "SGDClassifier"],
)


@cache
def _wines() -> Sets:
    wine = load_wine()
    rows = wine[["flavanoids", "color_intensity"]].to_numpy()
    return right.three_sets(rows, wine["cultivar"].to_numpy(str))


def _cost(W: Floats, name: str) -> float:
    X, T = _wines()[name]
    return -float(np.mean(T * log_expit(X @ W) + (1 - T) * log_expit(-X @ W)))


def _accuracy(W: Floats, name: str) -> float:
    X, T = _wines()[name]
    return float(np.mean((X @ W).argmax(axis=1) == T.argmax(axis=1)))


@cache
def _typical(method: str, rate: float, seed: int = 0) -> Floats:
    return right.train_neurons(*_wines()["train"], rate, EPOCHS, method, seed)


def _trials(work: Work) -> pd.DataFrame:
    keys: dict[str, Any] = {"method": METHODS, "rate": RATES, "seed": None}
    return tidy(work["neuron_trials"], keys, ["cost", "accuracy"])


def _inspect_trials(work: Work) -> None:
    table = _trials(work)
    runs = table.groupby(["method", "rate"])
    require(
        runs.ngroups == 10 and (runs.size() == 5).all(),
        f"It has {len(table)} rows. 2 methods, 5 rates and 5 seeds make 50.",
    )
    require(
        np.isfinite(table["cost"]).all(),
        "A cost is NaN or infinite. Clip the outputs before you take their logarithms.",
    )
    require(
        runs["cost"].nunique()["online"].min() > 1,
        "The five online runs of one rate have the same cost. Does each get its own seed?",
    )
    # These runs hardly depend on their seed, so their cost shows how it was measured.
    steady = [("batch", 1), ("batch", 10), ("online", 0.001), ("online", 0.01)]
    got = runs["cost"].mean()[steady]

    def measured_on(name: str, factor: int = 1) -> bool:
        return agree(got / factor, [_cost(_typical(*each), name) for each in steady], 0.006)

    if not measured_on("validation"):
        require(
            not measured_on("train"),
            "These are costs on the training set, which cannot show how the neurons do on new "
            "wines. Measure them on the validation set.",
        )
        require(
            not measured_on("test"),
            "These are costs on the test set. You will choose from this table, so measure them on "
            "the validation set, and keep the test set for the end.",
        )
        require(
            not measured_on("validation", 3),
            "The cost is summed over the three neurons. Take the mean over them too.",
        )
        require(
            False,
            f"Online at rate 0.01, the mean cost is {got.iloc[-1]:.3f}, and should be near "
            f"{_cost(_typical('online', 0.01), 'validation'):.3f}. Is it the mean cross-entropy on "
            "the validation set, after 20 epochs on the training set, with the two named features?",
        )
    correct = table["accuracy"] * len(_wines()["validation"][0])
    usual = _accuracy(_typical("online", 0.1), "validation")
    require(
        agree(correct, correct.round(), 0.02)
        and agree(runs["accuracy"].mean()["online", 0.1], usual, 0.06),
        "`accuracy` is not the share of the 36 validation wines whose own neuron has the highest "
        "score. Compare `argmax(axis=1)` of the scores with that of the targets.",
    )


NEURON_TRIALS = Task(
    "neuron_trials",
    _inspect_trials,
    hints=[
        "Write a small function that scores one `W` on one set. The next part needs it too.",
        "With `G` the clipped `sigmoid(X @ W)`, the cost is "
        "`-np.mean(T * np.log(G) + (1 - T) * np.log(1 - G))`.",
        "The accuracy is `np.mean((X @ W).argmax(axis=1) == T.argmax(axis=1))`. Loop over methods, "
        "rates and seeds, and append a row to a list for each run.",
    ],
)


def _weights(work: Work) -> Floats:
    report = work["neuron_report"]
    require(
        isinstance(report, Mapping) and {"method", "rate", "weights", "accuracy"} <= set(report),
        '`neuron_report` must be a dict with the keys "method", "rate", "weights" and "accuracy".',
    )
    W = np.asarray(report["weights"], float)
    require(W.shape == (3, 3), f'"weights" should have shape (3, 3), and has {W.shape}.')
    return W


def _inspect_report(work: Work) -> None:
    W, report = _weights(work), work.value
    means = _trials(work).groupby(["method", "rate"])["cost"].mean()
    method, rate, best = report["method"], report["rate"], means.idxmin()
    require(
        agree(means.get((method, rate), np.inf), means.min()),
        f"It names {method} at rate {rate}, but the lowest mean cost in your `neuron_trials` is "
        f"that of {best[0]} at rate {best[1]:g}. Let the validation set choose.",
    )
    usual = np.array([_typical(method, rate, seed) for seed in range(3)])
    require(
        abs(W - usual.mean(axis=0)).max() < 0.1 + 5 * np.ptp(usual, axis=0).max(),
        f"The weights are not those of 20 epochs of {method} descent at rate {rate:g} on the "
        "training set. Are they from other wines, or left over from another run? Or are the two "
        "features in the other order?",
    )
    if not agree(report["accuracy"], _accuracy(W, "test")):
        for name in ("train", "validation"):
            require(
                not agree(report["accuracy"], _accuracy(W, name)),
                f'The accuracy is that of the "{name}" set, which has already been used. Report '
                "the accuracy on the test set.",
            )
        require(False, "The accuracy is not the share of test wines that these weights get right.")


NEURON_REPORT = Task(
    "neuron_report",
    _inspect_report,
    hints=[
        "Choose by the mean over the seeds, and not by the luckiest single run.",
        '`neuron_trials.groupby(["method", "rate"])["cost"].mean().idxmin()` gives both.',
        'Call `train_neurons` on the "train" pair, and score its weights on the "test" pair.',
    ],
)


def _inspect_figure(work: Work) -> None:
    means, W = _trials(work).groupby(["method", "rate"])["cost"].mean(), _weights(work)
    require(
        shows(work.value, means),
        "It does not show the mean cost for each method and rate in your `neuron_trials`.",
    )
    panels = labelled_axes(work.value)
    require(
        any(ax.get_xscale() == "log" for ax in panels),
        'The rates span four powers of ten, so their axis should be logarithmic: `xscale="log"`.',
    )
    require(
        shows(work.value, _wines()["train"][0][:, 1:]),
        "It does not show the training wines, in their standardised features.",
    )
    curves = [ax for ax in panels if ax.get_xscale() == "log"]
    require(
        len(curves) > 1 or names_its_curves(curves[0]),
        "Nothing says which curve is which method. Give each a `label`, and call `legend()` on "
        "that panel.",
    )
    for drawn in map(dots, panels):
        wines = drawn[drawn["x"].round(6).isin(_wines()["train"][0].round(6).ravel())]
        require(
            len(wines) < len(_wines()["train"][0]) or wines["style"].nunique() > 1,
            "All the wines look alike. Give each cultivar its own colour or marker.",
        )
    for number, w in enumerate(W.T):
        require(
            shows_line(work.value, w, 0.05),
            f"It has no line on which the score of neuron {number} is zero. That neuron's weights "
            f"are column {number} of the weights in your `neuron_report`.",
        )


NEURON_FIGURE = Task(
    "neuron_figure",
    _inspect_figure,
    hints=[
        "`plots.scatter_classes(ax, points, labels, axis_names)` draws the wines, and your "
        "`boundary` gives the height of a line.",
        "Leave out the bias column when you plot: `X[:, 1:]`. Each neuron is a column of `W`.",
        "`for w in W.T: ax.plot(ends, boundary(w, ends))`, with `ends = np.array([-3, 3])`. Set "
        "`ylim` afterwards, or a steep line will squeeze the wines.",
    ],
)
