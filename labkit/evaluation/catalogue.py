"""The course's models by name, and which of them suit a problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from math import inf
from typing import Any

from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline

from labkit.evaluation.coding import as_levels, as_numbers, as_scaled_numbers
from labkit.evaluation.problem import Problem
from labkit.models.adaline import Adaline
from labkit.models.categorical_nb import CategoricalNB
from labkit.models.gaussian_nb import GaussianNB
from labkit.models.knn import KNeighborsClassifier
from labkit.models.linear_regression import LinearRegression
from labkit.models.logistic_regression import LogisticRegression
from labkit.models.spemann import SpemannClassifier
from labkit.wording import quoted

BASELINE, NETWORK = "baseline", "mlp"


@dataclass(frozen=True)
class Entry:
    """How to make a model, and what to give it."""

    classifier: Callable[[], Any] | None = None
    regressor: Callable[[], Any] | None = None
    coding: Callable[[Problem], ColumnTransformer] = as_numbers
    numeric_only: bool = False
    limit: tuple[float, str] = (inf, "rows")  # past this, it would hold up the default comparison

    def maker(self, problem: Problem) -> Any:
        return self.classifier if problem.has_classes else self.regressor


def _network(has_classes: bool) -> Any:
    from labkit.models.mlp import MLPClassifier, MLPRegressor  # this loads TensorFlow

    return MLPClassifier() if has_classes else MLPRegressor()


# Only kNN's features are standardised. Spemann's weights need the true means, and the rest scale
# for themselves or do not care.
MODELS = {
    "linear": Entry(regressor=LinearRegression),
    "logistic": Entry(LogisticRegression, limit=(5e7, "rows × features × classes")),
    "adaline": Entry(Adaline, limit=(20_000, "rows")),
    "categorical-nb": Entry(CategoricalNB, coding=as_levels),
    "gaussian-nb": Entry(GaussianNB, numeric_only=True),
    "knn": Entry(
        KNeighborsClassifier, KNeighborsRegressor, as_scaled_numbers, limit=(50_000, "rows")
    ),
    "spemann": Entry(SpemannClassifier, numeric_only=True, limit=(20_000, "rows")),
    "spemann-aligned": Entry(
        partial(SpemannClassifier, "aligned"), numeric_only=True, limit=(5e7, "rows × features²")
    ),
    NETWORK: Entry(partial(_network, True), partial(_network, False)),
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
    able = [name for name, entry in MODELS.items() if entry.maker(problem)]
    named = [name for name in dict.fromkeys(names) if name != "all"]
    for name in named:
        _require_able(name, able, problem)
    if named and "all" not in names:
        return named, {}
    left_out = {}
    for name in [name for name in able if name not in named]:
        if MODELS[name].numeric_only and problem.categorical:
            left_out[name] = "meant for numeric features, and some are categorical"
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
    model = entry.maker(problem)()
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
            f"Choose from {', '.join(able)}, or pass task={other!r} to pose_problem."
        )
    if name == NETWORK and not has_tensorflow():
        raise ValueError(f"{name} needs TensorFlow, which is not installed.")


def _why_slow(name: str, problem: Problem) -> str | None:
    if name == NETWORK:
        return "it needs TensorFlow, which is slow to start"
    (most, unit), rows = MODELS[name].limit, len(problem.y)
    levels = problem.X[problem.categorical].nunique().clip(upper=problem.most_levels)
    features = len(problem.numeric) + int(levels.sum())
    classes = problem.y.nunique() if problem.has_classes else 1
    sizes = {
        "rows": rows,
        "rows × features²": rows * features**2,
        "rows × features × classes": rows * features * classes,
    }
    return f"slow past {most:,.0f} {unit}" if sizes[unit] > most else None
