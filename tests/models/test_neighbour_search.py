import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from labkit.experiments.digits import flat_mnist
from labkit.models.knn import KNeighborsClassifier, vote
from labkit.models.shortcuts import neighbours, shortlist
from labkit.models.shortcuts.distances import pair_distances
from labkit.models.shortcuts.neighbours import nearest_rows
from labkit.models.shortcuts.sketch import Sketch, main_axes, middle_of


def plain_distances(train, queries):
    train = train.astype(float)
    return np.array([np.sqrt(((train - query) ** 2).sum(axis=1)) for query in queries])


def assert_matches_a_plain_loop(train, queries, k, compared=slice(None)):
    distances, rows = nearest_rows(train, queries, k)
    every = plain_distances(train, queries[compared])
    np.testing.assert_array_equal(rows[compared], np.argsort(every, kind="stable")[:, :k])
    np.testing.assert_array_equal(distances[compared], np.sort(every)[:, :k])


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
@settings(max_examples=15)
@given(st.integers(1, 900), st.integers(1, 60), st.sampled_from([1, 2, 9, 600]), st.data())
def test_matches_a_plain_loop(kind, n, n_queries, d, data):
    table = KINDS[kind](np.random.default_rng(n), n + n_queries, d)
    k = data.draw(st.integers(1, min(n, 8)) | st.integers(1, n))
    assert_matches_a_plain_loop(table[n_queries:], table[:n_queries], k)


@pytest.mark.parametrize("train_type", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("query_type", [np.uint8, np.float32, np.float64])
def test_types_may_be_mixed(train_type, query_type):
    table = np.random.default_rng(0).uniform(0, 255, (300, 3))
    assert_matches_a_plain_loop(table[40:].astype(train_type), table[:40].astype(query_type), 4)


@pytest.mark.parametrize("gap", [0, 1e4, 1e9])
def test_is_exact_when_it_projects(gap):
    rng = np.random.default_rng(0)
    table = rng.integers(3, size=(3200, 8)) @ rng.normal(size=(8, 130))
    table += clusters(rng, 3200, 130, gap) if gap else 0
    assert main_axes(table[1600:], 1600, 5) is not None
    assert_matches_a_plain_loop(table[1600:], table[:1600], 7, compared=slice(None, None, 8))


@pytest.mark.parametrize("projected", [False, True])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("huge", "an outlier")])
def test_no_rough_distance_is_above_its_ceiling(kind, projected):
    rng = np.random.default_rng(0)
    table = KINDS[kind](rng, 150, 40)
    axes = np.linalg.qr(rng.normal(size=(40, 40))).Q.astype(np.float32) if projected else None
    sketch = Sketch(middle_of(table), axes)
    queries, from_centre = sketch.of_queries(table)
    rough = queries @ sketch.of_train(table, np.arange(150)).T
    assert (rough <= sketch.ceiling(plain_distances(table, table), from_centre[:, None])).all()


@pytest.mark.parametrize("kind", KINDS)
def test_few_pairs_are_measured_whatever_the_data(kind, monkeypatch):
    measured = []

    def counting(train, rows, queries, asking):
        measured.append(len(rows))
        return pair_distances(train, rows, queries, asking)

    for module in (neighbours, shortlist):
        monkeypatch.setattr(module, "pair_distances", counting)
    table = KINDS[kind](np.random.default_rng(0), 21_000, 12)
    assert_matches_a_plain_loop(table[1000:], table[:1000], 5, compared=slice(None, None, 50))
    assert 0 < sum(measured) < 0.03 * 20_000 * 1000


def test_tables_may_be_stored_by_column_as_pandas_does():
    table = np.asfortranarray(KINDS["copies"](np.random.default_rng(0), 900, 3))
    assert_matches_a_plain_loop(table[40:], table[:40], 2)


def test_rows_that_are_all_equally_far_go_in_order():
    table = np.eye(400)
    assert_matches_a_plain_loop(table[40:], table[:40], 3)


def test_threads_change_nothing_and_leave_blas_as_it_was():
    table = KINDS["tenths"](np.random.default_rng(0), 2500, 5)
    with threadpool_limits(3):
        before = threadpool_info()
        assert_matches_a_plain_loop(table[2000:], table[:2000], 5)
        assert threadpool_info() == before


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
    every = plain_distances(train, test[:3])
    np.testing.assert_array_equal(rows[:3], np.argsort(every, kind="stable")[:, :10])
