import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, train_test_split

pytest.importorskip("tensorflow")

from labkit import MLPClassifier, MLPRegressor, datasets
from labkit.backend import tf
from labkit.models.architecture import Architecture
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning"),
]


def split(table):
    return train_test_split(table.iloc[:, :-1], table.iloc[:, -1], train_size=0.7, random_state=0)


@pytest.fixture(scope="module")
def iris():
    table = datasets.load_iris()
    return table.iloc[:, :-1].to_numpy(), table.iloc[:, -1].to_numpy()


@pytest.mark.parametrize("kind", [MLPClassifier, MLPRegressor])
def test_keeps_the_contract(kind):
    assert_is_an_estimator(kind(max_iter=5))
    assert_names_bad_input(kind())


def test_an_epoch_takes_the_steps_of_keras_fit():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 3)).astype("float32"), rng.integers(4, size=40)
    architecture = Architecture((3, 6, 5, 4), "relu", "softmax", "sparse_categorical_crossentropy")
    ours, theirs = architecture.build(1, 0.01), architecture.build(1, 0.01)
    batches = np.arange(40).reshape(-1, 8)
    losses = [
        architecture.train_epoch(ours, tf.constant(X), tf.constant(y), batches) for _ in range(3)
    ]
    history = theirs.fit(X, y, batch_size=8, epochs=3, shuffle=False, verbose=0).history
    assert losses == pytest.approx(history["loss"], rel=1e-4)
    for got, expected in zip(ours.get_weights(), theirs.get_weights()):
        np.testing.assert_allclose(got, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("load", "least"),
    [
        (datasets.load_wine, 0.94),
        (datasets.load_breast_cancer, 0.94),
        (datasets.load_letters, 0.94),
    ],
)
def test_defaults_classify_raw_tables_in_silence(load, least, capsys):
    X, X_test, y, y_test = split(load())
    assert MLPClassifier().fit(X, y).score(X_test, y_test) > least
    assert capsys.readouterr() == ("", "")


def test_the_units_of_columns_and_target_do_not_matter():
    X, y = make_friedman1(800, n_features=5, noise=0.5, random_state=0)
    X, y = X * [1e-9, 1, 1e9, 1, 1] + [0, 1e8, 0, 0, 0], 1e9 + y
    assert MLPRegressor().fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.95


def test_a_column_that_was_constant_is_ignored(iris):
    X, y = iris[0].copy(), iris[1]
    X[:, 0] = 0.1
    model = MLPClassifier().fit(X, y)
    assert np.array_equal(model.predict_proba(X), model.predict_proba(X + np.array([255, 0, 0, 0])))


def test_a_constant_target_is_predicted(iris):
    assert MLPRegressor().fit(iris[0], np.full(150, 0.1)).predict(iris[0]) == pytest.approx(0.1)


def test_learns_exclusive_or_from_four_rows():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    assert MLPClassifier().fit(X, y).predict(X).tolist() == y


def test_a_class_of_one_row_is_never_held_out(iris):
    X, y = np.vstack([iris[0], [9, 9, 9, 9]]), [*iris[1], "giant"]
    assert MLPClassifier(validation_fraction=0.9).fit(X, y).predict(X[-1:]) == "giant"


def test_early_stopping_keeps_the_best_epoch(iris):
    model = MLPClassifier()
    weights = [model.coefs_[0] for _ in model.fit_steps(*iris)]
    best = np.argmin(model.validation_loss_curve_) + 1
    assert len(weights) == model.n_iter_ + 1
    assert np.array_equal(model.coefs_[0], weights[best])


def test_the_seed_alone_decides_even_among_threads(iris):
    def weights(seed):
        return MLPClassifier(random_state=seed).fit(*iris).coefs_[0]

    with ThreadPoolExecutor(2) as pool:
        first, other = pool.map(weights, [1, 2])
    assert np.array_equal(first, weights(1))
    assert not np.allclose(first, other)


def test_works_in_a_grid_search_and_a_pickle(iris):
    search = GridSearchCV(MLPClassifier(), {"hidden_layer_sizes": [(), 128]}, cv=2).fit(*iris)
    assert search.best_score_ > 0.9
    copy = pickle.loads(pickle.dumps(search.best_estimator_))
    assert np.array_equal(copy.predict_proba(iris[0]), search.predict_proba(iris[0]))


def test_says_when_it_ran_out_of_epochs_unless_told_to(iris, capsys):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        MLPClassifier(max_iter=2).fit(*iris)
    assert MLPClassifier(max_iter=2, n_iter_no_change=None, verbose=True).fit(*iris).n_iter_ == 2
    assert "2/2" in capsys.readouterr().err


def test_divergence_leaves_no_model(iris):
    model = MLPRegressor(learning_rate_init=1e30)
    with pytest.raises(ValueError, match="diverged with learning_rate_init"):
        model.fit(iris[0], iris[0][:, 0])
    with pytest.raises(NotFittedError):
        model.predict(iris[0])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden_layer_sizes", (4, 0)),
        ("hidden_layer_sizes", 2.5),
        ("activation", "swish"),
        ("learning_rate_init", 0),
        ("batch_size", "big"),
        ("max_iter", 0),
        ("tol", -1),
        ("n_iter_no_change", 0),
        ("validation_fraction", 1),
    ],
)
def test_a_bad_setting_is_named(iris, name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        MLPClassifier(**{name: value}).fit(*iris)
