"""Lab 05's experiment: each digit against the other nine, by kNN on subsamples of MNIST."""

from collections.abc import Iterable
from functools import cache, partial

import numpy as np
import pandas as pd

from labkit.arrays import Ints
from labkit.datasets import load_mnist
from labkit.experiments.runner import run_trials
from labkit.models.knn import KNeighborsClassifier, count_votes

KS = (1, 2, 3, 4, 5, 10, 15, 20, 30, 40, 50)
DIGITS = np.arange(10)
INDEXES = ("accuracy", "sensitivity", "specificity", "precision", "F1")
VALIDATION = 10_000  # the last so many training images


def digit_experiment(
    seeds: Iterable[int] = range(10),
    share: float = 0.1,
    *,
    validation: bool = False,
    n_jobs: int | None = None,
    progress: str | None = "subsamples",
) -> pd.DataFrame:
    """A confusion matrix and its quality indexes for each seed, k and digit.

    Each seed draws `share` of the training images, and is scored on all the test images. To choose
    k from the table, ask for `validation`: the last 10,000 training images are then held out and
    scored, in place of the test images.
    """
    if not 0 < share <= 1:
        raise ValueError(f"share must be above 0 and at most 1, not {share!r}.")
    trial = partial(_trial, share=share, validation=validation)
    return run_trials(trial, seed=seeds, n_jobs=n_jobs, progress=progress)


@cache  # a worker reads the images once, which is quicker than sending them with each trial
def flat_mnist() -> tuple[Ints, Ints, Ints, Ints]:
    """Training images, their labels, test images and their labels, with a row per image."""
    (train, train_labels), (test, test_labels) = load_mnist()
    return train.reshape(len(train), -1), train_labels, test.reshape(len(test), -1), test_labels


def subsample(n_rows: int, share: float, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(n_rows)[: round(share * n_rows)]


def score_tasks(neighbour_labels: Ints, labels: Ints) -> pd.DataFrame:
    """A row for each k and digit. The k nearest are the first k of the 50 nearest."""
    truth = labels[:, None] == DIGITS
    nearest_is_digit = neighbour_labels[:, :1] == DIGITS
    counts = []
    for k in KS:
        votes = count_votes(neighbour_labels[:, :k], len(DIGITS))
        said = (2 * votes > k) | ((2 * votes == k) & nearest_is_digit)
        cells = [truth & said, ~truth & said, truth & ~said, ~truth & ~said]
        counts.append(np.column_stack([np.full(len(DIGITS), k), DIGITS, *np.sum(cells, axis=1)]))
    table = pd.DataFrame(np.vstack(counts), columns=["k", "digit", "tp", "fp", "fn", "tn"])
    tp, fp, fn, tn = (table[name] for name in ("tp", "fp", "fn", "tn"))
    return table.assign(
        accuracy=(tp + tn) / len(labels),
        sensitivity=tp / (tp + fn),
        specificity=tn / (tn + fp),
        precision=tp / (tp + fp),
        F1=2 * tp / (2 * tp + fp + fn),
    )


def _trial(seed: int, share: float, validation: bool) -> pd.DataFrame:
    train, train_labels, scored, scored_labels = flat_mnist()
    if validation:
        train, scored = np.split(train, [-VALIDATION])
        train_labels, scored_labels = np.split(train_labels, [-VALIDATION])
    rows = subsample(len(train), share, seed)
    model = KNeighborsClassifier(max(KS)).fit(train[rows], train_labels[rows])
    _, neighbours = model.kneighbors(scored)
    return score_tasks(train_labels[rows][neighbours], scored_labels)
