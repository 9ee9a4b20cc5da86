"""Lab 04's assignment: cross-validation, to choose k and M on Breast Cancer."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.spatial.distance import cdist
from sklearn.model_selection import train_test_split

from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_breast_cancer
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy

from .error_bars import require_error_bars
from .legends import draws, require_legend
from .summaries import ROUNDING

KS, MS, FOLDS = [1, 5, 15, 45, 135], [1, 2, 5, 30], 5
TOOLS = ["sklearn.preprocessing", "sklearn.decomposition", "sklearn.pipeline"]
Reduce = Callable[[Floats, Floats, int], tuple[Floats, Floats]]


def _folds(work: Work, n: int, count: int, seed: int) -> list[Ints]:
    return [np.asarray(fold) for fold in work.run_other("fold_rows", n, count, seed)]


def _inspect_folds(work: Work) -> None:
    for n, count in [(12, 3), (23, 5), (int(work.rng.integers(40, 60)), 7)]:
        folds, about = _folds(work, n, count, 1), f"With n={n} and n_folds={count},"
        require(len(folds) == count, f"{about} it returns {len(folds)} folds.")
        require(
            all(fold.ndim == 1 and fold.dtype.kind in "iu" for fold in folds),
            "Each fold should be a vector of row numbers, which are integers.",
        )
        rows, sizes = np.concatenate(folds), [len(fold) for fold in folds]
        require(
            len(set(rows)) == len(rows),
            f"{about} some rows appear more than once. Shuffle once, and cut that one list up.",
        )
        require(
            len(rows) == n,
            f"{about} the folds hold {len(rows)} rows. What becomes of the rows that are left over "
            "when n does not divide evenly?",
        )
        require(set(rows) == set(range(n)), f"{about} the rows should run from 0 to {n - 1}.")
        require(np.ptp(sizes) <= 1, f"{about} the sizes are {sizes}, which differ by more than 1.")

    def members(seed: int) -> list[set[int]]:
        return [set(fold) for fold in _folds(work, 40, 4, seed)]

    require(
        members(1) == members(1),
        "The same seed gives different folds. Make the generator from `seed`.",
    )
    require(
        members(1) != members(2),
        "Another seed gives the same folds. Are the rows shuffled, by a generator made from "
        "`seed`? If they are not, a file that is sorted by class gives folds of one class.",
    )


def _z_scores(rows: Floats, by: Floats) -> Floats:
    return (rows - by.mean(axis=0)) / by.std(axis=0)


def _components(rows: Floats, by: Floats, M: int) -> Floats:
    """The rows along the first M principal axes of `by`, with scikit-learn's signs."""
    axes = np.linalg.svd(by - by.mean(axis=0), full_matrices=False)[2][:M]
    signs = np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])
    return (rows - by.mean(axis=0)) @ axes.T * signs


def _reduced(
    train: Floats, test: Floats, M: int, scaler: str = "train", pca: str = "train"
) -> tuple[Floats, Floats]:
    """Each step learns from "train", from "both" parts or from each part's "own" rows."""

    def step(transform: Callable[..., Floats], source: str) -> list[Floats]:
        sources = {"train": train, "both": np.vstack([train, test])}
        return [transform(part, sources.get(source, part)) for part in (train, test)]

    if scaler != "none":
        train, test = step(_z_scores, scaler)
    train, test = step(partial(_components, M=M), pca)
    return train, test


def _signs_fixed(result: Any) -> tuple[Floats, Floats]:
    """A component may point either way."""
    train, test = map(np.asarray, result)
    signs = np.sign(train[0])
    return train * signs, test * signs


def _reduction_cases(rng: Generator) -> Iterator[Arguments]:
    for n, queries, d, M in [(6, 3, 3, 1), (12, 5, 4, 2), (15, 6, 5, 3)]:
        rows = (numbers(rng, n + queries, d) + numbers(rng, n + queries, 1)) * np.arange(1, d + 1)
        yield rows[:n], rows[n:], M


LEAK = "so the test rows leak into the model. Fit on `train` alone, and then transform both."
REDUCE_FEATURES = Exercise(
    "reduce_features",
    cases=_reduction_cases,
    parts=["train", "test"],
    view=_signs_fixed,
    allows=TOOLS,
    hints=[
        "There are two steps, and each learns from the training rows only.",
        "`StandardScaler().fit(train)` and `PCA(M).fit(...)` learn; their `transform` applies it.",
        "Fit the scaler, and transform both matrices. Then fit PCA on the standardised training "
        "rows, and transform both again.",
    ],
    mistakes={
        f"The scaler and PCA learn from both matrices, {LEAK}": partial(
            _reduced, scaler="both", pca="both"
        ),
        f"The scaler learns from both matrices, {LEAK}": partial(_reduced, scaler="both"),
        f"PCA learns from both matrices, {LEAK}": partial(_reduced, pca="both"),
        "The test rows are standardised by their own mean and standard deviation. Use "
        "`transform` on them, not `fit_transform`.": partial(_reduced, scaler="own"),
        "The test rows get principal components of their own, so their columns mean something "
        "else. Use `transform` on them, not `fit_transform`.": partial(_reduced, pca="own"),
        "The test rows get a scaler and components of their own. Use `transform` on them, not "
        "`fit_transform`.": partial(_reduced, scaler="own", pca="own"),
        "The features are not standardised before PCA.": partial(_reduced, scaler="none"),
    },
)


