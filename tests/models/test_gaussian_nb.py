import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import naive_bayes
from sklearn.datasets import load_digits
from sklearn.model_selection import cross_val_score

from labkit import GaussianNB
from labkit.datasets import load_iris
from labkit.models.gaussian_nb import mean_and_variance, squared_z_scores
from labkit.models.shortcuts.gaussians import moments_in_one_pass, z_scores_by_products
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input


def problem(seed, n=60, d=4, classes=3):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % classes) * 3 + 2
    return rng.normal(y[:, None] / 3, 1, (n, d)) * rng.uniform(0.5, 20, d), y


def column(*values):
    return np.array(values)[:, None]


def test_contract():
    assert_is_an_estimator(GaussianNB())
    assert_names_bad_input(GaussianNB())


def test_iris():
    iris = load_iris()
    X, y = iris.iloc[:, :-1], iris.iloc[:, -1]
    assert GaussianNB().fit(X, y).score(X, y) == pytest.approx(0.96)


@given(st.integers(0, 10**6), st.integers(20, 80), st.sampled_from([1, 5, 9000]), st.integers(1, 4))
def test_agrees_with_scikit_learn(seed, n, d, classes):
    X, y = problem(seed, n, d, classes)
    ours, theirs = GaussianNB(0).fit(X, y), naive_bayes.GaussianNB(var_smoothing=0).fit(X, y)
    for name in ("theta_", "var_", "class_prior_", "class_count_"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10)
    assert_allclose(ours.predict_log_proba(X + 1), theirs.predict_log_proba(X + 1), atol=1e-6)
    assert_array_equal(ours.predict(X + 1), theirs.predict(X + 1))


@pytest.mark.parametrize("value", [4, 0.1, 1e9 + 0.1])
def test_constant_features_leave_the_priors(value):
    model = GaussianNB().fit(np.full((9, 1), value), [0, 1, 1] * 3)
    assert_allclose(model.predict_proba(column(value, -7)), [[1 / 3, 2 / 3]] * 2)


def test_a_wide_feature_does_not_blur_a_narrow_one():
    X = [(-1e6, 0), (1e6, 0.02)] * 2 + [(-1e6, 1), (1e6, 1.02)] * 2
    model = GaussianNB().fit(X, [0] * 4 + [1] * 4)
    assert_allclose(model.predict_proba([(0, 0.01), (0, 1.01)]), np.eye(2), atol=1e-12)


def test_a_distant_class_does_not_blur_the_near_ones():
    model = GaussianNB().fit(column(-1, 1, 9, 11, 1e9, 1e9 + 2), [0, 0, 1, 1, 2, 2])
    assert_allclose(model.predict_proba(column(0, 10, 1e9)), np.eye(3), atol=1e-12)


@given(st.integers(0, 10**6))
def test_units_and_offsets_change_nothing(seed):
    X, y = problem(seed)
    X[y == 2, 0] = 5
    moved = X * [1e-12, 1, 1e12, 1] + [0, 1e8, 0, 0]
    expected = GaussianNB().fit(X, y).predict_proba(X)
    assert_allclose(GaussianNB().fit(moved, y).predict_proba(moved), expected, atol=1e-5)


def test_densities_that_underflow():
    model = GaussianNB().fit(column(-1, 1, 9, 11), [0, 0, 1, 1])
    assert model.predict([[60]]) == 1
    assert_allclose(model.predict_log_proba([[60]]), [[-550, 0]], atol=1e-5)


def test_one_row_per_class_gives_the_nearest():
    model = GaussianNB().fit(column(0, 10, 30), ["a", "b", "c"])
    assert list(model.predict(column(4, 6, 21))) == ["a", "b", "c"]


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.float32, bool])
def test_narrow_types_neither_wrap_nor_round(dtype):
    X, y = np.random.default_rng(0).integers(0, 120, (40, 3)).astype(dtype), np.arange(40) % 3
    expected = GaussianNB().fit(X.astype(float), y).predict_proba(X.astype(float))
    assert_allclose(GaussianNB().fit(X, y).predict_proba(X), expected)


