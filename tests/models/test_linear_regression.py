import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model

from labkit import LinearRegression
from labkit.datasets import load_mtcars, load_stock_returns
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input


def test_contract():
    assert_is_an_estimator(LinearRegression())
    assert_names_bad_input(LinearRegression())


@pytest.mark.parametrize(
    ("columns", "weights", "error"),
    [
        (["weight"], [37.285126, -5.344472], 8.697561),
        (["disp", "hp", "weight"], [37.105505, -0.000937, -0.031157, -3.800891], 6.093459),
    ],
)
def test_mtcars(columns, weights, error):
    cars = load_mtcars()
    model = LinearRegression().fit(cars[columns], cars["mpg"])
    assert_allclose([model.intercept_, *model.coef_], weights, atol=1e-6)
    assert np.mean((model.predict(cars[columns]) - cars["mpg"]) ** 2) == pytest.approx(error)


def test_mtcars_without_intercept():
    cars = load_mtcars()
    X = cars[["disp", "hp", "weight"]]
    predicted = LinearRegression(fit_intercept=False).fit(X, cars["mpg"]).predict(X)
    assert np.mean((predicted - cars["mpg"]) ** 2) == pytest.approx(73.341879)


@pytest.mark.parametrize(("index", "slope"), [("FTSE", 0.494682), ("CAC", 0.786017)])
def test_stock_slopes(index, slope):
    returns = load_stock_returns("DAX", index)
    model = LinearRegression(fit_intercept=False).fit(returns[["DAX"]], returns[index])
    assert model.coef_[0] == pytest.approx(slope, abs=1e-6)


@given(st.integers(0, 10**6), st.integers(1, 30), st.integers(1, 8), st.booleans())
def test_agrees_with_scikit_learn_even_with_fewer_rows_than_weights(seed, n, d, intercept):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(3, 1, (n, d)) * rng.uniform(0.5, 20, d), rng.normal(size=n)
    ours = LinearRegression(intercept).fit(X, y)
    theirs = linear_model.LinearRegression(fit_intercept=intercept).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-7)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_collinear_columns(offset):
    x = np.array([0.1, 0.2, 0.3, 0.7])
    X = np.column_stack([x, 3 * x]) + offset
    model = LinearRegression().fit(X, 1 + 2 * x)
    assert_allclose(model.predict(X), 1 + 2 * x, atol=1e-7)
    assert np.isfinite(model.coef_).all()


def test_a_constant_column_gets_no_weight():
    X = np.column_stack([np.full(3, 0.1), [1, 2, 4]])
    assert_allclose(LinearRegression().fit(X, [3, 5, 9]).coef_, [0, 2], atol=1e-12)


def test_large_offset():
    X = 1e8 + np.arange(4.0)[:, None]
    assert LinearRegression().fit(X, [1, 3, 5, 7]).coef_[0] == pytest.approx(2)


def test_columns_of_very_different_scale():
    X = [(0, 0), (1e7, 1), (2e7, 0), (3e7, 1)]
    assert_allclose(LinearRegression().fit(X, [0, 6, 2, 8]).coef_, [1e-7, 5])


@pytest.mark.parametrize("degree", [5, 6, 8, 12])
def test_powers_of_years(degree):
    years = np.arange(1990.0, 2025)
    z = (years - 2007) / 17
    y = np.exp(z) + np.sin(3 * z) + np.random.default_rng(0).normal(0, 0.02, 35)
    X = years[:, None] ** np.arange(1, degree + 1)
    assert LinearRegression().fit(X, y).score(X, y) > 0.9997


@pytest.mark.parametrize("size", [1, 1e9, 1e15, 1e30])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_huge_redundant_column_costs_no_accuracy(size, intercept):
    rng = np.random.default_rng(0)
    (exports, imports), rate = rng.uniform(1, 2, (2, 200)) * size, rng.normal(size=200)
    X = np.column_stack([exports, imports, exports - imports, rate])
    y = (exports - imports) / size + 2 * rate
    assert_allclose(LinearRegression(intercept).fit(X, y).predict(X), y, atol=1e-5)


@pytest.mark.parametrize(("epoch", "dtype"), [(1.7e9, float), (1.7e12, float), (1e4, np.float32)])
@pytest.mark.parametrize("n", [30, 5000])
def test_the_rounding_of_timestamps_is_not_fitted(epoch, dtype, n):
    rng = np.random.default_rng(0)
    start, duration = epoch + rng.uniform(0, 1000, n), rng.uniform(1, 60, n)
    X = np.column_stack([start, duration, start + duration]).astype(dtype)
    y = duration + rng.normal(size=n)
    model = LinearRegression().fit(X, y)
    assert abs(model.coef_).max() < 1.1
    assert model.score(X, y) > 0.99


def test_a_column_that_varies_only_by_rounding_gets_no_weight():
    X = np.column_stack([[0.3, 0.1 + 0.2, 0.3, 0.3], [1, 2, 4, 5]])
    assert LinearRegression().fit(X, [3, 6, 9, 11]).coef_ == pytest.approx([0, 1.9])