def _accuracies(train: Floats, y: Labels, test: Floats, y_test: Labels, ks: list[int]) -> Floats:
    """For each k, from one search. There are two classes and k is odd, so no vote ties."""
    is_right = y[cdist(test, train).argsort(axis=1, kind="stable")] == y_test[:, None]
    return np.array([np.mean(is_right[:, :k].mean(axis=1) > 0.5) for k in ks])


def _cross_validated(
    X: Floats,
    y: Labels,
    folds: list[Ints],
    ks: list[int],
    M: int,
    reduce: Reduce = _reduced,
    keeps_fold: bool = False,
) -> Floats:
    """A row for each k, and a column for each fold."""
    columns = []
    for fold in folds:
        others = np.delete(np.arange(len(y)), [] if keeps_fold else fold)
        train, held_out = reduce(X[others], X[fold], M)
        columns.append(_accuracies(train, y[others], held_out, y[fold], ks))
    return np.column_stack(columns)


def _version(**fault: Any) -> Callable[..., Floats]:
    return lambda X, y, folds, k, M: _cross_validated(X, y, folds, [k], M, **fault)[0]


def _validation_cases(rng: Generator) -> Iterator[Arguments]:
    """The labels are noise, so that any change in the method changes some predictions."""
    for n, d, count, k, M in [
        (9, 3, 3, 1, 2),
        (41, 6, 4, 3, 2),
        (50, 8, 5, 1, 3),
        (47, 7, 3, 5, 1),
    ]:
        X = (rng.lognormal(size=(n, d)) * 3 ** np.arange(d)).round(3)
        y = rng.permutation(np.resize(["ash", "oak"], n))
        yield X, y, np.array_split(rng.permutation(n), count), k, M


FOLD_ACCURACIES = Exercise(
    "fold_accuracies",
    cases=_validation_cases,
    allows=[*TOOLS, "labkit.models"],
    hints=[
        "Loop over the folds. `np.delete(np.arange(len(y)), fold)` gives the other rows.",
        "Call `reduce_features` inside the loop, so that it never learns from the held-out fold.",
        "Give its two results to `knn`, with the labels of each. The accuracy is 1 minus the "
        "error rate.",
    ],
    mistakes={
        "The scaler and PCA learn from all the rows, so each held-out fold leaks into its own "
        "model. Fit them inside the loop, on the other rows.": _version(
            reduce=partial(_reduced, scaler="both", pca="both")
        ),
        "The held-out fold is still among the training rows, so each row is its own nearest "
        "neighbour.": _version(keeps_fold=True),
        "kNN runs on the original features, with no standardising and no PCA.": _version(
            reduce=lambda train, test, M: (train, test)
        ),
        "These are error rates, not accuracies.": lambda *arguments: 1 - _version()(*arguments),
    },
)


@cache
def _tumours() -> tuple[Floats, Labels, Ints, Ints]:
    """The features, the diagnoses, and the numbers of the training and the test rows."""
    table = load_breast_cancer()
    y = table.iloc[:, -1].to_numpy(str)
    train, test = train_test_split(np.arange(len(y)), test_size=0.25, stratify=y, random_state=0)
    return table.iloc[:, :-1].to_numpy(), y, train, test


def _scores(table: object) -> pd.DataFrame:
    return tidy(table, {"M": MS, "k": KS, "fold": range(FOLDS)}, ["accuracy"])


def _inspect_scores(work: Work) -> None:
    got = _scores(work.value)["accuracy"].to_numpy().reshape(len(MS), len(KS), FOLDS)
    X, y, train, test = _tumours()

    def comes_from(rows: Ints, **fault: Any) -> bool:
        folds = _folds(work, len(rows), FOLDS, 0)
        return all(
            np.allclose(
                mine, _cross_validated(X[rows], y[rows], folds, KS, M, **fault), atol=5.1e-3
            )
            for M, mine in zip(MS, got)
        )

    def comes_from_own_function() -> bool:
        """Then any fault lies in an earlier part. Two settings are tried, as all would be slow."""
        folds = _folds(work, len(train), FOLDS, 0)
        own = partial(work.run_other, "fold_accuracies", X[train], y[train], folds)
        return all(np.allclose(got[i, i], own(KS[i], MS[i]), atol=5.1e-3) for i in (0, 1))

    if comes_from(train):
        return
    require(got.max() <= 1, "The accuracies should run from 0 to 1, and not be in per cent.")
    require(
        not comes_from(np.arange(len(y))),
        "The folds are cut from all 569 tumours, so the test rows help to choose k and M. Split "
        "first, and cross-validate on the training rows.",
    )
    require(
        not comes_from(test),
        "The folds are cut from the test rows. Cross-validate on the training rows.",
    )
    require(np.ptp(got, axis=0).any(), "Every M has the same accuracies. Is `M` passed on?")
    require(np.ptp(got, axis=1).any(), "Every k has the same accuracies. Is `k` passed on?")
    require(
        comes_from_own_function(),
        "These are not the accuracies that your `fold_accuracies` gives on the task's training "
        "rows, with `fold_rows(426, 5, 0)`. Check the three arguments of `train_test_split`, the "
        "seed of the folds, and the order of k and M.",
    )


