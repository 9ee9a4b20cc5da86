"""Lab 14's worked solutions against Quinlan's figures and scikit-learn, and its explorer's cuts."""

import numpy as np
import pytest
from sklearn.datasets import make_classification, make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from labkit.datasets import load_weather
from labkit.exercises.reference import right
from labkit.explorers.lab14 import explore_splits


def test_weather():
    days = load_weather()
    play = days.pop("play").to_numpy(str)
    assert right.entropy(play) == pytest.approx(0.940, abs=5e-4)
    assert right.gini_impurity(play) == pytest.approx(45 / 98)
    gains = [right.information_gain(days[name].to_numpy(str), play) for name in days]
    assert gains == pytest.approx([0.247, 0.029, 0.152, 0.048], abs=5e-4)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_tree_predicts_as_scikit_learns_does(depth):
    X, y = make_classification(1200, 5, n_informative=3, n_classes=3, flip_y=0.3, random_state=0)
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    theirs.fit(X[:200], y[:200])
    tree = right.grow_tree(X[:200], y[:200], depth)
    assert tree["threshold"] == pytest.approx(theirs.tree_.threshold[0])
    assert list(right.tree_predict(tree, X)) == list(theirs.predict(X))


def test_the_vote_and_the_out_of_bag_error_are_scikit_learns():
    X, y = make_classification(90, 5, n_informative=3, n_classes=3, random_state=0)
    forest = RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y)
    labels = np.array([tree.predict(X) for tree in forest.estimators_])
    left_out = np.array([~np.isin(range(90), rows) for rows in forest.estimators_samples_])
    assert list(right.ensemble_vote(labels)) == list(forest.predict(X))
    assert right.out_of_bag_error(labels, left_out, y) == pytest.approx(1 - forest.oob_score_)


def test_the_explorer_starts_with_the_split_that_the_learner_finds():
    feature, threshold, _ = right.best_split(*make_moons(150, noise=0.3, random_state=0))
    explorer = explore_splits()
    explorer.controls["step"].value = 1
    assert f"x{'₀₁'[feature]} ≤ {threshold:.2f}" in explorer.caption.get_text()
