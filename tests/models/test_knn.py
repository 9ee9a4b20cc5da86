import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import neighbors

from labkit import KNeighborsClassifier, knn
from labkit.models.knn import vote
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input


def test_is_an_estimator():
    assert_is_an_estimator(KNeighborsClassifier())


def test_names_bad_input():
    assert_names_bad_input(KNeighborsClassifier())


@pytest.mark.parametrize("k", [1, 5, 21])
def test_agrees_with_scikit_learn_where_nothing_ties(k):
    rng = np.random.default_rng(k)
    X, y, queries = rng.normal(size=(400, 7)), rng.choice(["no", "yes"], 400), rng.random((90, 7))
    ours = KNeighborsClassifier(k).fit(X, y)
    theirs = neighbors.KNeighborsClassifier(k).fit(X, y)
    assert (ours.predict(queries) == theirs.predict(queries)).all()
    assert (ours.predict_proba(queries) == theirs.predict_proba(queries)).all()
    np.testing.assert_allclose(ours.kneighbors(queries, 3), theirs.kneighbors(queries, 3))


@given(st.lists(st.integers(0, 4), min_size=1, max_size=9))
def test_a_tied_vote_goes_to_the_tied_class_with_the_nearest_member(classes):
    assert vote(np.array([classes])) == [max(classes, key=classes.count)]


def test_probabilities_agree_with_a_tied_vote():
    model = KNeighborsClassifier(2).fit([[0], [3]], ["b", "a"])
    assert list(model.predict([[1], [2]])) == ["b", "a"]
    assert list(model.predict_proba([[1], [2]]).argmax(axis=1)) == [1, 0]
    np.testing.assert_allclose(model.predict_proba([[1]]), [[0.5, 0.5]], rtol=1e-15)


@pytest.mark.parametrize("n_queries", [1, 20])
@pytest.mark.parametrize(
    ("dtype", "row", "query"),
    [
        (np.uint8, 10, 26),
        (np.uint16, 10, 26),
        (np.int8, -128, 127),
        (np.float32, 30000, 30002),
        (np.float64, 1e9, 1e9 + 2),
        (np.float64, 1e200, -1e200),
        (np.float64, 1e-200, 3e-200),
    ],
)
def test_distances_neither_wrap_cancel_nor_overflow(dtype, row, query, n_queries):
    model = KNeighborsClassifier(1).fit(np.array([[row]], dtype), [0])
    distances, _ = model.kneighbors(np.full((n_queries, 1), query, dtype))
    assert (distances == abs(query - row)).all()


def test_a_large_offset_does_not_hide_the_nearer_row():
    assert list(knn([[1e9], [1e9 + 3]], [0, 1], [[1e9 + 2]] * 9, 1)[0]) == [1] * 9


def test_k_above_n_gives_both_numbers():
    with pytest.raises(ValueError, match=r"3 neighbours.* 2 training rows"):
        KNeighborsClassifier(3).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match=r"3 neighbours.* 2 training rows"):
        KNeighborsClassifier(1).fit([[0], [1]], [0, 1]).kneighbors([[0]], 3)


def test_knn_gives_an_error_rate_only_with_test_targets():
    train, targets, test = pd.DataFrame({"x": [0, 10]}), ["a", "b"], pd.DataFrame({"x": range(4)})
    predicted, error_rate = knn(train, targets, test, 1)
    assert (list(predicted), error_rate) == (["a"] * 4, None)
    assert knn(train, targets, test, 1, list("aaab"))[1] == 0.25


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"test": None}, "needs test"),
        ({"k": None}, "needs k"),
        ({"k": 0}, "must be >= 1"),
        ({"k": 1.5}, "must be an instance of int"),
        ({"test": [[1, 2]]}, "2 features.* 1 features"),
        ({"test_targets": [0, 1]}, "inconsistent numbers"),
    ],
)
def test_knn_refuses(change, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        knn(**{"train": [[0], [1]], "targets": [0, 1], "test": [[1]], "k": 1} | change)
