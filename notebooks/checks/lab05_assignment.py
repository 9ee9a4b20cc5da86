"""Lab 05's assignment: subsamples x k x digits, with few labelled images."""

import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from labkit.arrays import Ints
from labkit.datasets import load_mnist
from labkit.exercises.earlier import replaced
from labkit.exercises.figures import drawn_numbers, labelled_axes, shows
from labkit.exercises.reference import right
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy
from labkit.experiments.digits import INDEXES
from labkit.models.knn import KNeighborsClassifier

from .panels import names_its_curves
from .summaries import agree, is_spread_of

DIGITS, KS, SIZES, REPEATS = list(range(10)), [1, 3, 5, 9, 15], [250, 1000, 4000], 5
MACRO_F1_AT_1 = {250: (0.74, 0.84), 1000: (0.86, 0.9), 4000: (0.905, 0.945)}
READY_MADE = ["digit_experiment", "score_tasks"]


def _by_task(table: Any, ks: list[int] | None) -> pd.DataFrame:
    return tidy(table, {"k": ks, "digit": DIGITS}, INDEXES)


def _inspect_task_table(work: Work) -> None:
    truth, ks = work.rng.integers(10, size=120), [1, 4, 7]
    strays = work.rng.choice(10, (120, 9), p=np.arange(1, 11) / 55)
    neighbours = np.where(work.rng.random(strays.shape) < 0.55, truth[:, None], strays)
    got = _by_task(work.run(neighbours, truth, ks), ks)
    expected = _by_task(right.task_table(neighbours, truth, ks), ks)
    require(
        got.groupby("digit")["F1"].nunique().max() > 1,
        "Every k has the same scores. Does each vote use only the k nearest neighbours?",
    )
    require(
        not agree(got["sensitivity"], expected["precision"]),
        "The column `sensitivity` holds the precision. Are the truth and the predictions, or fp "
        "and fn, the wrong way round?",
    )
    require(
        agree(got["F1"], expected["F1"]) or not agree(got["F1"][:10], expected["F1"][:10]),
        "It is right for k = 1, but not for larger k. Does each digit have its own two-class vote? "
        "The ten-class vote gives other answers.",
    )
    for metric in INDEXES:
        for (k, digit), a, b in zip(got[["k", "digit"]].values, got[metric], expected[metric]):
            require(
                agree(a, b),
                f"On 120 made-up images, its {metric} for k = {k} and digit {digit} is {a:.3f}, "
                f"and should be {b:.3f}. Is the task's truth `truth == digit`?",
            )


TASK_TABLE = Task(
    "task_table",
    _inspect_task_table,
    hints=[
        "Each row needs a vote, its four counts and its five metrics. You wrote all three.",
        "Loop over k and over the digits. The truth of a task is `truth == digit`. Collect a dict "
        "for each row in a list, and give the list to `pd.DataFrame`.",
        '`rows.append({"k": k, "digit": digit, **quality_indexes(*counts)})`, where `counts` is '
        "`confusion_counts(truth == digit, vote_for_digit(neighbour_labels, digit, k))`.",
    ],
    forbids=READY_MADE,
)


def _inspect_trial(work: Work) -> None:
    # One image of each digit, scored on copies: the digits that are found are those drawn.
    y = work.rng.permutation(10)
    X = 20.0 * np.eye(10) + work.rng.random((10, 10))

    def found(size: int, seed: int) -> frozenset[int]:
        table = _by_task(work.run(X, y, X[::-1], y[::-1], size, [1], seed), [1])
        return frozenset(table["digit"][table["sensitivity"] == 1])

    draws = [found(7, seed) for seed in range(8)]
    sizes = {len(draw) for draw in draws}
    require(sizes != {10}, "It finds all 10 digits when `size` is 7. Does it train on all of `X`?")
    require(
        sizes == {7},
        f"With one image of each digit and `size` 7, it should recognise 7 of them, and it "
        f"recognised {min(sizes)}. Is a row drawn twice? Or are the neighbours' numbers, which "
        "count within the subsample, looked up in all of `y`?",
    )
    require(len(set(draws)) > 1, "Every seed draws the same rows. Is `seed` used for the draw?")
    require(
        found(7, 0) == draws[0] and found(7, 1) == draws[1],
        "The same seed drew other rows the second time. Make the generator from `seed`.",
    )

    searches = []

    class Counting(KNeighborsClassifier):
        def kneighbors(self, X: Any, *arguments: Any, **named: Any) -> Any:
            searches.append(len(X))
            return super().kneighbors(X, *arguments, **named)

    # It draws 20 rows of 21, since `train_test_split` will not draw them all.
    X, y, ks = work.rng.normal(size=(81, 3)), work.rng.permutation(81) % 10, [1, 5, 3]
    y[:21] %= 3  # so that a digit can win three votes of five
    new = X[21:], y[21:]
    with replaced(work.namespace, {"KNeighborsClassifier": Counting}):
        got = _by_task(work.run(X[:21], y[:21], *new, 20, ks, 0), ks)
    require(
        sum(searches) <= 60,
        "It searches more than once for each image. One search for the largest k serves them all.",
    )
    subsamples = (np.delete(np.arange(21), row) for row in range(21))
    possible = (right.subsample_trial(X[rows], y[rows], *new, 20, ks, 0) for rows in subsamples)
    require(
        any(agree(got["accuracy"], _by_task(table, ks)["accuracy"]) for table in possible),
        f"With `ks` = {ks}, its table is not that of kNN trained on a subsample of `X` and scored "
        "on `X_new`. Does it search for `max(ks)` neighbours, and score against `y_new`?",
    )


