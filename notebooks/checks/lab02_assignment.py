"""Lab 02's assignment: all of Wine's classes at once, with a penalty and a stop on convergence."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from labkit.arrays import Floats, Ints, Labels, with_bias
from labkit.datasets import load_wine
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import shows
from labkit.exercises.reference import right
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy

from .drawn_lines import shows_line
from .legends import draws, point_styles, require_legend

STRENGTHS = [0, 1, 30]
ACCURACIES = ["train_accuracy", "validation_accuracy"]
RATE, TOLERANCE, MAX_EPOCHS = 0.1, 1e-4, 2000
TWO_FEATURES = ["alcohol", "flavanoids"]
Split = tuple[Floats, Floats, Labels, Labels]


def _split_cases(rng: Generator) -> Iterator[Arguments]:
    for n, d, held in [(6, 2, 2), (11, 3, 4), (14, 5, 3)]:
        features = numbers(rng, n, d) + rng.permutation(n)[:, None] * 9  # so none is constant
        held_out = np.sort(rng.choice(n - 1, held, replace=False))
        yield features, unbalanced_labels(rng, n, ["ash", "elm", "oak"]), held_out


def _split_scaled_by(source: str, features: Floats, labels: Labels, held_out: Ints) -> Split:
    def scaled(part: Floats) -> Floats:
        by = features if source == "all" else part
        return with_bias((part - by.mean(axis=0)) / by.std(axis=0))

    train = np.delete(features, held_out, axis=0)
    return scaled(train), scaled(features[held_out]), np.delete(labels, held_out), labels[held_out]


def _split_without_bias(*arguments: Any) -> Split:
    train, validation, *labels = right.prepare_split(*arguments)
    return train[:, 1:], validation[:, 1:], *labels


PREPARE_SPLIT = Exercise(
    "prepare_split",
    cases=_split_cases,
    parts=["X_train", "X_validation", "y_train", "y_validation"],
    allows=["sklearn.preprocessing"],
    hints=[
        "Work in this order: split, standardise, add the bias column.",
        "`np.delete(features, held_out, axis=0)` gives the training rows.",
        "Take the mean and standard deviation of the training rows with `axis=0`, and use those "
        "same numbers on both parts. Then call `with_bias` on each.",
    ],
    mistakes={
        "The mean and standard deviation come from all the rows, so the validation rows leak into "
        "training. Split first, and learn them from the training rows.": partial(
            _split_scaled_by, "all"
        ),
        "The validation rows are standardised by their own mean and standard deviation. Use those "
        "of the training rows.": partial(_split_scaled_by, "own"),
        "The bias column is missing.": _split_without_bias,
    },
)


def _cost_cases(rng: Generator) -> Iterator[Arguments]:
    for n, M, classes, strength in [(3, 2, 2, 0.5), (8, 4, 3, 1.5), (11, 3, 5, 0.2)]:
        T = np.eye(classes)[unbalanced_labels(rng, n, range(classes))]
        X = with_bias(numbers(rng, n, M, low=-1, high=2))
        yield numbers(rng, M + 1, classes, low=0.1, high=1), X, T, strength


def _unpenalised(W: Floats, X: Floats, T: Floats) -> float:
    return right.total_cost(W, X, T, 0)


TOTAL_COST = Exercise(
    "total_cost",
    cases=_cost_cases,
    hints=[
        "Class c has the weights `W[:, c]` and the targets `T[:, c]`.",
        "Add up your `cross_entropy` of each class. Then add the penalty of all the classes.",
        "Row 0 of `W` holds the biases, so the penalty is on `W[1:]`, and M is `len(W) - 1`.",
    ],
    mistakes={
        "The penalty is missing.": lambda W, X, T, strength: _unpenalised(W, X, T),
        "The penalty includes the biases, in row 0 of `W`.": lambda W, X, T, strength: (
            _unpenalised(W, X, T) + strength / (len(W) - 1) * np.sum(W**2)
        ),
        "The penalty is not divided by M.": lambda W, X, T, strength: right.total_cost(
            W, X, T, strength * (len(W) - 1)
        ),
        "The cross-entropy is averaged over the classes, and it should be added up. (`np.mean` of "
        "a whole matrix does that.)": lambda W, X, T, strength: (
            right.total_cost(W, X, T, strength * T.shape[1]) / T.shape[1]
        ),
        "This is the mean of the classes' costs, not their sum.": lambda W, X, T, strength: (
            right.total_cost(W, X, T, strength) / T.shape[1]
        ),
    },
)


def _fit_cases(rng: Generator) -> Iterator[Arguments]:
    """The first runs out of epochs, and the others converge."""
    settings = [(4, 2, 0.5, 1e-9, 2), (9, 3, 0.8, 0.01, 60), (12, 4, 0.3, 0.002, 90)]
    for n, M, strength, tolerance, max_epochs in settings:
        X = with_bias(numbers(rng, n, M, low=-1, high=2))
        y = unbalanced_labels(rng, n, ["ash", "elm", "oak"])
        yield X, y, 0.4, strength, tolerance, max_epochs


def _fit_with(
    *, penalised_from: int = 1, factor: float = 2, watches_penalty: bool = True
) -> Callable[..., list[Floats]]:
    def fit(
        X: Floats, y: Labels, rate: float, strength: float, tolerance: float, max_epochs: int
    ) -> list[Floats]:
        T = (y[:, None] == np.unique(y)).astype(float)
        path = [np.zeros((X.shape[1], T.shape[1]))]
        for _ in range(max_epochs):
            W = path[-1]
            slopes = X.T @ (expit(X @ W) - T) / len(X)
            slopes[penalised_from:] += factor * strength / (len(W) - 1) * W[penalised_from:]
            path.append(W - rate * slopes)
            costs = [right.total_cost(each, X, T, strength * watches_penalty) for each in path[-2:]]
            if abs(costs[1] - costs[0]) < tolerance:
                break
        return path[1:]

    return fit


def _with_the_start(*arguments: Any) -> list[Floats]:
    history = right.fit_all_classes(*arguments)
    return [0 * history[0], *history]


def _only_the_last(*arguments: Any) -> list[Floats]:
    history = right.fit_all_classes(*arguments)
    return history[-1:] * len(history)


def _stopped_late_by(epochs: int, *arguments: Any) -> list[Floats]:
    *problem, _, max_epochs = arguments
    length = len(right.fit_all_classes(*arguments))
    return right.fit_all_classes(*problem, 0, length + epochs * (length < max_epochs))


# No line separates these classes, and the rate is so large that the first step raises the cost.
OVERSHOOTING = (
    with_bias(np.array([[-1.0, 0.5], [0.0, -1.0], [1.0, 1.5], [2.0, -0.5], [0.5, 0.2]])),
    np.array(["ash", "oak", "ash", "oak", "elm"]),
    4.0,
    1.0,
    0.001,
    2,
)
FIT_ALL_CLASSES = Exercise(
    "fit_all_classes",
    cases=_fit_cases,
    hints=[
        "`T` has a column `binary_targets(y, label)` for each label in `np.unique(y)`. `W` has a "
        "row for each column of `X`, and a column for each class.",
        "The penalty adds `2 * strength / M * W[1:]` to the gradient's rows from 1 on.",
        "Find the cost before the loop. In each epoch: step, append `W`, find the new cost, "
        "`break` if it is within `tolerance` of the old one, and keep it as the old one.",
    ],
    mistakes={
        "The steps leave out the penalty.": _fit_with(factor=0),
        "The penalty's gradient lacks its factor of 2.": _fit_with(factor=1),
        "The steps penalise the biases too, in row 0 of `W`.": _fit_with(penalised_from=0),
        "It stops by the cost without its penalty. Watch the cost that the steps lower: "
        "`total_cost`, with `strength`.": _fit_with(watches_penalty=False),
        "It never stops early, though the cost has settled.": lambda *arguments: (
            right.fit_all_classes(*arguments[:4], 0, arguments[5])
        ),
        "When it converges, the last epoch's weights are missing. Append them before you "
        "stop.": partial(_stopped_late_by, -1),
        "When it converges, it stops one epoch late. Compare the costs just before and just after "
        "each step.": partial(_stopped_late_by, 1),
        "The list begins with the zeros. It should begin after the first epoch.": _with_the_start,
        "Every entry of the list is the final `W`. `W -= ...` changes the one array that they all "
        "share: write `W = W - ...`, or append a copy.": _only_the_last,
    },
    edge_cases={"a step raises the cost, which is a change too": OVERSHOOTING},
)


def _wine_split(prepare: Callable[..., Split], columns: list[str] | None = None) -> Split:
    wine = load_wine()
    features = wine[columns or wine.columns[:-1]].to_numpy()
    return prepare(features, wine["cultivar"].to_numpy(str), np.arange(2, len(wine), 3))


def _accuracies(fit: Callable[..., Any], split: Split, strength: float) -> Floats:
    """A row for each epoch, with the training and the validation accuracy."""
    X, X_held, y, y_held = map(np.asarray, split)
    history = np.array(fit(X, y, RATE, strength, TOLERANCE, MAX_EPOCHS))
    answers = [np.unique(y)[(rows @ history).argmax(axis=2)] for rows in (X, X_held)]
    return np.column_stack([(answers[0] == y).mean(axis=1), (answers[1] == y_held).mean(axis=1)])


@cache
def _right_accuracies(strength: float) -> Floats:
    return _accuracies(right.fit_all_classes, _wine_split(right.prepare_split), strength)


def _history(table: object) -> pd.DataFrame:
    return tidy(table, {"strength": STRENGTHS, "epoch": None}, ACCURACIES)


def _agree(got: Floats, expected: Floats) -> bool:
    return got.shape == expected.shape and np.allclose(got, expected, atol=5.1e-3)


def _inspect_history(work: Work) -> None:
    table = _history(work.value)
    for strength in STRENGTHS:
        run = table[table["strength"] == strength]
        require(len(run), f"It has no rows for strength {strength}.")
        require(
            list(run["epoch"]) == list(range(1, len(run) + 1)),
            f"For strength {strength}, the epochs should count 1, 2, 3 and so on, with no gaps.",
        )
        got, expected = run[ACCURACIES].to_numpy(), _right_accuracies(strength)
        if _agree(got, expected):
            continue
        own_split = _wine_split(partial(work.run_other, "prepare_split"))
        if _agree(
            got, _accuracies(partial(work.run_other, "fit_all_classes"), own_split, strength)
        ):
            continue  # any fault lies in an earlier part
        require(got.max() <= 1, "The accuracies should run from 0 to 1, and not be in per cent.")
        require(not _agree(got, expected[:, ::-1]), "The two accuracies are swapped.")
        require(
            not _agree(got, expected[:, [0, 0]]),
            "Both accuracies are measured on the training rows.",
        )
        require(
            np.ptp(got, axis=0).any(),
            f"For strength {strength}, the accuracies are the same at every epoch. Is each one "
            "found from the final weights? Or are column numbers compared with the classes' names?",
        )
        require(
            len(got) == len(expected),
            f"For strength {strength} it has {len(got)} epochs, where the task's settings give "
            f"{len(expected)}. Check the held-out rows, the rate and the tolerance.",
        )
        raise Mistake(
            f"For strength {strength}, the accuracies are not those of the weights after each "
            "epoch. Do you predict with `predict_one_vs_all`, and look its answers up among the "
            "sorted classes?"
        )


def _inspect_accuracy_figure(work: Work) -> None:
    curves = {}
    for strength, run in _history(work["wine_history"]).groupby("strength"):
        require(
            shows(work.value, run["validation_accuracy"]) and shows(work.value, run["epoch"]),
            f"It does not show the validation accuracy against the epoch for strength {strength}, "
            "as your `wine_history` has them.",
        )
        curve = run[["epoch", "validation_accuracy"]].to_numpy()
        require(
            draws(work.value, curve) or not draws(work.value, curve[:, ::-1]),
            "It has the accuracy as x and the epoch as y. Swap them.",
        )
        curves[f"{strength:g}"] = [curve]
    require_legend(work.value, "strength", curves)


def _inspect_boundary_figure(work: Work) -> None:
    X, _, y, _ = map(
        np.asarray, _wine_split(partial(work.run_other, "prepare_split"), TWO_FEATURES)
    )
    require(
        shows(work.value, X[:, 1:]),
        "It does not show the z-scores of alcohol and flavanoids for every training wine.",
    )
    require(
        point_styles(work.value) != 1,
        "All the wines look the same. Give each class its own colour or marker.",
    )
    W = np.array(work.run_other("fit_all_classes", X, y, RATE, 0, TOLERANCE, MAX_EPOCHS)[-1])
    for name, w in zip(np.unique(y), W.T):
        if not shows_line(work.value, w, 0.02):
            require(
                not shows_line(work.value, w[[0, 2, 1]], 0.02),
                "Its lines have alcohol as y and flavanoids as x. The task has them the other way.",
            )
            raise Mistake(
                f"It does not show the boundary of {name}: the line w0 + w1 x + w2 y = 0, with the "
                "final weights from training on these two features alone, with no penalty."
            )


WINE_HISTORY = Task(
    "wine_history",
    _inspect_history,
    hints=[
        "`np.arange(2, len(wine), 3)` gives the held-out rows. `.to_numpy()` makes an array of a "
        "pandas table or column.",
        "For each strength, loop over `enumerate(fit_all_classes(...), start=1)`, and append a "
        "dict for each epoch.",
        "`predict_one_vs_all` gives column numbers. `np.unique(y_train)[numbers]` turns them into "
        "classes, which you can compare with the labels.",
    ],
)
WINE_ACCURACY_FIGURE = Task(
    "wine_accuracy_figure",
    _inspect_accuracy_figure,
    hints=[
        "Start with `wine_accuracy_figure, ax = plt.subplots()`.",
        '`for strength, run in wine_history.groupby("strength")` gives each strength\'s rows.',
        'Plot `run["epoch"]` and `run["validation_accuracy"]` with a `label`, and then call '
        '`ax.legend()` and `ax.set(xscale="log", xlabel=..., ylabel=...)`.',
    ],
)
WINE_BOUNDARY_FIGURE = Task(
    "wine_boundary_figure",
    _inspect_boundary_figure,
    hints=[
        "Call `prepare_split` on just the two columns, and keep the last `W` of the training.",
        "Each column of `W` is (w0, w1, w2). Solve w0 + w1 x + w2 y = 0 for y.",
        "`ax.axline((0, -w0 / w2), slope=-w1 / w2)` draws one boundary. Column 0 of the training "
        "matrix is the bias, so the points are its columns 1 and 2.",
    ],
)
