import warnings
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import homogeneity_score
from sklearn.preprocessing import StandardScaler

from labkit import KMeans
from labkit.datasets import load_iris, load_mnist
from labkit.models.kmeans import STARTS, assign, choose_centres, lloyd_steps, update_centres
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input

pytestmark = pytest.mark.filterwarnings("error")


def column(*values):
    return np.array(values)[:, None]


def squared_distances(X, centres):
    return ((X[:, None].astype(float) - centres) ** 2).sum(axis=2)


def assert_consistent(model, X):
    squared = squared_distances(X, model.cluster_centers_)
    assert (model.labels_ == squared.argmin(axis=1)).all()
    assert (model.labels_ == model.predict(X)).all()
    assert model.inertia_ == pytest.approx(squared.min(axis=1).sum())
    assert model.score(X) == -model.inertia_


def test_keeps_the_contract():
    assert_is_an_estimator(KMeans(n_init=2))
    assert_names_bad_input(KMeans(2), supervised=False)


def test_finds_the_known_best_clustering_of_iris():
    iris = load_iris()
    X = StandardScaler().fit_transform(iris.iloc[:, :-1])
    model = KMeans(3, n_init=100, random_state=0).fit(X)
    assert model.inertia_ == pytest.approx(139.8205, abs=1e-4)
    assert sorted(np.bincount(model.labels_)) == [47, 50, 53]
    assert homogeneity_score(iris.iloc[:, -1], model.labels_) == pytest.approx(0.6591, abs=1e-4)


@pytest.mark.parametrize(("n", "d", "k"), [(60, 3, 4), (6000, 2, 7), (1500, 40, 5), (900, 20, 30)])
def test_agrees_with_scikit_learn(n, d, k):
    X = np.random.default_rng(n).normal(3, 2, (n, d))
    ours = KMeans(k, init=X[:k]).fit(X)
    theirs = cluster.KMeans(k, init=X[:k], tol=0).fit(X)
    assert (ours.labels_ == theirs.labels_).all()
    assert np.allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


def test_bytes_and_floats_give_the_same_clusters_of_digits():
    X = load_mnist()[1][0][:4000].reshape(4000, -1)
    first, *others = (KMeans(10, init=X[:10]).fit(X.astype(kind)) for kind in ("u1", "f4", "i8"))
    assert (first.labels_ == cluster.KMeans(10, init=X[:10], tol=0).fit(X).labels_).all()
    for model in others:
        assert (model.labels_ == first.labels_).all()
        assert (model.cluster_centers_ == first.cluster_centers_).all()


