from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from labkit import SpemannClassifier, datasets
from labkit.models.spemann import RULES, decide
from tests.models import spemann_loop
from tests.models.contract import assert_is_an_estimator, assert_names_bad_input

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_kind = pytest.mark.parametrize(
    "model", [*map(SpemannClassifier, RULES), SpemannClassifier("aligned", 3)], ids=repr
)


@cache
def data(name):
    table = getattr(datasets, f"load_{name}")()
    return table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy(str)


def split(name, seed=0):
    X, y = data(name)
    return train_test_split(X, y, train_size=0.7, stratify=y, random_state=seed)


def mean_accuracy(model, name, repeats):
    splits = (split(name, seed) for seed in range(repeats))
    return np.mean([model.fit(X, y).score(tests, truth) for X, tests, y, truth in splits])


@every_kind
def test_contract(model):
    assert_is_an_estimator(model)
    assert_names_bad_input(model)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rule": "poll"}, "rule must be one of"),
        ({"rule": "aligned", "n_organizers": 0}, "n_organizers"),
        ({"n_organizers": 2}, "Several organizers need"),
        ({"min_spread": -1}, "min_spread"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause):
        SpemannClassifier(**settings).fit(*data("iris"))


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "letters"])
def test_the_vote_equals_the_loop(name):
    X, tests, y, _ = split(name)
    X, y, tests = X[:2000], y[:2000], tests[:60]
    model, factors = SpemannClassifier().fit(X, y), spemann_loop.train(X, y)
    assert_allclose(model.weights_, [factor.weights for factor in factors.values()])
    assert_allclose(model.ranks_, [factor.rank for factor in factors.values()], atol=0.003)
    assert list(model.predict(tests)) == [spemann_loop.classify(factors, row) for row in tests]


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(2, 5))
def test_the_vote_equals_the_loop_on_awkward_tables(seed, columns, classes):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(classes) * 3 + 1, [1, *rng.integers(8, 20, classes - 1)])
    X = np.c_[np.full(len(y), 0.1), rng.integers(-3, 4, (len(y), columns)) * rng.random(columns)]
    tests = rng.normal(size=(20, columns + 1)) * rng.choice([1, 1000], (20, 1))
    model, factors = SpemannClassifier().fit(X, y), spemann_loop.train(X, y)
    assert list(model.predict(tests)) == [spemann_loop.classify(factors, row) for row in tests]


def test_a_tie_goes_to_the_highest_ranked_factor_even_outside_the_tie():
    votes = np.array([[0, 0, 1, 1, 2], [0, 0, 1, 3, 2]])
    assert list(decide(votes, np.array([0.1, 0.2, 0.3, 0.4, 0.5]))) == [2, 0]


@pytest.mark.parametrize(
    ("rule", "iris", "letters"),
    [("vote", 0.93, 0.20), ("evidence", 0.96, 0.68), ("aligned", 0.97, 0.89)],
)
def test_known_accuracies(rule, iris, letters):
    assert mean_accuracy(SpemannClassifier(rule), "iris", 30) == pytest.approx(iris, abs=0.015)
    assert mean_accuracy(SpemannClassifier(rule), "letters", 2) == pytest.approx(letters, abs=0.015)


@pytest.mark.slow
def test_letters_goals():
    assert mean_accuracy(SpemannClassifier("aligned"), "letters", 1) > 0.88
    assert mean_accuracy(SpemannClassifier("aligned", 16), "letters", 1) > 0.96


def test_evidence_is_kernel_naive_bayes():
    X, tests, y, _ = split("wine")
    factors = spemann_loop.train(X, y).values()
    logs = [
        [
            [spemann_loop.log_density(s, x, h) for s, h in zip(factor.samples, factor.bandwidths)]
            for factor, x in zip(factors, row)
        ]
        for row in tests
    ]
    priors = np.unique(y, return_counts=True)[1] / len(y)
    model = SpemannClassifier("evidence", min_spread=0).fit(X, y)
    expected = softmax(np.sum(logs, axis=1) + np.log(priors), axis=1)
    assert_allclose(model.predict_proba(tests), expected, atol=0.002)