SUBSAMPLE_TRIAL = Task(
    "subsample_trial",
    _inspect_trial,
    hints=[
        "Draw the row numbers first. Then fit, search once, and hand the labels to `task_table`.",
        "`np.random.default_rng(seed).choice(len(X), size, replace=False)` draws different rows. "
        "Fit `KNeighborsClassifier(max(ks))` on those, and call its `kneighbors`.",
        "`kneighbors` gives distances and row numbers, which count within the subsample. So the "
        "neighbours' labels are `y[chosen][nearest]`.",
    ],
    forbids=READY_MADE,
)


@cache
def _class_sizes() -> dict[str, Ints]:
    (_, train), (_, test) = load_mnist()
    return {"validation": np.bincount(train[:2000]), "test": np.bincount(test)}


def _scored_on(table: pd.DataFrame, images: str, slack: float) -> bool:
    """A sensitivity is a count over the class's size, which shows what images were scored."""
    found = table["sensitivity"] * _class_sizes()[images][table["digit"]]
    return bool((abs(found - found.round()) < slack).all())


def _results(work: Work) -> pd.DataFrame:
    return tidy(
        work["size_results"], {"size": SIZES, "repeat": None, "k": KS, "digit": DIGITS}, INDEXES
    )


def _inspect_results(work: Work) -> None:
    table = _results(work)
    require(
        len(table) == len(SIZES) * REPEATS * len(KS) * 10,
        f"It has {len(table)} rows. 3 sizes, 5 repeats, 5 values of k and 10 digits make 750.",
    )
    if not _scored_on(table, "validation", 0.12):
        require(
            not _scored_on(table, "test", 1e-6),
            "These are scores on the test images. You will choose k from this table, so score it "
            "on the validation images, and keep the test images for the end.",
        )
        require(
            False,
            "These are not scores on the first 2,000 training images: the sensitivities do not fit "
            "the number of each digit there. Are other images scored, or is the table rounded?",
        )
    macro = table[table["k"] == 1].groupby(["size", "repeat"])["F1"].mean()
    for size, (low, high) in MACRO_F1_AT_1.items():
        require(
            macro[size].nunique() > 1,
            f"All the repeats of size {size} have the same scores. Is one seed used for them all?",
        )
        require(
            low < macro[size].mean() < high,
            f"With {size} images and k = 1, the mean F1 is {macro[size].mean():.3f}; it should be "
            f"between {low} and {high}. Has the subsample that size, is it apart from the "
            "validation images, and do the labels belong to the images?",
        )


SIZE_RESULTS = Task(
    "size_results",
    _inspect_results,
    hints=[
        "There are 15 trials, and each gives a table of 50 rows.",
        "`pixels[2000:]` is the pool and `pixels[:2000]` the validation set; cut the labels in "
        "the same way. Give each repeat a seed of its own.",
        "`table.assign(size=size, repeat=repeat)` adds the two columns. Collect the tables in a "
        "list, and join them with `pd.concat(tables, ignore_index=True)`.",
    ],
)


def _summary(work: Work) -> pd.DataFrame:
    return tidy(work["size_summary"], {"size": SIZES, "k": KS}, ["mean", "std", "median"])


def _inspect_summary(work: Work) -> None:
    got, results = _summary(work), _results(work)

    def averaged_within(key: str) -> Any:
        return results.groupby(["size", "k", key])["F1"].mean().groupby(["size", "k"])

    macro = averaged_within("repeat")
    require(agree(got["mean"], macro.mean()), "`mean` is not the mean F1 of your `size_results`.")
    require(
        not is_spread_of(got["std"], averaged_within("digit"))
        and not is_spread_of(got["std"], results.groupby(["size", "k"])["F1"]),
        "`std` measures how much the digits differ, which is not the luck of the subsample. First "
        "average F1 over the digits within each repeat; then take the spread of those five.",
    )
    require(
        is_spread_of(got["std"], macro),
        "`std` is not the standard deviation of the five repeats' macro F1.",
    )
    require(
        agree(got["median"], macro.median()),
        "`median` is not the median of the five repeats' macro F1. Average over the digits first.",
    )


