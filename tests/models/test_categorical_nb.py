import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import naive_bayes
from sklearn.model_selection import ShuffleSplit, cross_val_score

from labkit import CategoricalNB
from labkit.datasets import load_mnist, load_titanic, load_weather
from labkit.models.categorical_nb import UnknownLevelWarning, add_up, first_slots, tally
from labkit.models.shortcuts.flags import add_up_flags, count_flags
from tests.models.contract import assert_is_an_estimator

pytestmark = pytest.mark.filterwarnings("error")
SMALL = [[1], [2], [1]], [0, 0, 1]


def weather_model(**settings):
    weather = load_weather().to_numpy()
    return CategoricalNB(**settings).fit(weather[:, :-1], weather[:, -1])


def problem(seed, n, d, levels):
    rng = np.random.default_rng(seed)
    return rng.integers(0, levels, (n, d)), rng.choice([2, 5, 9], n, p=[0.2, 0.3, 0.5])


def test_contract():
    assert_is_an_estimator(CategoricalNB())


@pytest.mark.parametrize(("alpha", "no"), [(0, 0.795417), (1, 0.720067)])
def test_weather(alpha, no):
    posterior = weather_model(alpha=alpha).predict_proba([["sunny", "cool", "high", "TRUE"]])
    assert_allclose(posterior, [[no, 1 - no]], atol=1e-6)


def test_the_tables_can_be_read():
    model = weather_model(alpha=0)
    assert list(model.categories_[0]) == ["overcast", "rainy", "sunny"]
    assert list(model.n_categories_) == [3, 3, 2, 2]
    assert_array_equal(model.category_count_[0], [[0, 2, 3], [4, 3, 2]])
    assert_allclose(np.exp(model.feature_log_prob_[0][0]), [0, 0.4, 0.6])


def test_titanic():
    people = load_titanic()
    splits = ShuffleSplit(30, test_size=0.25, random_state=0)
    scores = cross_val_score(CategoricalNB(), people.iloc[:, :-1], people.iloc[:, -1], cv=splits)
    assert scores.mean() == pytest.approx(0.778, abs=0.007)
    assert scores.std() == pytest.approx(0.015, abs=0.005)


def test_mnist_with_256_grey_levels():
    (train, labels), (test, truth) = load_mnist()
    model = CategoricalNB(levels=256).fit(train.reshape(-1, 784), labels)
    assert model.score(test.reshape(-1, 784), truth) == pytest.approx(0.836, abs=0.001)
    products = np.exp(model.predict_joint_log_proba(test.reshape(-1, 784)))
    assert np.sum(products.max(axis=1) == 0) == 7919
    assert np.mean(products.argmax(axis=1) == truth) == pytest.approx(0.285, abs=0.001)


@given(
    st.integers(0, 10**6),
    st.sampled_from([(1, 1), (7, 3), (40, 6), (900, 90)]),
    st.sampled_from([1, 2, 3, 12, 300]),
    st.sampled_from([0.1, 1, 7]),
)
def test_agrees_with_scikit_learn(seed, shape, levels, alpha):
    (X, y), (queries, _) = problem(seed, *shape, levels), problem(seed + 1, *shape, levels)
    ours = CategoricalNB(alpha, levels).fit(X, y)
    theirs = naive_bayes.CategoricalNB(alpha=alpha, min_categories=levels).fit(X, y)
    assert_allclose(ours.predict_log_proba(queries), theirs.predict_log_proba(queries), atol=1e-9)