def test_aligning_tells_apart_classes_that_differ_only_in_slant():
    rng = np.random.default_rng(0)
    y, x = rng.choice([-1, 1], 800), rng.normal(size=800)
    X = np.c_[x, y * x + rng.normal(0, 0.1, 800)]
    scores = [SpemannClassifier(r).fit(X[:400], y[:400]).score(X[400:], y[400:]) for r in RULES]
    assert max(scores[:2]) < 0.6 and scores[2] > 0.9


@every_kind
def test_batches_in_any_order_equal_one_fit(model):
    X, tests, y, _ = split("wine")
    whole, pieces = clone(model).fit(X, y), clone(model)
    for batch in np.array_split(np.argsort(y)[::-1], [1, 30, 90]):  # classes turn up one by one
        pieces.partial_fit(X[batch], y[batch])
    assert_array_equal(pieces.weights_, whole.weights_)
    assert_array_equal(pieces.ranks_, whole.ranks_)
    answer = "predict" if model.rule == "vote" else "predict_proba"
    assert_array_equal(getattr(pieces, answer)(tests), getattr(whole, answer)(tests))


def test_a_batch_with_labels_of_another_kind_is_refused():
    model = SpemannClassifier().fit([[1], [2]], ["a", "b"])
    with pytest.raises(ValueError, match="string and number"):
        model.partial_fit([[3]], [7])
    assert list(model.classes_) == ["a", "b"]


@every_kind
def test_standardised_data(model):
    X, y = data("iris")
    assert model.fit(scale(X), y).score(scale(X), y) > 0.88


@every_kind
@pytest.mark.parametrize("units", [[1e-9, 1, 1e6, 1e12], 1e-200, 1e200])
def test_units_do_not_matter(model, units):
    X, tests, y, _ = split("iris")
    expected = model.fit(X, y).predict(tests)
    assert_array_equal(model.fit(X * units, y).predict(tests * units), expected)


@every_kind
def test_a_constant_factor_abstains(model):
    X, tests, y, _ = split("iris")
    expected = model.fit(X, y).predict(tests)
    tests = np.insert(tests, 0, 50, axis=1)
    assert_array_equal(model.fit(np.insert(X, 0, 0.1, axis=1), y).predict(tests), expected)
    assert (model.votes(tests)[:, 0] == -1).all()
    assert not model.weights_[0].any() and model.ranks_[0] == 0


@every_kind
def test_with_only_constant_factors_the_commonest_class_wins(model):
    model.fit([[4], [4], [4]], [0, 1, 1])
    assert list(model.predict([[4], [9]])) == [1, 1]
    if model.rule != "vote":
        assert_allclose(model.predict_proba([[4]]), [[1 / 3, 2 / 3]])


@every_kind
@pytest.mark.parametrize(
    ("X", "y", "queries", "expected"),
    [
        ([0, 1, 2, 9], "aaab", [1, 9], "ab"),  # a class of one sample
        ([-1, -1, 1, 1], "aabb", [-1, 1], "ab"),  # a class whose shifted mean is zero
        ([-1, 1, 9, 11], "aabb", [60, -60], "ba"),  # densities underflow
        ([4, 5, 6, 0, 10, 20], "aaabbb", [1e300, -1e300], "bb"),  # squares overflow
        (1e9 + np.array([0, 1, 5, 6]), "aabb", [1e9 + 1, 1e9 + 5], "ab"),
        (np.uint8([10, 12, 250, 252]), "aabb", np.uint8([26, 240]), "ab"),
        ([1, 2], "aa", [7], "a"),
    ],
)
def test_edge_cases(model, X, y, queries, expected):
    assert "".join(model.fit(np.c_[X], list(y)).predict(np.c_[queries])) == expected
