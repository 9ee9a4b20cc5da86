"""The models, the exercise checker and the table reader of the labkit course."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so the command line starts at once and
# only the neural networks pay for TensorFlow.
_HOMES = {
    "LinearRegression": "models.linear_regression",
    "LogisticRegression": "models.logistic_regression",
    "CategoricalNB": "models.categorical_nb",
    "naive_bayes": "models.bayes_table",
    "GaussianNB": "models.gaussian_nb",
    "KNeighborsClassifier": "models.knn",
    "knn": "models.knn",
    "KMeans": "models.kmeans",
    "Agnes": "models.agnes",
    "Adaline": "models.adaline",
    "MLPClassifier": "models.mlp",
    "MLPRegressor": "models.mlp",
    "Autoencoder": "models.autoencoder",
    "SpemannClassifier": "models.spemann",
    "read_table": "tables",
    "check": "exercises.commands",
    "hint": "exercises.commands",
    "ready": "exercises.commands",
    "solution": "exercises.commands",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"labkit has no {name!r}; it has {', '.join(__all__)}")
    return getattr(import_module(f"labkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
