"""What LogisticRegression and Adaline both promise."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold, cross_val_score

from labkit import Adaline, LogisticRegression, datasets
from labkit.models.neurons import sigmoid_and_cross_entropy
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input

pytestmark = pytest.mark.filterwarnings("error")

MODELS = {
    "logistic": LogisticRegression(),
    "sigmoid": Adaline(random_state=0),
    "linear": Adaline(activation="linear", random_state=0),
}


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


def table(name):
    rows = getattr(datasets, f"load_{name}")()
    return rows.iloc[:, :-1].to_numpy(float), rows.iloc[:, -1].to_numpy(str)


def test_is_an_estimator(model):
    assert_is_an_estimator(model)


def test_names_bad_input(model):
    assert_names_bad_input(model)
    with pytest.raises(ValueError, match="only one class, cat"):
        model.fit([[1], [2]], ["cat", "cat"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("learning_rate", value) for value in (0, -1, np.nan, "fast", None)],
        *[("max_iter", value) for value in (0, 2.5)],
        ("tol", -1),
    ],
)
def test_names_a_bad_setting(model, name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        model.set_params(**{name: value}).fit([[1], [2]], [0, 1])


@pytest.mark.parametrize(
    ("name", "least"), [("iris", 0.91), ("wine", 0.96), ("breast_cancer", 0.95)]
)
def test_defaults_converge_to_a_good_model_on_unscaled_data(model, name, least):
    if name == "iris" and model.get_params().get("activation") == "linear":
        least = 0.79  # least squares itself gets little more
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    assert cross_val_score(model, *table(name), cv=folds).mean() >= least


def test_units_and_offsets_do_not_matter(model):
    X, y = table("iris")
    other_units = X * [1e7, 1e-9, 1, 3] + [0, 0, 1e8, 5]
    expected = clone(model).fit(X, y).decision_function(X)
    assert_allclose(model.fit(other_units, y).decision_function(other_units), expected, atol=1e-3)


def test_constant_and_repeated_columns_do_no_harm(model):
    x = np.array([0.1, 0.2, 0.3, 0.7, 0.8, 0.9])
    X, y = np.column_stack([x, 3 * x, np.full(6, 0.1), np.zeros(6)]), x > 0.5
    assert_array_equal(model.fit(X, y).predict(X), y)
    assert np.abs(model.coef_).max() < 100


def test_with_nothing_to_go_on_it_predicts_the_commonest_class(model):
    X, y = np.full((9, 2), 4), list("abbbbbbcc")
    assert set(model.fit(X, y).predict(X)) == {"b"}


def test_warns_when_the_epochs_run_out(model):
    with pytest.warns(ConvergenceWarning, match="after 2 epochs"):
        model.set_params(max_iter=2).fit(*table("iris"))


def test_without_a_tolerance_every_epoch_runs_quietly(model):
    model.set_params(max_iter=300, tol=None).fit([[0], [1], [2], [3]], [0, 1, 0, 1])
    assert (model.n_iter_, len(model.loss_curve_)) == (300, 301)
    assert np.isfinite(model.coef_).all()


@pytest.mark.parametrize("rate", [0.1, 1e300])
@pytest.mark.parametrize("epochs", [1, 50])
def test_divergence_names_the_rate_and_scaling(model, rate, epochs):
    with pytest.raises(ValueError, match="diverged") as error:
        model.set_params(learning_rate=rate, max_iter=epochs).fit(*table("wine"))
    assert f"learning_rate={rate}" in str(error.value)
    assert "scale the columns" in str(error.value)
    assert not hasattr(model, "coef_")


def test_huge_scores_neither_overflow_nor_lose_their_cost():
    outputs, costs = sigmoid_and_cross_entropy(np.array([[-800.0, 40, 800]]), np.zeros((1, 3)))
    assert_allclose(outputs, [[0, 1, 1]])
    assert_allclose(costs, [0, 40, 800])


def test_probabilities_hold_where_every_output_underflows():
    model = LogisticRegression().fit(*table("iris"))
    far = np.linalg.lstsq(model.coef_, [-3000, -1000, -2000] - model.intercept_)[0]
    assert_allclose(model.predict_proba([far]), [[0, 1, 0]])