def _inspect_figure(work: Work) -> None:
    table = _scores(work["cancer_folds"])
    require_error_bars(work.value, table, ["k", "M"], "accuracy", "folds")
    means = table.groupby(["k", "M"], as_index=False)["accuracy"].mean()
    require(
        not draws(work.value, means[["M", "accuracy"]])
        or draws(work.value, means[["k", "accuracy"]]),
        "It has M along the x axis. Put k there, and draw a curve or a panel for each M.",
    )
    require_legend(
        work.value, "M", {f"{M:g}": [each["accuracy"]] for M, each in means.groupby("M")}
    )


def _inspect_result(work: Work) -> None:
    keys = ["k", "M", "test_accuracy"]
    require(
        isinstance(work.value, dict | pd.Series) and all(key in work.value for key in keys),
        'It should be a dict with the keys "k", "M" and "test_accuracy".',
    )
    k, M, reported = (float(work.value[key]) for key in keys)
    require(k in KS and M in MS, f"k = {k:g} with M = {M:g} is not among the settings of part 4.")
    k, M = int(k), int(M)
    X, y, train, test = _tumours()

    def accuracies(M: int, scored: Ints = test, **fault: str) -> pd.Series:
        known, new = _reduced(X[train], X[scored], M, **fault)
        return pd.Series(_accuracies(known, y[train], new, y[scored], KS), KS)

    means = _scores(work["cancer_folds"]).groupby(["M", "k"])["accuracy"].mean()
    if means[M, k] < means.max() - ROUNDING:
        require(
            accuracies(M)[k] < max(accuracies(each).max() for each in MS),
            f"k = {k} with M = {M} is the best on the test rows, but not over your folds. Did the "
            "test rows choose it? Then their accuracy is too optimistic.",
        )
        raise Mistake(
            f"k = {k} with M = {M} has a mean of {means[M, k]:.3f} over your folds, and the best "
            f"is {means.max():.3f}. Compare the means, and not single folds."
        )
    agrees = partial(np.isclose, reported, atol=ROUNDING)
    right_accuracy = accuracies(M)[k]
    if agrees(right_accuracy) or np.isclose(reported, round(right_accuracy, 2)):
        return
    others = {
        "is the mean over the folds, which is too optimistic because it chose the model": means[
            M, k
        ],
        "is the accuracy on the training rows": accuracies(M, train)[k],
        "is the error rate": 1 - right_accuracy,
        "is in per cent": 100 * right_accuracy,
    }
    for phrase, other in others.items():
        require(
            not agrees(other), f"`test_accuracy` {phrase}. Give the test accuracy, from 0 to 1."
        )
    raise Mistake(
        f"`test_accuracy` is not what k = {k} and M = {M} score on the test rows. Do the scaler, "
        "PCA and kNN all learn from the training rows, and from those alone?"
    )


FOLD_ROWS = Task(
    "fold_rows",
    _inspect_folds,
    forbids=["KFold", "StratifiedKFold"],
    hints=[
        "Shuffle once, with `np.random.default_rng(seed).permutation(n)`.",
        "Deal the shuffled rows out like cards, one to each fold in turn.",
        "The slice `shuffled[i::n_folds]` takes every `n_folds`-th entry, starting at `i`.",
    ],
)
CANCER_FOLDS = Task(
    "cancer_folds",
    _inspect_scores,
    hints=[
        "Turn the features and the diagnoses into NumPy arrays with `.to_numpy()`, and split.",
        "Make the folds once, from the number of training rows. Then loop over k and over M.",
        "Append a dict for each entry of `enumerate(fold_accuracies(...))`. For the means, use "
        '`.groupby(["M", "k"])["accuracy"].mean().unstack()`.',
    ],
)
CANCER_FIGURE = Task(
    "cancer_figure",
    _inspect_figure,
    hints=[
        "Start with `cancer_figure, ax = plt.subplots()`. Section 4 draws a curve like these.",
        '`for M, rows in cancer_folds.groupby("M")` gives the rows of each curve.',
        'Find `rows.groupby("k")["accuracy"].agg(["mean", "std"])`, and give its index and its two '
        "columns to `ax.errorbar`, with a `label`.",
    ],
)
CANCER_RESULT = Task(
    "cancer_result",
    _inspect_result,
    hints=[
        "Choose from `cancer_folds` alone, before you touch the test rows.",
        '`cancer_folds.groupby(["k", "M"])["accuracy"].mean().idxmax()` gives the best pair.',
        "Call `reduce_features` on all the training rows and the test rows, and then `knn`.",
    ],
)