@pytest.mark.parametrize("width", [100, 256])
def test_bytes_are_summed_exactly(width):
    X = np.random.default_rng(0).integers(250, 256, (2000, width), dtype=np.uint8)
    X[0] = 0
    assert_allclose(GaussianNB(0).fit(X, np.zeros(2000)).var_[0], X.var(axis=0), rtol=1e-10)


def test_close_classes_are_told_apart_far_from_a_narrower_one():
    model = GaussianNB(0).fit(column(0, 0.1, 1e9 - 1, 1e9 + 1, 1e9, 1e9 + 2), [0, 0, 1, 1, 2, 2])
    assert_allclose(model.predict_proba([[1e9]])[0, 1], 1 / (1 + np.exp(-0.5)))


def test_the_table_is_left_alone():
    X, y = problem(0)
    GaussianNB().fit(X, y).predict(X)
    assert_array_equal(X, problem(0)[0])


@pytest.mark.parametrize("smoothing", [0, -1, np.nan, "some"])
def test_unusable_smoothing_is_named(smoothing):
    with pytest.raises(ValueError, match="var_smoothing"):
        GaussianNB(smoothing).fit(column(1, 1, 2, 3), [0, 0, 1, 1])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_overflow_is_an_error_and_not_a_guess():
    X, y = problem(0)
    with pytest.raises(ValueError, match="too large"):
        GaussianNB().fit(X * 1e200, y)
    with pytest.raises(ValueError, match="too large"):
        GaussianNB().fit(X, y).predict(X * 1e200)


def accuracies(X, y):
    models = GaussianNB(), naive_bayes.GaussianNB()
    return [cross_val_score(model, X, y).mean() for model in models]


def test_digits():
    ours, theirs = accuracies(*load_digits(return_X_y=True))
    assert ours > 0.86 > theirs


@pytest.mark.parametrize("n_flags", [10, 40])
@pytest.mark.parametrize("priors", [(0.9, 0.1), (0.6, 0.3, 0.1)], ids=str)
@pytest.mark.parametrize("unit", [1, 1e-6, 50])
def test_rare_flags_do_not_outvote_the_features_that_matter(n_flags, priors, unit):
    rng = np.random.default_rng(1)
    y = rng.choice(len(priors), 500, p=priors)
    useful, flags = rng.normal(1.5 * y[:, None], 1, (500, 3)), rng.random((500, n_flags)) < 0.01
    without_flags = accuracies(useful, y)[1]
    assert accuracies(np.c_[useful, flags * unit], y)[0] > without_flags - 0.02


def test_rare_amounts_do_not_either():
    rng = np.random.default_rng(1)
    y = rng.choice(2, 500, p=[0.9, 0.1])
    amounts = (rng.random((500, 20)) < 0.01) * rng.lognormal(3, 1, (500, 20))
    assert accuracies(np.c_[rng.normal(1.5 * y[:, None], 1, (500, 3)), amounts], y)[0] > 0.8


def test_a_class_that_is_constant_by_more_than_luck_stays_narrow():
    rng = np.random.default_rng(1)
    y = rng.integers(2, size=400)
    amount = y * (rng.random(400) < 0.7) * rng.lognormal(3, 1, 400)
    assert accuracies(amount[:, None], y)[0] > 0.75


def test_ordinary_variances_are_the_textbooks():
    iris = load_iris()
    expected = iris.groupby(iris.columns[-1]).var(ddof=0)
    assert_allclose(GaussianNB().fit(iris.iloc[:, :-1], iris.iloc[:, -1]).var_, expected)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_shortcuts_give_the_plain_numbers(offset):
    X, y = problem(0, n=3000, d=40)
    X, members = X + offset * y[:, None], np.flatnonzero(y == 5)
    assert_allclose(moments_in_one_pass(X, members), mean_and_variance(X, members))
    means, variances = np.stack([mean_and_variance(X, np.flatnonzero(y == c)) for c in (2, 5)], 1)
    model = means, 1 / variances
    assert_allclose(z_scores_by_products(X, *model), squared_z_scores(X, *model))