AWKWARD = {
    "offset": lambda X: X + 1e12,
    "groups far apart": lambda X: X + 1e9 * (np.arange(len(X)) % 2)[:, None],
    "outlier": lambda X: np.vstack([X, np.full(X.shape[1], 1e25)]),
    "ties": lambda X: X.round().astype(int),
    "bytes": lambda X: (X + 250).clip(0, 255).astype(np.uint8),
    "float32": lambda X: (X + 30_000).astype(np.float32),
    "float32 near zero": lambda X: X.astype(np.float32),
    "near float32's limit": lambda X: X * 3e18,
    "huge": lambda X: X * 1e100,
    "tiny": lambda X: X * 1e-100,
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_step_is_the_textbooks(kind):
    X = AWKWARD[kind](np.random.default_rng(0).normal(0, 2, (50, 3)))
    steps = list(lloyd_steps(X, X[:5].astype(float), refill=False))
    for step in steps:
        assert (step.labels == squared_distances(X, step.centres).argmin(axis=1)).all()
    for before, after in pairwise(steps):
        for label in set(before.labels):
            members = X[before.labels == label].astype(float)
            mean = members[0] + (members - members[0]).mean(axis=0)
            assert abs(after.centres[label] - mean).max() <= 1e-13 * abs(members).max()
    assert [step.settled for step in steps] == [False] * (len(steps) - 1) + [True]


@pytest.mark.parametrize("shape", [(4000, 3), (500, 30)], ids=str)
@pytest.mark.parametrize("kind", AWKWARD)
def test_the_shortcut_takes_the_plain_steps(kind, shape):
    X = AWKWARD[kind](np.random.default_rng(1).normal(0, 2, shape))
    for before, after in pairwise(lloyd_steps(X, X[:4].astype(float), refill=False)):
        assert (after.labels == assign(X, after.centres)).all()
        expected = update_centres(X, before.labels, before.centres)
        sizes = abs(expected).max(axis=1, keepdims=True)
        assert (abs(after.centres - expected) <= 1e-12 * sizes).all()


def test_a_huge_point_that_leaves_a_cluster_takes_no_digits_with_it():
    X = np.vstack([np.random.default_rng(0).random((20_000, 1)), [[1e18], [1.5e18]]])
    model = KMeans(2, init=[[0], [2.2e18]]).fit(X)
    assert model.cluster_centers_.ravel() == pytest.approx([X[:-2].mean(), 1.25e18])


@pytest.mark.parametrize("far", [1e25, 1e60])
@pytest.mark.parametrize("columns", [2, 20])
def test_a_start_too_far_off_for_float32_is_refilled(far, columns):
    X = np.random.default_rng(0).random((6000, columns))
    model = KMeans(3, init=[X[0], X[1] * far, X[2]]).fit(X)
    assert np.bincount(model.labels_).min() > 1000
    assert_consistent(model, X)


def test_integer_points_have_fractional_centres():
    model = KMeans(2, init=column(0, 10)).fit(column(0, 1, 10, 13))
    assert model.cluster_centers_.ravel().tolist() == [0.5, 11.5]


def test_an_empty_cluster_is_refilled_unless_asked_not_to():
    X, start = column(0, 1, 10, 12), column(0, 11, 99)
    assert set(KMeans(3, init=start).fit(X).labels_) == {0, 1, 2}
    plain = KMeans(3, init=start, refill=False).fit(X)
    assert plain.cluster_centers_.ravel().tolist() == [0.5, 11, 99]


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("values", [(2, 2, 7, 7), (0.1, 0.1, 0.1, 0.7) * 4000], ids=len)
def test_too_few_distinct_points_get_a_warning(start, values):
    with pytest.warns(UserWarning, match="n_clusters is 3, but .* distinct points is 2"):
        model = KMeans(3, init=start, random_state=0).fit(column(*values))
    assert model.inertia_ == pytest.approx(0)
    assert model.n_iter_ < 5


@given(
    points=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25),
    k=st.integers(1, 10),
    start=st.sampled_from(STARTS),
    max_iter=st.sampled_from([1, 100]),
    offset=st.sampled_from([0, 0.1, 10**12]),
)
def test_no_cluster_is_empty_and_the_attributes_agree(points, k, start, max_iter, offset):
    X, k = np.array(points) + offset, min(k, len(set(points)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = KMeans(k, init=start, n_init=2, max_iter=max_iter, random_state=0).fit(X)
    assert set(model.labels_) == set(range(k))
    assert_consistent(model, X)


def test_says_when_it_stops_early():
    X = np.random.default_rng(0).random((300, 2))
    with pytest.warns(ConvergenceWarning, match="max_iter = 2"):
        model = KMeans(6, init=X[:6], max_iter=2).fit(X)
    assert model.n_iter_ == 2
    assert_consistent(model, X)


def test_kmeans_plus_plus_keeps_the_better_of_two_draws_by_squared_distance():
    rng = np.random.RandomState(0)
    pairs = np.array([choose_centres(column(0, 2, 5), 2, "k-means++", rng) for _ in range(1500)])
    first, second = pairs[..., 0].T
    assert np.mean(second[first == 2] == 5) == pytest.approx(1 - (4 / 13) ** 2, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("data_seed", [0, 1])
def test_finds_many_blobs_for_nearly_every_seed(data_seed):
    X, blob = make_blobs(3000, 10, centers=25, random_state=data_seed)
    found = [KMeans(25, random_state=seed).fit_predict(X) for seed in range(10)]
    assert sum(homogeneity_score(blob, labels) > 0.999 for labels in found) >= 9


def test_restarts_keep_the_best_and_a_seed_repeats():
    X = np.random.default_rng(0).random((200, 2))
    one, many, again = (KMeans(9, n_init=n, random_state=1).fit(X) for n in (1, 20, 20))
    assert many.inertia_ < one.inertia_
    assert (many.labels_ == again.labels_).all()


@pytest.mark.parametrize(
    ("settings", "scale", "cause"),
    [
        ({"n_clusters": 5}, 1, "n_clusters = 5 from n_samples = 4"),
        ({"n_clusters": 0}, 1, "n_clusters"),
        ({"n_init": 0}, 1, "n_init"),
        ({"max_iter": 0}, 1, "max_iter"),
        ({"init": "best"}, 1, "init must be one of"),
        ({"init": [[0], [1], [2]]}, 1, "row per cluster"),
        ({"init": [[0], [np.nan]]}, 1, "init contains NaN"),
        ({}, 1e200, "Rescale"),
        ({}, 1e-200, "Rescale"),
    ],
)
def test_names_what_it_cannot_do(settings, scale, cause):
    with pytest.raises(ValueError, match=cause):
        KMeans(**{"n_clusters": 2, **settings}).fit(column(0, 1, 2, 3) * scale)
