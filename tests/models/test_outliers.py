import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import train_test_split

import labkit
from labkit import Adaline, LogisticRegression, SpemannClassifier
from labkit.datasets import load_iris
from labkit.models.outliers import without_outliers
from labkit.models.spemann import RULES

MODELS = [
    *map(SpemannClassifier, RULES),
    SpemannClassifier("aligned", 3),
    LogisticRegression(),
    Adaline(random_state=0),
    Adaline(activation="linear", random_state=0),
]
SLIPS = [(0, 999), (0, -999), (0, 99), (0, 1e25), ((0, 2), 999), (slice(3), 999)]


def loss_of_accuracy(model, cells, value):
    iris = load_iris()
    X, y = iris.iloc[:, :-1].to_numpy(), iris.iloc[:, -1]
    X, tests, y, truth = train_test_split(X, y, test_size=0.4, stratify=y, random_state=0)
    clean = clone(model).fit(X, y).score(tests, truth)
    X[cells] = value
    return clean - clone(model).fit(X, y).score(tests, truth)


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize(("cells", "value"), SLIPS, ids=str)
def test_a_stray_value_costs_little(model, cells, value):
    assert loss_of_accuracy(model, cells, value) < 0.06


@pytest.mark.slow
def test_a_stray_row_costs_a_network_little():
    pytest.importorskip("tensorflow")
    assert loss_of_accuracy(labkit.MLPClassifier(), 0, 999) < 0.06


@pytest.mark.parametrize("model", MODELS[:4], ids=repr)
def test_a_distant_class_does_not_blur_the_near_ones(model):
    y = np.repeat([0, 1, 2], 40)
    X = np.random.default_rng(0).normal(np.array([10, 18, 1e7])[y], [1] * 40 + [2] * 80)[:, None]
    assert model.fit(X, y).score(X, y) > 0.97


@pytest.mark.parametrize("model", MODELS[:6], ids=repr)
def test_a_rare_distant_class_is_still_learnt(model):
    y = np.repeat([0, 1], [190, 5])
    X = np.random.default_rng(0).normal(10 + 500 * y[:, None], 1, (195, 2))
    assert model.fit(X, y).score(X, y) == 1


def test_only_the_stray_value_is_replaced():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=900), rng.lognormal(size=900), rng.random(900) < 0.01])
    X[7, 0] = 999
    cleaned = without_outliers(X)
    assert np.argwhere(cleaned != X).tolist() == [[7, 0]]
    assert abs(cleaned[7, 0]) < 0.2
