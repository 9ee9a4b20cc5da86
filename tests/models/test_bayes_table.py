import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.naive_bayes import CategoricalNB

from labkit import naive_bayes
from labkit.models.categorical_nb import UnknownLevelWarning

pytestmark = pytest.mark.filterwarnings("error")
TRAIN = np.array([[1, 1, 4], [1, 2, 4], [3, 2, 7], [3, 1, 7], [3, 2, 7]])
TEST = np.array([[1, 1, 4], [2, 1, 4], [3, 5, 7], [3, 2, 4]])


@pytest.mark.parametrize("a", [0.3, 1, 5])
def test_agrees_with_scikit_learn(a):
    train, test = np.split(np.random.default_rng(0).integers(1, [5, 3, 6, 4], (90, 4)), [41])
    model = CategoricalNB(alpha=a, min_categories=[6, 2, 5]).fit(train[:, :3] - 1, train[:, 3])
    predicted, kept_rows, error_rate = naive_bayes(train, test, [6, 2, 5], a)
    assert_array_equal(predicted, model.predict(test[:, :3] - 1))
    assert_array_equal(kept_rows, range(49))
    assert error_rate == pytest.approx(1 - model.score(test[:, :3] - 1, test[:, 3]))


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame, np.float64])
def test_without_targets_there_is_no_error_rate(form):
    predicted, _, error_rate = naive_bayes(form(TRAIN), form(TRAIN[:, :2]))
    assert (list(predicted), error_rate) == ([4, 4, 7, 7, 7], None)


def test_levels_absent_from_training_are_reported_and_left_out():
    with pytest.warns(UnknownLevelWarning) as caught:
        predicted, kept_rows, error_rate = naive_bayes(TRAIN, TEST)
    assert str(caught[0].message).splitlines() == [
        "Test row 1 is left out: feature 0 has the unknown level 2.",
        "Test row 2 is left out: feature 1 has the unknown level 5.",
    ]
    assert (list(predicted), list(kept_rows), error_rate) == ([4, 7], [0, 3], 0.5)


@pytest.mark.parametrize("width", [2, 3])
def test_levels_declared_as_a_list_or_as_a_first_row(width):
    train, test = (np.vstack([[3, 2, 2], table]) for table in (TRAIN, TEST))
    for arguments in [(TRAIN, TEST[:, :width], [3, 2]), (train, test[:, :width], "first row")]:
        with pytest.warns(UnknownLevelWarning, match="^Test row 2 .* level 5.$"):
            predicted, kept_rows, _ = naive_bayes(*arguments)
        assert (list(predicted), list(kept_rows)) == ([4, 4, 7], [0, 1, 3])  # row 1 is a tie


def test_a_huge_number_of_levels_costs_no_memory():
    predicted, kept_rows, _ = naive_bayes(TRAIN, [[10**11, 2]], [10**12, 2])
    assert (list(predicted), list(kept_rows)) == ([7], [0])


def test_no_row_is_kept():
    with pytest.warns(UnknownLevelWarning):
        predicted, kept_rows, error_rate = naive_bayes(TRAIN, TEST[1:3])
    assert (list(predicted), list(kept_rows), error_rate) == ([], [], None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((TRAIN, TEST[:, :1]), "2 or 3 columns, not 1"),
        ((TRAIN, np.hstack([TEST, TEST])), "2 or 3 columns, not 6"),
        ((TRAIN[:, :1], TEST[:, :1]), "at least two columns"),
        ((TRAIN, TEST[0]), "test must be 2-D"),
        ((TRAIN - 1, TEST), r"train\[0, 0\] is 0"),
        ((TRAIN, [[1, 1, 0]]), r"test\[0, 2\] is 0"),
        ((TRAIN, [[1, 1.5]]), "is 1.5"),
        ((TRAIN, [[1, np.nan]]), "is nan"),
        ((TRAIN, [[1, np.inf]]), "is inf"),
        ((TRAIN, [["sunny", 1]]), "sunny"),
        ((TRAIN[:0], TEST), "0 sample"),
        ((TRAIN, TEST, [3]), "2 counts"),
        ((TRAIN, TEST, [2, 2]), "Feature 0 holds 3"),
        ((TRAIN, TEST[1:], "first row"), "same row of level counts"),
        ((TRAIN, TEST, "top"), "first row"),
        ((TRAIN, TEST, None, -1), "zero or a positive number"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        naive_bayes(*arguments)