SIZE_SUMMARY = Task(
    "size_summary",
    _inspect_summary,
    hints=[
        "It takes two steps: first over the digits, and then over the repeats.",
        '`size_results.groupby(["size", "k", "repeat"])["F1"].mean()` is the macro F1.',
        'Group that by `["size", "k"]`, and use `.agg(["mean", "std", "median"])`.',
    ],
)


def _inspect_digits(work: Work) -> None:
    metrics = ["precision", "sensitivity"]
    got = tidy(work.value, {"digit": DIGITS, "metric": metrics}, ["median", "low", "high"])
    results = _results(work)

    def by_digit(rows: pd.DataFrame) -> Any:
        return rows.melt("digit", metrics, "metric").groupby(["digit", "metric"])["value"]

    small = results[results["size"] == 250]
    require(
        not any(agree(got["median"], by_digit(rows).median()) for rows in (small, results)),
        "It mixes trials with different settings. Keep only the rows with size 250 and k = 5.",
    )
    repeats = by_digit(small[small["k"] == 5])
    for column, share in {"median": 0.5, "low": 0.25, "high": 0.75}.items():
        require(
            agree(got[column], repeats.quantile(share)),
            f"`{column}` is not the {100 * share:.0f}th percentile over the five repeats "
            "with size 250 and k = 5 in your `size_results`.",
        )


DIGIT_SUMMARY = Task(
    "digit_summary",
    _inspect_digits,
    hints=[
        "First keep the 50 rows with that size and k. Each digit then has five values of a metric.",
        "`values.quantile([0.25, 0.5, 0.75])` gives the three numbers. (`np.percentile` wants 25, "
        "50 and 75.)",
        'Loop with `for digit, repeats in rows.groupby("digit"):`, and inside it over the two '
        "metrics. Append a row to a list each time.",
    ],
)


def _inspect_figure(work: Work) -> None:
    summary = _summary(work)
    require(
        shows(work.value, summary["mean"]),
        "It does not show the mean for each size and k in your `size_summary`.",
    )
    require(
        shows(work.value, summary["mean"] - summary["std"]),
        "It does not show the spread in your `size_summary`: bars or a band that reach one `std` "
        "each side of the mean.",
    )
    panels = labelled_axes(work.value)
    require(
        len(panels) > 1 or names_its_curves(panels[0]),
        "Nothing says which curve is which size. Give each a `label`, and call `ax.legend()`.",
    )
    ticks = " ".join(
        tick.get_text()
        for ax in panels
        for tick in ax.get_xticklabels()
        if tick.get_position()[0] in drawn_numbers(ax)
    )
    require(
        shows(work.value, KS) or set(KS) <= set(map(int, re.findall(r"\d+", ticks))),
        "The points do not stand at k = 1, 3, 5, 9 and 15. Is the column `k` given as their x?",
    )


SIZE_FIGURE = Task(
    "size_figure",
    _inspect_figure,
    hints=[
        "Draw one curve for each size, all on the same axes.",
        '`for size, curve in size_summary.groupby("size"):` gives the rows of each curve.',
        '`ax.errorbar(curve["k"], curve["mean"], curve["std"], label=size)`; then label the axes '
        "with `ax.set`, and call `ax.legend()`.",
    ],
)


def _inspect_test(work: Work) -> None:
    table, summary = _by_task(work.value, None), _summary(work)
    require(
        table["k"].nunique() == 1,
        "It tests more than one k. Comparing them on the test images would be choosing on the "
        "test images: choose from `size_summary`, and test that k alone.",
    )
    require(len(table) == 10, "It needs a row for each of the ten digits.")
    means, k = summary[summary["size"] == 4000].set_index("k")["mean"], table["k"].iloc[0]
    require(
        k in means.index[means == means.max()],
        f"It tests k = {k}, but for 4,000 images your `size_summary` is best at "
        f"k = {means.idxmax()}. Let the validation scores choose.",
    )
    require(
        not _scored_on(table, "validation", 1e-6),
        "These are scores on the validation images, which chose k. Use the test images now.",
    )
    require(
        _scored_on(table, "test", 0.06),
        "These are not scores on all 10,000 test images: the sensitivities do not fit the number "
        "of each digit there. Are other images scored, or is the table rounded?",
    )
    require(
        0.905 < table["F1"].mean() < 0.95,
        f"Its macro F1 is {table['F1'].mean():.3f}, where 4,000 training images give about 0.93. "
        "Is that the size of the subsample, and is it drawn from the training images?",
    )


DETECTOR_SCORES = Task(
    "detector_scores",
    _inspect_test,
    hints=[
        "`subsample_trial` can do this too: only the images that it scores are different.",
        'Keep the rows of `size_summary` for 4,000; `.set_index("k")["mean"].idxmax()` is the k.',
        "Flatten the test images, and pass them as `X_new`, with `[chosen_k]` as `ks`.",
    ],
)
