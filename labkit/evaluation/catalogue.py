"""The course's models by name, and which of them suit a problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from math import inf
from typing import Any

from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import Pipeline, make_pipeline

import labkit
from labkit.evaluation.coding import as_levels, as_numbers, as_scaled_numbers
from labkit.evaluation.problem import Problem
from labkit.wording import quoted

BASELINE, NETWORK = "baseline", "mlp"


@dataclass(frozen=True)
class Entry:
    """A model's class, named so that it is imported only if used, and what to give it."""

    classifier: str | None = None
    regressor: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    coding: Callable[[Problem], ColumnTransformer] = as_numbers
    needs_measurements: bool = False
    # Past these, the model would hold up the default comparison.
    most_rows: float = inf
    most_in_a_class: float = inf
    most_columns: float = inf
    most_work: float = inf  # rows × columns × classes

    def class_name(self, problem: Problem) -> str | None:
        return self.classifier if problem.has_classes else self.regressor


# Only kNN is given z-scores. Spemann's weights need the true means, and the rest scale for
# themselves or do not care.
MODELS = {
    "linear": Entry(regressor="LinearRegression"),
    "logistic": Entry("LogisticRegression", most_work=5e7),
    "adaline": Entry("Adaline", most_rows=20_000, most_work=1e7),
    "categorical-nb": Entry("CategoricalNB", coding=as_levels),
    "gaussian-nb": Entry("GaussianNB", needs_measurements=True),
    "knn": Entry("KNeighborsClassifier", coding=as_scaled_numbers, most_rows=50_000, most_work=1e8),
    "spemann": Entry(
        "SpemannClassifier",
        needs_measurements=True,
        most_in_a_class=2_500,
        most_columns=200,
        most_work=1e7,
    ),
    "spemann-aligned": Entry(
        "SpemannClassifier",
        settings={"rule": "aligned"},
        needs_measurements=True,
        most_rows=50_000,
        most_columns=200,
        most_work=1e7,
    ),
    NETWORK: Entry("MLPClassifier", "MLPRegressor"),
}


def has_tensorflow() -> bool:
    return find_spec("tensorflow") is not None


def choose_models(
    problem: Problem, wanted: str | Sequence[str] | None = None
) -> tuple[list[str], dict[str, str]]:
    """The names of the models to train, and the reason for each that is left out.

    By default these are the quick ones that suit the problem; "all" adds the slow ones.
    """
    names = [name.lower() for name in ([wanted] if isinstance(wanted, str) else wanted or [])]
    able = [name for name, entry in MODELS.items() if entry.class_name(problem)]
    if names and names != ["all"]:
        for name in names:
            _require_able(name, able, problem)
        return list(dict.fromkeys(names)), {}
    left_out = {}
    for name in able:
        if MODELS[name].needs_measurements and problem.words:
            left_out[name] = "meant for measurements, and the table has words"
        elif not names and (reason := _why_slow(name, problem)):
            left_out[name] = reason
        elif name == NETWORK and not has_tensorflow():
            left_out[name] = "it needs TensorFlow"
    return [name for name in able if name not in left_out], left_out


def build(name: str, problem: Problem, n_training_rows: int, seed: int) -> Pipeline:
    """An untrained model behind its coding, so that both learn from the training rows alone."""
    if name == BASELINE:
        return make_pipeline(DummyClassifier() if problem.has_classes else DummyRegressor())
    entry = MODELS[name]
    model = getattr(labkit, str(entry.class_name(problem)))(**entry.settings)
    if hasattr(model, "random_state"):
        model.random_state = seed
    if hasattr(model, "n_neighbors"):
        model.n_neighbors = min(model.n_neighbors, max(1, n_training_rows // 3))
    return make_pipeline(entry.coding(problem), model)


def _require_able(name: str, able: list[str], problem: Problem) -> None:
    if name not in MODELS:
        raise ValueError(f"There is no model {quoted(name)}. Choose from {', '.join(MODELS)}.")
    if name not in able:
        kind, other = (
            ("classes", "regression") if problem.has_classes else ("a quantity", "classification")
        )
        raise ValueError(
            f"{name} is for {other}, but the target {quoted(problem.y.name)} was taken as {kind}. "
            f"Choose from {', '.join(able)}, or pass target='NAME' or task={other!r}."
        )
    if name == NETWORK and not has_tensorflow():
        raise ValueError(f"{name} needs TensorFlow: python -m pip install tensorflow")


def _why_slow(name: str, problem: Problem) -> str | None:
    if name == NETWORK:
        return "it needs TensorFlow, which is slow to start"
    entry, rows = MODELS[name], len(problem.y)
    levels = problem.X[problem.words].nunique().clip(upper=problem.most_levels)
    columns = len(problem.numbers) + int(levels.sum())
    classes = problem.y.nunique() if problem.has_classes else 1
    for size, most, unit in [
        (rows, entry.most_rows, "rows"),
        (problem.y.value_counts().max(), entry.most_in_a_class, "rows in a class"),
        (columns, entry.most_columns, "columns"),
        (rows * columns * classes, entry.most_work, "rows × columns × classes"),
    ]:
        if size > most:
            return f"slow past {most:,.0f} {unit}"
    return None
