from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn import linear_model
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale

from labkit import LogisticRegression
from labkit.arrays import with_bias
from labkit.models.logistic_regression import conjugate_gradient_steps, step_at
from tests.models.test_neurons import table

# scikit-learn 1.10 prefers alpha to C, but the last release for Python 3.11 has only C.
pytestmark = pytest.mark.filterwarnings("error", "ignore:'C' was deprecated:FutureWarning")
seeds = st.integers(0, 10_000)


def plain(epochs):
    return LogisticRegression(learning_rate=0.01, C=np.inf, max_iter=epochs, tol=None)


def reference(X, y, C):
    solver = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10)
    return OneVsRestClassifier(solver).fit(X, y)


@pytest.mark.parametrize(
    ("epochs", "right"),
    [(1_000, 125), (10_000, 139), pytest.param(100_000, 144, marks=pytest.mark.slow)],
)
def test_known_values_of_plain_descent_on_iris(epochs, right):
    X, y = table("iris")
    assert np.sum(plain(epochs).fit(scale(X), y).predict(scale(X)) == y) == right


def test_setosa_is_separable():
    X, y = table("iris")
    model = plain(1_000).fit(scale(X), y == "setosa")
    assert model.score(scale(X), y == "setosa") == 1
    assert model.loss_curve_[0] == pytest.approx(np.log(2))
    assert (np.diff(model.loss_curve_) < 0).all()


@given(seeds, st.integers(2, 4), st.integers(1, 30), st.sampled_from([0.01, 1, 30]))
def test_agrees_with_scikit_learn_on_z_scores(seed, classes, columns, C):
    rng = np.random.default_rng(seed)
    y = np.arange(25) % classes
    X = rng.normal(3, 2, (25, columns)) + y[:, None] * rng.normal(size=columns)
    ours = LogisticRegression(C=C, tol=1e-8).fit(X, y)
    expected = reference(scale(X), y, C).predict_proba(scale(X))
    assert_allclose(ours.predict_proba(X), expected, atol=1e-4)


def test_a_fixed_rate_penalises_the_weights_as_they_are_and_spares_the_bias():
    X, y = table("iris")
    X, y = X - X.mean(axis=0), y == "virginica"
    ours = LogisticRegression(learning_rate=1, C=0.1, tol=1e-8).fit(X, y)
    (theirs,) = reference(X, y, C=0.1).estimators_
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-5)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-5)


def test_letters_take_few_epochs():
    X, y = table("letters")
    model = LogisticRegression().fit(X, y)
    assert model.n_iter_ < 100
    assert model.score(X, y) > 0.72


def test_separable_classes_need_no_penalty_to_stop():
    X, y = table("wine")
    assert LogisticRegression(C=np.inf).fit(X, y).score(X, y) == 1


@given(seeds)
def test_the_gradient_is_the_slope_of_the_cost(seed):
    rng = np.random.default_rng(seed)
    X, T, w = with_bias(rng.normal(size=(9, 3))), rng.integers(2, size=(9, 1)), rng.normal(size=4)
    slope = approx_fprime(w, lambda w: step_at(w[:, None], X, T, 0.3).cost[0])
    assert_allclose(step_at(w[:, None], X, T, 0.3).gradient[:, 0], slope, atol=1e-5)


@given(seeds, st.sampled_from([0, 1e-3]))
def test_conjugate_gradients_never_raise_the_cost_even_among_outliers(seed, penalty):
    rng = np.random.default_rng(seed)
    X, T = with_bias(rng.standard_cauchy((12, 3))), rng.integers(2, size=(12, 3))
    costs = [step.cost for step in islice(conjugate_gradient_steps(X, T, penalty), 200)]
    assert (np.diff(costs, axis=0) < 1e-11).all()


@pytest.mark.parametrize("C", [0, -1, np.nan, -np.inf, "none", None])
def test_names_a_bad_penalty(C):
    with pytest.raises(ValueError, match="C must be a positive number"):
        LogisticRegression(C=C).fit([[1], [2]], [0, 1])
