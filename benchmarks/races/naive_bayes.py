"""Training and predicting with naive Bayes, beside scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import naive_bayes as theirs
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from benchmarks.race import Race, Work
from labkit.arrays import Labels
from labkit.datasets import load_iris, load_letters, load_mnist, load_titanic
from labkit.models.categorical_nb import CategoricalNB
from labkit.models.gaussian_nb import GaussianNB

Data = tuple[Any, Labels, Any]  # training rows, their classes, and test rows


def fit_and_predict(model: Any, train: Any, y: Labels, test: Any) -> tuple[Any, Any, Labels]:
    fitted = clone(model).fit(train, y)
    return fitted, test, fitted.predict(test)


def work(model: Any, data: Data, dtype: Any = None, order: Any = "K") -> Work:
    """The work, on tables that were converted before the clock starts."""
    train, y, test = data
    train, test = (np.asarray(table, dtype, order) for table in (train, test))
    return partial(fit_and_predict, model, train, y, test)


def same_classes(ours: Any, peer: Any) -> bool:
    return np.mean(ours[2] == peer[2]) > 0.999


def same_but_for_the_floor(ours: Any, peer: Any) -> bool:
    """The variance floors differ by design, so the peer predicts again with ours."""
    model, (other, test, _) = ours[0], peer
    means = np.allclose(model.theta_, other.theta_, 1e-3, 1e-3)
    variances = np.all(model.var_ >= 0.99 * (other.var_ - other.epsilon_) - 1e-3)
    other.theta_, other.var_ = model.theta_, np.where(model.var_ > 0, model.var_, 1)
    return bool(means and variances) and same_classes(ours, (other, test, other.predict(test)))


def categorical(name: str, data: Data, levels: int, target: float | None = None) -> Race:
    # scikit-learn walks down the columns, so it gets them contiguous.
    peers = {"scikit-learn": work(theirs.CategoricalNB(min_categories=levels), data, int, "F")}
    if levels == 2:  # the same model, by matrix products
        peers["scikit-learn's BernoulliNB"] = work(
            theirs.BernoulliNB(binarize=None), data, np.float64
        )
    ours = work(CategoricalNB(levels=levels), data)
    return Race(f"categorical NB, {name}", ours, peers, same_classes, target)


def gaussian(name: str, data: Data, target: float | None = None) -> Race:
    peers = {
        f"scikit-learn, {dtype}": work(theirs.GaussianNB(), data, dtype)
        for dtype in ("float64", "float32")
    }
    ours = work(GaussianNB(), data)
    return Race(f"Gaussian NB, {name}", ours, peers, same_but_for_the_floor, target)


def all_rows(table: Any) -> Data:
    X = table.iloc[:, :-1].to_numpy()
    return X, np.unique(table.iloc[:, -1], return_inverse=True)[1], X


def split(X: Any) -> Data:
    """Four fifths to train on, in ten random classes."""
    cut = len(X) * 4 // 5
    return X[:cut], np.random.default_rng(1).integers(10, size=cut), X[cut:]


def races() -> Iterator[Race]:
    (train, y), (test, _) = load_mnist()
    train, test = train.reshape(-1, 784), test.reshape(-1, 784)
    rng = np.random.default_rng(0)
    yield categorical("binarised MNIST", (train > 127, y, test > 127), 2, target=3)
    yield categorical("MNIST with 256 levels", (train, y, test), 256)
    yield categorical("letters", all_rows(load_letters()), 16)
    for rows, columns in [(150, 4), (700_000, 50)]:
        yield categorical(
            f"noise, {rows:,} x {columns}", split(rng.integers(5, size=(rows, columns))), 5
        )
    text = all_rows(load_titanic())
    coded_first = {
        "scikit-learn": work(make_pipeline(OrdinalEncoder(), theirs.CategoricalNB()), text)
    }
    yield Race(
        "categorical NB, Titanic as text", work(CategoricalNB(), text), coded_first, same_classes
    )

    yield gaussian("MNIST", (train, y, test), target=3)
    yield gaussian("Iris", all_rows(load_iris()))
    yield gaussian("letters", all_rows(load_letters()))
    yield gaussian("noise, 700,000 x 50", split(rng.normal(size=(700_000, 50))))
