import tracemalloc
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import homogeneity_score

from labkit import Agnes
from labkit.datasets import load_iris, load_letters
from labkit.models.agnes import LANCE_WILLIAMS, LINKAGES, plain_merges
from labkit.models.shortcuts.merges import quick_merges
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input

pytestmark = pytest.mark.filterwarnings("error")
every_linkage = pytest.mark.parametrize("linkage", LINKAGES)


@pytest.mark.parametrize("linkage", ["ward", "average"])
def test_keeps_the_contract(linkage):
    assert_is_an_estimator(Agnes(linkage=linkage))
    assert_names_bad_input(Agnes(linkage=linkage), supervised=False)


@pytest.mark.parametrize(
    ("linkage", "sizes", "homogeneity"),
    [
        ("median", [13, 50, 87], 0.640),
        ("centroid", [36, 50, 64], 0.796),
        ("average", [36, 50, 64], 0.796),
        ("ward", [36, 50, 64], None),
        ("single", [2, 50, 98], None),
        ("complete", [28, 50, 72], None),
    ],
)
def test_known_clusters_of_iris(linkage, sizes, homogeneity):
    iris = load_iris()
    labels = Agnes(3, linkage).fit_predict(iris.iloc[:, :-1])
    assert sorted(np.bincount(labels)) == sizes
    if homogeneity:
        assert homogeneity_score(iris.iloc[:, -1], labels) == pytest.approx(homogeneity, abs=5e-4)


def both_paths(X, linkage):
    X = X.astype(float)
    paths = plain_merges(X, linkage), quick_merges(X, linkage, LANCE_WILLIAMS[linkage])
    return [np.array(list(merges), float) for merges in paths]


AWKWARD = {
    "plain": lambda X: X,
    "offset": lambda X: X + 1e11,
    "groups far apart": lambda X: X + 1e11 * (np.arange(len(X)) % 3)[:, None],
    "outlier": lambda X: np.vstack([X, np.full(X.shape[1], 1e25)]),
    "integers": lambda X: (X * 1e6).astype(int) + 10**15,
    "float32": lambda X: X.astype(np.float32),
    "huge": lambda X: X * 1e100,
    "tiny": lambda X: X * 1e-100,
}


@every_linkage
@pytest.mark.parametrize("kind", AWKWARD)
def test_both_paths_equal_scipy_without_ties(linkage, kind):
    for shape in [(2, 1), (210, 3), (40, 120)]:
        X = AWKWARD[kind](np.random.default_rng(0).normal(size=shape))
        theirs = hierarchy.linkage(X, linkage)
        for ours in both_paths(X, linkage):
            assert np.allclose(ours[:, 2], theirs[:, 2], rtol=1e-9, atol=0)
            settled = -2 if kind == "groups far apart" else None  # the three groups all but tie
            assert (ours[:settled, [0, 1, 3]] == theirs[:settled, [0, 1, 3]]).all()


@every_linkage
def test_both_paths_agree_on_repeated_points(linkage):
    rng = np.random.default_rng(0)
    plain, quick = both_paths(rng.normal(size=(30, 3))[rng.integers(30, size=250)], linkage)
    assert np.allclose(plain[:, 2], quick[:, 2])
    assert (plain[-25:, 3] == quick[-25:, 3]).all()


def by_definition(linkage, a, b):
    (A, midpoint_a), (B, midpoint_b) = a, b
    gap = np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    return {
        "single": cdist(A, B).min(),
        "complete": cdist(A, B).max(),
        "average": cdist(A, B).mean(),
        "centroid": gap,
        "median": np.linalg.norm(midpoint_a - midpoint_b),
        "ward": gap * np.sqrt(2 * len(A) * len(B) / (len(A) + len(B))),
    }[linkage]


