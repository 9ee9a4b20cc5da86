"""Logistic regression and ADALINE, beside mlxtend at equal epochs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from mlxtend import classifier as mlxtend
from sklearn import linear_model
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale

from benchmarks.race import Race
from labkit.arrays import Floats, Ints
from labkit.datasets import load_iris, load_letters
from labkit.models.adaline import Adaline
from labkit.models.logistic_regression import LogisticRegression

Problem = tuple[str, Floats, Ints]


def weights_of(model: Any) -> Floats:
    return np.column_stack([model.intercept_, model.coef_])


def one_vs_all(make: Callable[[], Any], X: Floats, y: Ints) -> Floats:
    """mlxtend's models know only two classes, so it takes one for each."""
    positives = [1] if y.max() == 1 else range(y.max() + 1)
    models = [make().fit(X, (y == positive).astype(int)) for positive in positives]
    return np.array([np.append(model.b_, model.w_) for model in models])


def described(problem: Problem) -> str:
    name, X, y = problem
    return f"{name}, {len(X):,} x {X.shape[1]}, {y.max() + 1} classes"


def counted(epochs: int) -> str:
    return "1 epoch" if epochs == 1 else f"{epochs:,} epochs"


def batch(problem: Problem, epochs: int, target: float | None = None) -> Race:
    _, X, y = problem
    ours = LogisticRegression(learning_rate=0.5, C=np.inf, max_iter=epochs, tol=None)

    def theirs() -> Any:  # its gradient is a sum, where ours is a mean
        return mlxtend.LogisticRegression(eta=0.5 / len(X), epochs=epochs, random_seed=0)

    return Race(
        f"logistic regression, {counted(epochs)}, {described(problem)}",
        lambda: weights_of(ours.fit(X, y)),
        {"mlxtend": lambda: one_vs_all(theirs, X, y)},
        agree=lambda a, b: np.allclose(a, b, atol=0.02),  # it starts near zero, and we at zero
        target=target,
        also={"L-BFGS": lambda: compiled("lbfgs", X, y)},
    )


def compiled(solver: str, X: Floats, y: Ints) -> Floats:
    # Its tolerance bounds the same gradient as ours does.
    model = linear_model.LogisticRegression(solver=solver, tol=1e-5, max_iter=1000)
    return np.vstack(
        [weights_of(each) for each in OneVsRestClassifier(model).fit(X, y).estimators_]
    )


def converged(problem: Problem) -> Race:
    _, X, y = problem
    return Race(
        f"logistic regression, to convergence, {described(problem)}",
        lambda: weights_of(LogisticRegression().fit(X, y)),
        {
            "scikit-learn's L-BFGS": lambda: compiled("lbfgs", X, y),
            "scikit-learn's Newton-Cholesky": lambda: compiled("newton-cholesky", X, y),
        },
        agree=lambda a, b: np.allclose(a, b, rtol=0.02, atol=0.02),
    )


def online(problem: Problem, activation: str, epochs: int, target: float | None = None) -> Race:
    _, X, y = problem
    rate = min(0.002, 5 / len(X))  # small, so that the order of the rows hardly matters
    same: dict[str, Any] = {"max_iter": epochs, "tol": None, "random_state": 0}
    ours = Adaline(activation=activation, learning_rate=rate, **same)
    kind = mlxtend.Adaline if activation == "linear" else mlxtend.LogisticRegression
    loss = "squared_error" if activation == "linear" else "log_loss"
    sgd = linear_model.SGDClassifier(
        loss, penalty=None, learning_rate="constant", eta0=rate, **same
    )

    def theirs() -> Any:
        return kind(eta=rate, epochs=epochs, minibatches=len(X), random_seed=0)

    return Race(
        f"online ADALINE, {activation}, {counted(epochs)}, {described(problem)}",
        lambda: weights_of(ours.fit(X, y)),
        {"mlxtend": lambda: one_vs_all(theirs, X, y)},
        agree=lambda a, b: np.allclose(a, b, atol=0.06),  # each shuffles in its own way
        target=target,
        also={"SGD": lambda: sgd.fit(X, y)},
    )


def bundled(name: str, table: Any) -> Problem:
    rows = np.ascontiguousarray(scale(table.iloc[:, :-1]))
    return name, rows, np.unique(table.iloc[:, -1], return_inverse=True)[1]


def noise(rows: int, columns: int) -> Problem:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    return "noise", X, (X[:, 0] > rng.normal(size=rows)).astype(int)  # something to agree on


def races() -> Iterator[Race]:
    iris, letters = bundled("Iris", load_iris()), bundled("letters", load_letters())
    virginica = ("Iris", iris[1], (iris[2] == 2).astype(int))
    yield batch(letters, 50, target=2)
    yield batch(iris, 1_000, target=2)
    yield batch(virginica, 1_000)
    yield batch(noise(200_000, 16), 20)
    yield batch(noise(2_000, 500), 100)
    yield converged(letters)
    yield converged(iris)
    yield converged(noise(200_000, 16))
    yield online(letters, "linear", 1, target=2)
    for activation in ("linear", "sigmoid"):
        yield online(virginica, activation, 50, target=2)
    yield online(noise(100_000, 16), "linear", 1)
    yield online(noise(5_000, 500), "sigmoid", 2)
