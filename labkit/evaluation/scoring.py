"""Training and testing every model on the same seeded splits."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import mean_squared_error, r2_score, recall_score

from labkit.arrays import Ints
from labkit.evaluation.catalogue import BASELINE, build, choose_models
from labkit.evaluation.problem import Problem
from labkit.experiments.runner import run_trials
from labkit.models.validation import require_count


def split(problem: Problem, train: float, seed: int) -> tuple[Ints, Ints]:
    """Training and test rows: that share of each class, but at least one row of it on each side."""
    groups = pd.factorize(problem.y)[0] if problem.has_classes else np.zeros(len(problem.y), int)
    least = 1 if problem.has_classes else 2  # R² needs two rows
    shuffled = np.random.default_rng(seed).permutation(problem.row_order)
    is_training = np.zeros(len(groups), bool)
    for group, size in enumerate(np.bincount(groups)):
        count = np.clip(round(train * size), least, size - least)
        is_training[np.flatnonzero(groups[shuffled] == group)[:count]] = True
    return shuffled[is_training], shuffled[~is_training]


def usual_repeats(problem: Problem) -> int:
    """Fewer splits for a larger table, whose scores vary less and cost more."""
    rows, cells = len(problem.X), problem.X.size
    return 10 if rows <= 5_000 and cells <= 100_000 else 5 if cells <= 500_000 else 3


def compare(
    problem: Problem,
    models: str | Sequence[str] | None = None,
    *,
    train: float = 0.7,
    repeats: int | None = None,
    seed: int = 0,
    progress: str | None = None,
) -> pd.DataFrame:
    """A row for each model and split, the baseline first: its scores, and what it predicted."""
    if not 0 < train < 1:
        raise ValueError(f"train must be a share between 0 and 1, such as 0.7, not {train:g}.")
    repeats = usual_repeats(problem) if repeats is None else repeats
    require_count("repeats", repeats)
    require_count("seed", seed, least=0)
    return run_trials(
        partial(_trial, problem, train),
        model=[BASELINE, *choose_models(problem, models)[0]],
        seed=range(seed, seed + repeats),
        progress=progress,
    )


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """Each model's mean scores, and their standard deviations over the splits."""
    measures = [name for name in ("accuracy", "balanced accuracy", "MSE", "R²") if name in scores]
    return scores.groupby("model", sort=False)[measures].agg(["mean", "std"])


def tested_rows(problem: Problem, scores: pd.DataFrame, model: str) -> pd.DataFrame:
    """The truth and this model's prediction for each test row of each split, indexed by row."""
    trials = scores[scores["model"] == model]
    if trials.empty:
        raise ValueError(f"{model!r} was not compared; {', '.join(scores['model'].unique())} were.")
    rows = np.concatenate(list(trials["rows"]))
    predicted = np.concatenate(list(trials["predicted"]))
    return pd.DataFrame({"truth": problem.y.to_numpy()[rows], "predicted": predicted}, index=rows)


def _trial(problem: Problem, train: float, model: str, seed: int) -> dict[str, Any]:
    training, test = split(problem, train, seed)
    y, classes = problem.y.to_numpy(), None
    if problem.has_classes:  # numbered by `row_order`, so that their spelling cannot decide a tie
        classes = pd.Index(problem.y.iloc[problem.row_order].unique())
        y = classes.get_indexer(problem.y)
    pipeline = build(model, problem, len(training), seed)
    # Warnings of unseen levels and merged bins are routine here. Those that matter are kept.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pipeline.fit(problem.X.iloc[training], y[training])
        predicted = pipeline.predict(problem.X.iloc[test])
    if classes is None:
        scores = {"MSE": mean_squared_error(y[test], predicted), "R²": r2_score(y[test], predicted)}
    else:
        scores = {
            "accuracy": np.mean(predicted == y[test]),
            "balanced accuracy": recall_score(y[test], predicted, average="macro"),
        }
        predicted = classes.to_numpy()[predicted]
    converged = not any(issubclass(each.category, ConvergenceWarning) for each in caught)
    return {**scores, "converged": converged, "rows": test, "predicted": predicted}