SPELLINGS = {
    "words": lambda X: np.array(["None", "low", "high"])[X],
    "negative": lambda X: X - 1,
    "huge": lambda X: X * 10**15,
    "gaps": lambda X: X * 7 + 1,
    "fractions": lambda X: X / 3,
    "uint8": lambda X: (X + 253).astype(np.uint8),
    "int8": lambda X: (X + 125).astype(np.int8),
    "uint64": lambda X: X.astype(np.uint64),
    "lists": lambda X: [[f"w{a}", b, c] for a, b, c in X.tolist()],
    "mixed column": lambda X: np.array(["1", 1, 2.5], dtype=object)[X],
    "mixed frame": lambda X: pd.DataFrame(
        {
            "word": pd.Categorical(np.array(["x", "y", "z"])[X[:, 0]]),
            "count": pd.array(X[:, 1] + 2**60, dtype="Int64"),
            "flag": X[:, 2] > 0,
        }
    ),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_the_names_of_the_levels_do_not_matter(spell):
    X, y = problem(0, 300, 3, [3, 3, 2])
    expected = CategoricalNB().fit(X, y).predict_proba(X[:4])
    assert_allclose(CategoricalNB().fit(spell(X), y).predict_proba(spell(X[:4])), expected)


@pytest.mark.parametrize("trained", [bool, int, float, object])
@pytest.mark.parametrize("asked", [bool, np.uint8, float, object])
def test_equal_values_are_one_level_whatever_their_type(trained, asked):
    X, y = problem(0, 30, 3, 2)
    expected = CategoricalNB().fit(X, y).predict_proba(X)
    model = CategoricalNB().fit(X.astype(trained), y)
    assert_allclose(model.predict_proba(X.astype(asked)), expected)


@pytest.mark.parametrize("levels", [3, [3], np.array([3]), [[3, 1, 2]], [range(1, 4)]])
def test_a_declared_level_that_is_absent_from_training(levels):
    model = CategoricalNB(levels=levels).fit(*SMALL)
    assert_allclose(model.predict_proba(np.array([[3]])), [[8 / 13, 5 / 13]])


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("levels", [None, 2, [[1, 2]]])
@pytest.mark.parametrize("value", [0, 3, 900, -1, 1.5, "fog"])
def test_an_unknown_level_says_nothing(alpha, levels, value):
    model = CategoricalNB(alpha, levels).fit(np.array(SMALL[0]), SMALL[1])
    with pytest.warns(UnknownLevelWarning, match=f"Feature 0 .* {value!r} in row 0"):
        assert_allclose(model.predict_proba(np.array([[value]])), [[2 / 3, 1 / 3]])


def test_the_other_features_still_count():
    weather = load_weather()
    X, y, days = weather.iloc[:, :-1], weather["play"], weather.iloc[:2, :-1].assign(windy="gale")
    expected = CategoricalNB().fit(X.iloc[:, :3], y).predict_proba(days.iloc[:, :3])
    with pytest.warns(UnknownLevelWarning, match="'windy' .* 'gale' .*2 in all"):
        assert_allclose(CategoricalNB().fit(X, y).predict_proba(days), expected)


def test_without_smoothing_one_zero_rules_a_class_out():
    day = [["overcast", "hot", "high", "TRUE"]]
    assert_array_equal(weather_model(alpha=0).predict_proba(day), [[0, 1]])


@given(st.integers(0, 10**6), st.sampled_from([2, 5]))
def test_when_every_class_scores_zero_the_answer_is_the_limit(seed, levels):
    (X, y), (queries, _) = problem(seed, 8, 6, levels), problem(seed + 1, 30, 6, levels)
    limit = naive_bayes.CategoricalNB(alpha=1e-14, min_categories=levels).fit(X, y)
    ours = CategoricalNB(0, levels).fit(X, y)
    assert_allclose(ours.predict_proba(queries), limit.predict_proba(queries), atol=1e-7)


@given(st.permutations(range(6)))
def test_a_tie_goes_to_the_first_class_in_any_order_of_summing(order):
    counts = np.array([1, 2, 3, 5, 7, 9])
    X = np.vstack([np.arange(11)[:, None] < counts, np.arange(11)[:, None] < counts[order]])
    model = CategoricalNB().fit(X, ["a"] * 11 + ["b"] * 11)
    assert list(model.predict([[True] * 6, [False] * 6])) == ["a", "a"]


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (np.array([[1], [np.nan], [2]]), "NaN"),
        (np.array([[1], [np.inf], [2]]), "infinity"),
        ([["a"], [np.inf], ["b"]], "infinity"),
        ([["a"], [None], ["b"]], "missing"),
        (pd.DataFrame({"x": pd.array(["a", pd.NA, "b"], dtype="string")}), "NaN"),
        (np.empty((0, 1)), "0 sample"),
        ([["a"], ["b"]], "inconsistent numbers of samples"),
    ],
)
def test_bad_input_is_named(X, cause):
    with pytest.raises(ValueError, match=cause):
        CategoricalNB().fit(X, [0, 1, 1])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"alpha": -1}, "alpha"),
        ({"levels": 1}, "has 2 levels, not 1"),
        ({"levels": [[1, 3]]}, "holds 2, which"),
        ({"levels": [2, 2]}, "each of 1 features"),
        ({"levels": "2"}, "each of 1 features"),
        ({"levels": 0}, "levels holds 0"),
        ({"levels": [2.5]}, "levels holds 2.5"),
        ({"levels": [[]]}, "levels holds"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        CategoricalNB(**settings).fit(*SMALL)


def test_the_shortcuts_for_flags_give_the_plain_numbers():
    rng = np.random.default_rng(0)
    codes, sizes = rng.integers(2, size=(600, 5), dtype=np.uint8), np.array([3, 2, 4, 3, 3])
    logs, starts = rng.normal(size=(4, 15)), first_slots(sizes)
    assert (count_flags(codes, starts, 15) == tally(codes, sizes)).all()
    assert np.allclose(add_up_flags(logs.T, codes, starts), add_up(logs, codes, sizes))