@every_linkage
@pytest.mark.parametrize("path", [0, 1], ids=["plain", "quick"])
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=10))
def test_among_ties_every_merge_is_of_a_nearest_pair(linkage, path, points):
    X = np.array(points, np.uint8)
    merges = both_paths(X, linkage)[path]
    assert hierarchy.is_valid_linkage(merges)
    clusters = {row: (point[None], point) for row, point in enumerate(X.astype(float))}
    for new, (older, newer, height, size) in enumerate(merges, len(X)):
        least = min(by_definition(linkage, *pair) for pair in combinations(clusters.values(), 2))
        a, b = clusters.pop(older), clusters.pop(newer)
        assert [height, by_definition(linkage, a, b)] == pytest.approx([least, least])
        clusters[new] = np.vstack([a[0], b[0]]), (a[1] + b[1]) / 2
        assert size == len(clusters[new][0])


@every_linkage
@pytest.mark.parametrize(
    "X",
    [np.eye(210), np.indices((7, 7, 7)).reshape(3, -1).T, np.ones((900, 2))],
    ids=["equally far apart", "grid", "all equal"],
)
def test_large_tables_of_ties_give_a_whole_tree(linkage, X):
    merges = Agnes(1, linkage).fit(X).linkage_matrix_
    assert hierarchy.is_valid_linkage(merges)
    assert merges[0, 2] == pytest.approx(np.linalg.norm(X[0] - X[1]))
    assert merges[-1, 3] == len(X)


def test_cuts_by_merges_when_heights_fall():
    model = Agnes(2, "centroid").fit([[0, 0], [4, 0], [2, 3.6]])
    assert model.distances_ == pytest.approx([4, 3.6])
    assert model.children_.tolist() == [[0, 1], [2, 3]]
    assert model.labels_.tolist() == [0, 0, 1]


def test_average_linkage_weighs_by_size():
    model = Agnes(1, "average").fit([[0], [1], [4], [12]])
    assert model.distances_ == pytest.approx([1, 3.5, 31 / 3])


@every_linkage
def test_centres_are_means_but_for_median_linkage(linkage):
    model = Agnes(2, linkage).fit(np.array([[100], [0], [1], [5]]) + 10**12)
    assert (model.cluster_centers_.ravel() - 10**12).tolist() == [
        100,
        2.75 if linkage == "median" else 2,
    ]


@every_linkage
def test_gives_exactly_k_clusters(linkage):
    assert Agnes(1, linkage).fit([[3, 4], [3, 4]]).cluster_centers_.tolist() == [[3, 4]]
    X = np.column_stack([np.arange(8), np.ones(8)])
    for k in range(1, 9):
        assert set(Agnes(k, linkage).fit_predict(X)) == set(range(k))
    with pytest.warns(UserWarning, match="distinct points is 2"):
        assert set(Agnes(3, linkage).fit_predict([[0.0], [-0.0], [7], [7]])) == {0, 1, 2}


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize("linkage", ["centroid", "single"])
def test_needs_no_table(linkage):
    X = load_letters().iloc[:4000, :-1]
    assert peak_megabytes(lambda: Agnes(26, linkage).fit(X)) < 15  # a table would take 64


def test_a_table_that_cannot_fit_is_refused_before_it_is_made(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**9))

    def refuse():
        with pytest.raises(MemoryError, match=r"needs 1\.6 GB .* 1\.0 GB is free.*ward"):
            Agnes(2, "average").fit(np.arange(20_000)[:, None])

    assert peak_megabytes(refuse) < 20


def test_names_what_it_cannot_do():
    X = np.arange(4)[:, None]
    for model, scale, cause in [
        (Agnes(5), 1, "n_clusters = 5 from n_samples = 4"),
        (Agnes(0), 1, "n_clusters"),
        (Agnes(2, "mean"), 1, "linkage must be one of"),
        (Agnes(2, "ward"), 1e200, "Rescale"),
        (Agnes(2, "single"), 1e-200, "Rescale"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.fit(X * scale)
