"""Lab 13's worked solutions, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from labkit.datasets import load_breast_cancer
from labkit.exercises.reference import right


@pytest.fixture(scope="module")
def tumours():
    table = load_breast_cancer()
    y = (table.pop("diagnosis") == "malignant").to_numpy(int)
    return table.to_numpy(), y


@pytest.mark.parametrize("penalty", [0.001, 1, 100])
def test_ridge(penalty):
    x, y = np.random.default_rng(0).uniform(-1, 2, (2, 15))
    X = right.polynomial_features(x, 6)
    theirs = Ridge(penalty).fit(X[:, 1:], y)
    assert_allclose(right.ridge_weights(X, y, penalty), [theirs.intercept_, *theirs.coef_], 1e-6)


def test_bias_and_variance_add_up_to_the_error():
    rng = np.random.default_rng(0)
    fits, truth = rng.normal(1, 2, (9, 5)), rng.normal(size=5)
    assert sum(right.bias_and_variance(fits, truth)) == pytest.approx(np.mean((fits - truth) ** 2))


def test_selection_ranks_as_select_k_best_does(tumours):
    assert list(right.most_correlated(*tumours, 30)) == list(np.argsort(-f_classif(*tumours)[0]))


@pytest.mark.parametrize("decimals", [2, 0], ids=["few ties", "many ties"])
def test_roc_curve_area_and_threshold(tumours, decimals):
    y, scores = tumours[1], tumours[0][:, 1].round(decimals)
    fpr, tpr, thresholds = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert_allclose(right.roc_points(y, scores), [fpr, tpr])
    assert right.area_under(fpr, tpr) == pytest.approx(metrics.roc_auc_score(y, scores))
    costs = (10 * (1 - tpr) * y.sum() + fpr * (1 - y).sum()).round()
    assert right.cheapest_threshold(y, scores, 10, 1) == thresholds[costs == costs.min()].min()


def test_the_four_tumours_of_the_text():
    points = right.roc_points(np.array([1, 1, 0, 0]), np.array([0.9, 0.6, 0.6, 0.2]))
    assert_allclose(points, [[0, 0, 0.5, 1], [0, 0.5, 1, 1]])
    assert right.area_under(*points) == 0.875


def test_out_of_fold_probabilities(tumours):
    X, y, model = tumours[0][:, :2], tumours[1], LogisticRegression()
    folds = PredefinedSplit(np.arange(len(y)) % 4)
    theirs = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    assert_allclose(right.fold_probabilities(model, X, y, 4), theirs)
