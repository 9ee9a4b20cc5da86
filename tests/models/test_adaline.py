import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import scale

from labkit import Adaline, LinearRegression
from labkit.models.adaline import ACTIVATIONS, online_steps
from labkit.models.shortcuts.online import epoch_in_place
from tests.models.test_neurons import table

pytestmark = pytest.mark.filterwarnings("error")
seeds, activations = st.integers(0, 10_000), st.sampled_from(list(ACTIVATIONS))


@given(seeds, activations, st.integers(1, 4), st.integers(1, 4))
def test_the_shortcut_ends_where_the_plain_steps_do(seed, activation, columns, neurons):
    rng = np.random.default_rng(seed)
    X, T = rng.normal(size=(7, columns)), rng.integers(2, size=(7, neurons))
    start, output = rng.normal(size=(columns, neurons)), ACTIVATIONS[activation].output
    given = [X.copy(), T.copy(), start.copy()]
    *_, expected = online_steps(*given, 0.1, output)
    assert_allclose(epoch_in_place(*given, 0.1, output), expected, atol=1e-12)
    assert all(map(np.array_equal, given, [X, T, start]))


@given(seeds, activations, st.integers(2, 4))
def test_agrees_with_scikit_learns_online_descent(seed, activation, classes):
    X, y = np.random.default_rng(seed).normal(size=(20, 3)), np.arange(20) % classes
    same = {"max_iter": 4, "tol": None, "shuffle": False}
    ours = Adaline(activation=activation, learning_rate=0.05, random_state=seed, **same).fit(X, y)
    start = np.random.RandomState(seed).normal(0, 0.01, (4, len(ours.coef_)))
    loss = {"sigmoid": "log_loss", "linear": "squared_error"}[activation]
    theirs = SGDClassifier(loss, penalty=None, learning_rate="constant", eta0=0.05, **same)
    theirs.fit(X, y, coef_init=start[1:].T.copy(), intercept_init=start[0].copy())
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-9)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-9)


def test_the_linear_rule_closes_in_on_least_squares():
    X, y = table("wine")
    first = y == y[0]
    best = LinearRegression().fit(X, 2 * first - 1).predict(X)
    scores = Adaline(activation="linear", random_state=0).fit(X, first).decision_function(X)
    assert np.sqrt(np.mean((scores - best) ** 2)) < 0.05


def test_an_outlier_does_not_upset_the_automatic_rate():
    X, y = table("breast_cancer")
    X[0] *= 1000
    for activation in ACTIVATIONS:
        model = Adaline(activation=activation, random_state=0).fit(X, y)
        assert model.loss_curve_[-1] < model.loss_curve_[0]


def test_a_rate_that_keeps_the_cost_jumping_is_not_convergence():
    X, y = table("iris")
    with pytest.warns(ConvergenceWarning, match="learning_rate='auto'"):
        Adaline(learning_rate=1, max_iter=100, random_state=0).fit(scale(X), y)


def test_the_seed_decides_the_result():
    first, again, other = (Adaline(random_state=s).fit(*table("iris")).coef_ for s in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_only_the_sigmoid_gives_probabilities():
    assert hasattr(Adaline(), "predict_proba")
    assert not hasattr(Adaline(activation="linear"), "predict_proba")


def test_names_a_bad_activation():
    with pytest.raises(ValueError, match="'sigmoid', 'linear', not 'step'"):
        Adaline(activation="step").fit([[1], [2]], [0, 1])
