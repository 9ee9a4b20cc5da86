import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import gaussian_kde, median_abs_deviation

from labkit.models.kernel_density import MANY_POINTS, KernelDensity, bandwidths, highest

seeds = st.integers(0, 10**6)


def lumpy(rng, n):
    """Samples with gaps, outliers and repeats."""
    return (rng.standard_cauchy(n) + rng.choice([0, 8], n)).round(rng.integers(0, 4))


def test_bandwidth_rule():
    X = np.random.default_rng(0).normal(size=(40, 3))
    assert_allclose(bandwidths(X), median_abs_deviation(X) / 0.6745 * (4 / 120) ** 0.2)


@pytest.mark.parametrize("column", [[2, 2, 2, 7], [0.3, 0.1 + 0.2, 0.3, 5.3]])
def test_the_range_stands_in_for_a_zero_deviation(column):
    assert_allclose(bandwidths(np.c_[column]), [5 * (1 / 3) ** 0.2])


@given(seeds, st.integers(5, 300))
def test_agrees_with_scipy(seed, n):
    rng = np.random.default_rng(seed)
    samples, x = lumpy(rng, n), rng.normal(0, 40, 500)
    theirs = gaussian_kde(samples, 0.7 / samples.std(ddof=1))
    assert_allclose(KernelDensity(samples, 0.7).log_at(x), theirs.logpdf(x), rtol=1e-9)


@given(seeds, st.integers(1, 60), st.sampled_from([1 / 4, 1 / 16]), st.sampled_from([5, 1e5]))
def test_the_table_stays_within_its_stated_error(seed, n, step, reach):
    rng = np.random.default_rng(seed)
    density, x = KernelDensity(lumpy(rng, n), rng.uniform(0.05, 2)), rng.normal(4, reach, 2000)
    tabled = density.tabled_log_at(x, step)
    assert (abs(tabled - density.log_at(x)) <= density.table_error(tabled, step)).all()


def test_the_table_is_close_and_answers_a_point_alike_in_any_company():
    rng = np.random.default_rng(0)
    density, x = KernelDensity(rng.normal(size=200), 0.35), rng.normal(size=1000)
    together = density.tabled_log_at(x)
    assert_allclose(together, density.log_at(x), atol=0.005)
    assert_allclose(density.tabled_log_at(np.append(x[:5], 1e6))[:5], together[:5], rtol=1e-12)


def test_the_mode_is_the_most_frequent_value_or_else_the_peak():
    assert KernelDensity(np.array([9, 9, 1, 1, 4.0, 4.1, 4.2]), 1).mode() == 1
    assert KernelDensity(np.array([-1e6, 4, 5, 30]), 1).mode() == pytest.approx(4.5, abs=0.02)


@given(seeds)
def test_tables_never_change_which_density_is_highest(seed):
    rng = np.random.default_rng(seed)
    samples, x = lumpy(rng, 20), rng.normal(4, 10, 2 * MANY_POINTS)
    # Near twins, so that many calls are closer than the tables' error.
    densities = [KernelDensity(samples + rng.normal(0, 1e-5, 20), 0.3 + 1e-6 * k) for k in range(3)]
    densities.append(KernelDensity(lumpy(rng, 9), 0.5))
    weights = np.array([2, 2, 2, 3])
    exact = np.array([each.log_at(x) for each in densities]) + np.log(weights)[:, None]
    assert_array_equal(highest(densities, weights, x), exact.argmax(axis=0))
