import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from labkit.experiments.digits import flat_mnist
from labkit.models.knn import KNeighborsClassifier, nearest_rows, vote
from labkit.models.shortcuts.bounds import exponent_into_range, middle_of, rough_rows
from labkit.models.shortcuts.neighbours import nearest_by_bounds


def in_range(table):
    exponent = exponent_into_range(table)
    return np.ldexp(table.astype(float), exponent) if exponent else table


def assert_matches_the_plain_search(train, queries, k, compared=slice(None), fallback=nearest_rows):
    distances, rows = nearest_by_bounds(train, queries, k, fallback)
    expected_distances, expected_rows = nearest_rows(train, queries[compared], k)
    np.testing.assert_array_equal(rows[compared], expected_rows)
    np.testing.assert_array_equal(distances[compared], expected_distances)


def clusters(rng, n, d, gap, count=6):
    return gap * rng.normal(size=(count, d))[rng.integers(count, size=n)] + rng.normal(size=(n, d))


KINDS = {
    "noise": lambda rng, n, d: rng.normal(size=(n, d)),
    "bytes": lambda rng, n, d: rng.integers(256, size=(n, d), dtype=np.uint8),
    "black and white": lambda rng, n, d: 255 * rng.integers(2, size=(n, d), dtype=np.uint8),
    "tenths": lambda rng, n, d: rng.integers(4, size=(n, d)) / 10,
    "float32 offset": lambda rng, n, d: rng.normal(30000, 2, (n, d)).astype(np.float32),
    "large offset": lambda rng, n, d: rng.normal(1e12, 1, (n, d)),
    "clusters apart": lambda rng, n, d: clusters(rng, n, d, 1e3),
    "clusters far apart": lambda rng, n, d: clusters(rng, n, d, 1e9),
    "clusters in turn": lambda rng, n, d: rng.random((n, d)) + 1e9 * (np.arange(n) % 5)[:, None],
    "copies": lambda rng, n, d: rng.normal(size=(4, d))[rng.integers(4, size=n)],
    "near copies": lambda rng, n, d: 1e-9 * clusters(rng, n, d, 1e9),
    "all equal": lambda rng, n, d: np.zeros((n, d)),
    "unequal columns": lambda rng, n, d: rng.normal(size=(n, d)) * np.logspace(-9, 9, d),
    "an outlier": lambda rng, n, d: np.vstack([rng.random((n - 1, d)), np.full(d, 1e20)]),
    "huge": lambda rng, n, d: rng.normal(0, 1e100, (n, d)),
    "tiny": lambda rng, n, d: rng.normal(0, 1e-100, (n, d)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=10)
@given(st.integers(1, 900), st.integers(1, 60), st.sampled_from([1, 2, 9, 600]), st.data())
def test_matches_the_plain_search(kind, n, n_queries, d, data):
    table = in_range(KINDS[kind](np.random.default_rng(n), n + n_queries, d))
    k = data.draw(st.integers(1, min(n, 8)) | st.integers(1, n))
    assert_matches_the_plain_search(table[n_queries:], table[:n_queries], k)


@pytest.mark.parametrize("train_type", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("query_type", [np.uint8, np.float32, np.float64])
def test_types_may_be_mixed(train_type, query_type):
    table = np.random.default_rng(0).uniform(0, 255, (300, 3))
    assert_matches_the_plain_search(table[40:].astype(train_type), table[:40].astype(query_type), 4)


@pytest.mark.parametrize("gap", [0, 1e4, 1e9])
def test_is_exact_when_it_projects(gap):
    rng = np.random.default_rng(0)
    table = rng.integers(3, size=(3200, 8)) @ rng.normal(size=(8, 130))
    table += clusters(rng, 3200, 130, gap) if gap else 0
    assert_matches_the_plain_search(table[1600:], table[:1600], 7, compared=slice(None, None, 8))


@pytest.mark.parametrize("projected", [False, True])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", KINDS)
def test_the_bounds_hold(kind, dtype, projected):
    rng = np.random.default_rng(0)
    table = in_range(KINDS[kind](rng, 150, 40))
    axes = np.linalg.qr(rng.normal(size=(40, 40))).Q.astype(dtype) if projected else None
    rough, squares, slack = rough_rows(table.astype(float) - middle_of(table), axes, dtype)
    lower = -2 * rough @ rough.T + squares + squares[:, None]
    exact = cdist(table, table, "sqeuclidean")
    assert (lower <= exact).all()
    assert (exact <= lower + 2 * (slack + slack[:, None])).all()


@pytest.mark.parametrize("kind", ["noise", "bytes", "tenths", "clusters apart", "copies"])
def test_the_bounds_settle_nearly_every_query(kind):
    left = []

    def counting(train, queries, k):
        left.append(len(queries))
        return nearest_rows(train, queries, k)

    table = KINDS[kind](np.random.default_rng(0), 21_000, 12)
    assert_matches_the_plain_search(table[1000:], table[:1000], 5, slice(None, None, 50), counting)
    assert sum(left) < 10


def test_the_plain_search_is_the_textbooks():
    table = np.random.default_rng(0).integers(4, size=(90, 3))
    every = np.sqrt(((table[:20, None] - table[20:]) ** 2).sum(axis=2))
    distances, rows = nearest_rows(table[20:], table[:20], 9)
    np.testing.assert_array_equal(rows, np.argsort(every, kind="stable")[:, :9])
    np.testing.assert_array_equal(distances, np.sort(every)[:, :9])


def test_tables_may_be_stored_by_column_as_pandas_does():
    table = np.asfortranarray(KINDS["copies"](np.random.default_rng(0), 900, 3))
    assert_matches_the_plain_search(table[40:], table[:40], 2)


def test_rows_that_are_all_equally_far_go_in_order():
    table = np.eye(400)
    assert_matches_the_plain_search(table[40:], table[:40], 3)


def test_threads_change_nothing_and_leave_blas_as_it_was():
    table = KINDS["tenths"](np.random.default_rng(0), 2500, 5)
    with threadpool_limits(3):
        before = threadpool_info()
        assert_matches_the_plain_search(table[2000:], table[:2000], 5)
        assert threadpool_info() == before


@pytest.mark.slow
def test_all_of_mnist_gives_the_known_values_in_under_a_gigabyte():
    train, train_labels, test, test_labels = flat_mnist()
    tracemalloc.start()
    try:
        with threadpool_limits(16):  # each thread holds a block, so take more than it will use
            _, rows = KNeighborsClassifier(10).fit(train, train_labels).kneighbors(test)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 600e6  # which leaves room for the images and for Python itself
    right = {k: np.sum(vote(train_labels[rows[:, :k]]) == test_labels) for k in (1, 3, 5, 10)}
    assert right == {1: 9691, 3: 9717, 5: 9693, 10: 9683}
    np.testing.assert_array_equal(rows[:3], nearest_rows(train, test[:3], 10)[1])
